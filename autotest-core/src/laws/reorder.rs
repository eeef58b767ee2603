//! `confluent(over = …)`: the order of the items in one argument does not matter.

use super::{axis, comparing, unless_exercised};
use crate::host::debug_text::{self, Text};
use crate::plan::{Failure, Lens, Plan, Request, Traits, Vacancy, Verdict};
use crate::run::{Alteration, Case, Declaration, Difference, Judges, Law, Needs, Step, StepResult, Tally};
use std::any::Any;
use std::cell::Cell;
use std::collections::VecDeque;
use std::fmt::Debug;
use std::rc::Rc;
use std::sync::Arc;

/// An argument whose items have an order.
#[diagnostic::on_unimplemented(
    message = "`over` needs a list, such as a slice, a `Vec` or an array, and `{Self}` is not one"
)]
pub trait Sequence {
    #[doc(hidden)]
    type Item: Debug;
    #[doc(hidden)]
    fn items(&mut self) -> &mut [Self::Item];
}

macro_rules! sequences {
    ($([$($generics:tt)*] $type:ty => $items:ident),*) => {$(
        impl<T: Debug, $($generics)*> Sequence for $type {
            type Item = T;

            fn items(&mut self) -> &mut [T] {
                self.$items()
            }
        }
    )*};
}
sequences!([] Vec<T> => as_mut_slice, [] Box<[T]> => as_mut, [const N: usize] [T; N] => as_mut_slice, [] VecDeque<T> => make_contiguous);

impl<L: Sequence> Sequence for Box<L> {
    type Item = L::Item;

    fn items(&mut self) -> &mut [L::Item] {
        L::items(self)
    }
}

/// The most other orders that one call is tried in.
pub(crate) const ORDERS: usize = 10;

/// Puts the items in their `turn`th other order: the smallest swaps first, then reversed, then rotated.
/// Gives their text, or `None` if there is no such order or it looks the same.
pub fn rearrange<L: Sequence>(list: &mut L, turn: usize) -> Option<String> {
    let items = list.items();
    let (swaps, before) = (items.len().checked_sub(1)?.min(ORDERS - 2), debug_text::of(&items));
    match turn.checked_sub(swaps) {
        None => {
            let first = turn * (items.len() - 1) / swaps;
            items.swap(first, first + 1);
        }
        Some(0) if swaps > 1 => items.reverse(),
        Some(1) if swaps > 1 => items.rotate_left(1),
        Some(_) => return None,
    }
    Some(debug_text::of(&items)).filter(|after| *after != before)
}

pub(crate) fn gap(exercised: u64) -> Option<Vacancy> {
    unless_exercised(exercised, "the argument never had two different items", "Let it be longer, and its items vary.")
}

type Rearranger = Arc<dyn Fn(&mut dyn Any, usize) -> Option<String> + Send + Sync>;

struct Reorder {
    argument: &'static str,
    lens: Option<Lens>,
    rearrange: Rearranger,
    results: Option<Lens>,
    exercised: u64,
}

impl Declaration {
    /// A method that only reads has its `results` compared. Any other is judged by the state that it leaves.
    pub fn confluent_over<A: 'static>(
        argument: &'static str,
        part: Option<Lens>,
        results: Option<Traits>,
        rearrange: impl Fn(&mut A, usize) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        let rearrange: Rearranger =
            Arc::new(move |arguments, turn| rearrange(arguments.downcast_mut::<Option<A>>()?.as_mut()?, turn));
        let results = results.map(Lens::whole).filter(Lens::can_compare);
        Self::new(&axis::CONFLUENCE, move |plan: &Plan| {
            let lens =
                comparing(&part, plan).map(Some).or_else(|problem| results.as_ref().map(|_| None).ok_or(problem))?;
            Ok(Reorder { argument, lens, rearrange: rearrange.clone(), results: results.clone(), exercised: 0 })
        })
    }
}

impl Reorder {
    /// Makes the latest call on a copy, with the items in another order. False if there is no such order.
    fn attempt(&self, case: &Case, step: &Step, result: &StepResult<'_>, turn: usize) -> Verdict<bool> {
        let order = Rc::new(Cell::new(None));
        let rearrange = self.rearrange.clone();
        let noted = order.clone();
        let alter: Alteration =
            Rc::new(move |arguments| rearrange(arguments, turn).map(|order| noted.set(Some(order))).is_some());
        let mut other = case.past().fork(step.since)?;
        let output = other.attempt_altered(case, &step.call, Some(alter.clone()), &self.request())?;
        let (Some(output), Some(order)) = (output, order.take()) else { return Ok(false) };
        let mut difference = match (result.value(), output.result()) {
            (Some(ours), Some(theirs)) => self.between_results(case, step, [ours, theirs], &alter)?,
            _ => None,
        };
        if let (None, Some(lens)) = (&difference, &self.lens) {
            difference = case.sameness(lens, step.arguments()).against_case(other.version())?;
        }
        difference.map_or(Ok(true), |Difference(ours, theirs)| failure(self.argument, ours, order, theirs).raise())
    }

    fn request(&self) -> Request {
        Request { keeps_result: self.results.is_some(), ..Request::default() }
    }

    /// How the result of the step's call differs from the one that it gives after `alter`.
    fn between_results(
        &self,
        case: &Case,
        step: &Step,
        results: [&dyn Any; 2],
        alter: &Alteration,
    ) -> Verdict<Option<Difference>> {
        let Some(lens) = &self.results else { return Ok(None) };
        case.sameness(lens, &()).between_results(results, |side| {
            let alter = (side == 1).then(|| alter.clone());
            case.past().fork(step.since)?.attempt_altered(case, &step.call, alter, &self.request())
        })
    }
}

pub(crate) fn failure(argument: &str, ours: Text, order: String, theirs: Text) -> Failure {
    Failure::of_law(format!("reordering `{argument}` changes the outcome"))
        .row("Produced", ours)
        .row("Other order", order)
        .row("That gave", theirs)
}

impl Law for Reorder {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    fn compares(&self) -> Option<&Lens> {
        self.lens.as_ref()
    }

    fn before(&mut self, _: &Case, _: &Step) -> Needs {
        Needs { result: self.results.is_some(), past: 1, ..Needs::NOTHING }
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        // What is chosen, or fails, goes by its turn and not by its item.
        if step.lone_call().is_none_or(|call| call.script.is_some()) || !case.affords_experiment() {
            return Ok(());
        }
        // A search tries a few orders of each call, and other runs try them all.
        let only = case.sample(step.since, ORDERS / 2);
        for turn in (0..ORDERS).filter(|&turn| only.is_none_or(|only| [0, only, only + ORDERS / 2].contains(&turn))) {
            self.exercised += u64::from(case.past().experiment(|| self.attempt(case, step, result, turn))?);
        }
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.exercised
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        gap(self.exercised)
    }
}
