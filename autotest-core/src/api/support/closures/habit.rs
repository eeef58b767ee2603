//! Which of its drawn answers a closure gives to a call.
//!
//! Correct code may rely on a predicate or a comparator to be consistent, so answers go by the text of the inputs. They
//! vary from call to call only where code is written to expect that. Tokens hold all this.

use super::ClosureType;
use super::supplier::Supplier;
use crate::tape::hash;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// The words in a parameter's name that say what a `bool` of two values stands for.
const ORDERS: [&str; 10] =
    ["less", "lt", "greater", "gt", "before", "precedes", "cmp", "compare", "comparator", "order"];
const EQUIVALENCES: [&str; 5] = ["eq", "equal", "equals", "equivalent", "same"];

/// How often a closure has been called with each input, by the number of that.
pub(super) type Turns = BTreeMap<u64, usize>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Habit {
    /// Equal inputs get equal answers.
    Steady,
    /// The same, where only some inputs count: those that are not `&mut`. So a predicate's writes do not change its mind.
    SteadyDespite(&'static [bool]),
    /// Each call gets the next answer.
    InTurn,
    /// Each call with equal inputs gets the next answer, and the last is kept up for long, as a retry needs.
    Retried,
    /// It compares the ranks of its two inputs.
    Order,
    Equivalence,
}

/// What decides the answer to one call.
#[derive(Clone, Copy)]
pub(super) enum Question {
    /// The number of the inputs, and how many calls with them have come before.
    Plain {
        number: u64,
        turn: usize,
    },
    Pair([u64; 2]),
}

/// An integer stands for itself, so that the smallest ones get different answers.
fn number_of(text: &str) -> u64 {
    text.parse::<i128>().map_or_else(|_| hash::of_bytes(text.as_bytes()), |integer| integer as u64)
}

impl Habit {
    pub(super) fn of(closure: &ClosureType, name: &str, answers: &Supplier<'_>) -> Self {
        let is_named = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
        let (is_pair, is_bool) = (closure.takes_a_pair, answers.gives::<bool>());
        let is_ordering = answers.gives::<Ordering>() || answers.gives::<Option<Ordering>>();
        match closure.inputs {
            _ if is_pair && !answers.is_chosen && (is_ordering || (is_bool && is_named(&ORDERS))) => Self::Order,
            _ if is_pair && !answers.is_chosen && is_bool && is_named(&EQUIVALENCES) => Self::Equivalence,
            _ if closure.may_vary && answers.is_result => Self::Retried,
            [] if closure.may_vary => Self::InTurn,
            inputs if is_bool && inputs.contains(&true) && inputs.contains(&false) => Self::SteadyDespite(inputs),
            _ => Self::Steady,
        }
    }

    pub(super) fn has_turns(self) -> bool {
        matches!(self, Self::InTurn | Self::Retried)
    }

    pub(super) fn compares(self) -> bool {
        matches!(self, Self::Order | Self::Equivalence)
    }

    pub(super) fn question(self, inputs: &[String], turns: &mut Turns) -> Question {
        let number = match (self, inputs) {
            (Self::Order | Self::Equivalence, [a, b]) => return Question::Pair([number_of(a), number_of(b)]),
            (_, []) => 0,
            (Self::SteadyDespite(are_mut), _) => {
                let others = inputs.iter().zip(are_mut).filter(|(_, is_mut)| !**is_mut);
                number_of(&Vec::from_iter(others.map(|(input, _)| input.as_str())).join(", "))
            }
            _ => number_of(&inputs.join(", ")),
        };
        let turn = if self.has_turns() { *turns.entry(number).and_modify(|turn| *turn += 1).or_default() } else { 0 };
        Question::Plain { number, turn }
    }
}
