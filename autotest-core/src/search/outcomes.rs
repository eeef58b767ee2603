//! Keeps the inputs for which a function gave a rare kind of result, and tries others like them.
//!
//! A parser refuses nearly everything, and its bugs lie next to the few inputs that get far.

use super::variation::varied;
use crate::source::Dice;
use crate::tape::Choice;

const MOST_OUTCOMES: usize = 32;
const KEPT_INPUTS: usize = 8;
const LONGEST_INPUT: usize = 128;
/// An outcome is rare while fewer than one case in this many gives it by chance.
const RARE: u64 = 8;
/// How many variations there may be for each case.
const VARIATIONS: u64 = 3;

struct Outcome {
    key: u64,
    chance_hits: u64,
    tries: u64,
    inputs: Vec<Vec<Choice>>,
}

#[derive(Default)]
pub(super) struct Outcomes {
    known: Vec<Outcome>,
    tries: u64,
}

impl Outcomes {
    pub(super) fn note(&mut self, key: u64, tape: &[Choice], by_chance: bool, dice: &mut Dice) {
        if self.known.len() < MOST_OUTCOMES && self.known.iter().all(|outcome| outcome.key != key) {
            self.known.push(Outcome { key, chance_hits: 0, tries: 0, inputs: Vec::new() });
        }
        let Some(outcome) = self.known.iter_mut().find(|outcome| outcome.key == key) else { return };
        outcome.chance_hits += u64::from(by_chance);
        if tape.len() > LONGEST_INPUT {
            return;
        }
        if outcome.inputs.len() < KEPT_INPUTS {
            outcome.inputs.push(tape.to_vec());
        } else {
            // A change to a short input is likelier to matter, but the inputs must also move on.
            let old = &mut outcome.inputs[dice.below(KEPT_INPUTS)];
            if tape.len() <= old.len() || dice.chance(if by_chance { 128 } else { 24 }) {
                tape.clone_into(old);
            }
        }
    }

    /// An input like one with a rare outcome, unless there have been enough of those for so many `cases`.
    pub(super) fn variation(&mut self, cases: u64, constants: &[i128], dice: &mut Dice) -> Option<Vec<Choice>> {
        let is_rare = |outcome: &&mut Outcome| outcome.chance_hits * RARE < cases && !outcome.inputs.is_empty();
        let outcome = (self.known.iter_mut().filter(is_rare))
            .min_by_key(|outcome| (outcome.chance_hits + 4).saturating_mul(outcome.tries))
            .filter(|_| self.tries < cases * VARIATIONS)?;
        (outcome.tries, self.tries) = (outcome.tries + 1, self.tries + 1);
        let mut input = varied(dice.pick(&outcome.inputs)?, constants, dice);
        while dice.chance(80) {
            input = varied(&input, constants, dice);
        }
        Some(input)
    }
}
