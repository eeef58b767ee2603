//! Decides what each case of a search is: how long, how closely watched, and which earlier case it builds on.

mod effects;
mod novelty;
mod outcomes;
mod scan;
mod sight;
mod totals;
mod variation;

pub(crate) use novelty::Novelty;
pub(crate) use sight::{constants_in, look_at};

use crate::source::{Dice, Mode, scale};
use crate::trial::{Script, Subject};
use outcomes::Outcomes;

pub(crate) struct Search {
    pub novelty: Novelty,
    outcomes: Outcomes,
    dice: Dice,
    /// The most calls in a case.
    steps: usize,
    extremes: bool,
    /// The first cases grow from nothing, so that a shallow bug is found in a small case.
    ramp: u64,
    made: u64,
}

impl Search {
    pub(crate) fn new(seed: u64, cases: u64, steps: usize, extremes: bool) -> Self {
        Self {
            novelty: Novelty::default(),
            outcomes: Outcomes::default(),
            dice: Dice::new(seed),
            steps,
            extremes,
            ramp: (cases / 16).min(48),
            made: 0,
        }
    }

    /// `careful`: the law has yet to be exercised, and only watching can show that it was.
    pub(crate) fn next(&mut self, careful: bool, subject: &dyn Subject) -> Script {
        self.novelty.begin_case();
        if let Some(script) = if self.steps > 0 { self.guided(careful) } else { self.varied(subject) } {
            return script;
        }
        self.made += 1;
        let is_early = self.made <= self.ramp;
        let longest = if is_early { self.steps.min(1 + self.made as usize) } else { self.steps };
        let word = self.dice.word();
        // Watching teaches less and less, so it thins out from one case in 8 to one in 512.
        let watch_one_in = (self.made / 32).clamp(8, 512) as usize;
        Script {
            seed: self.dice.word(),
            mode: Mode::Search,
            input: None,
            mutation: 0,
            calls: if word & 1 == 0 && !is_early { longest } else { longest.min(1 + self.dice.below(longest)) },
            // Long values come last, as a bug found in one takes longer to shrink.
            size: if is_early {
                2 + self.made as u32 / 3
            } else if self.made <= 6 * self.ramp {
                40
            } else {
                u32::MAX
            },
            extremes: self.extremes && self.made > self.ramp / 4,
            watched: careful
                || (self.novelty.affords_watching(self.made) && (self.made <= 12 || scale(word, watch_one_in) == 0)),
            careful,
            ties: false,
            favourite: None,
        }
    }

    /// Learns from the case that `script` has just led to.
    pub(crate) fn review(&mut self, script: &Script, subject: &dyn Subject) {
        if let Some(outcome) = subject.outcome() {
            self.outcomes.note(outcome, &subject.source().tape, script.input.is_none(), &mut self.dice);
        }
    }

    /// A call of a function that is nearly one with a rare kind of result.
    fn varied(&mut self, subject: &dyn Subject) -> Option<Script> {
        let constants = &subject.source().constants.numbers;
        let input =
            (self.made > self.ramp).then(|| self.outcomes.variation(self.made, constants, &mut self.dice))??;
        let (seed, extremes) = (self.dice.word(), self.extremes);
        Some(Script { seed, size: u32::MAX, extremes, ..Script::following(&input, Mode::Search) })
    }

    /// A short case that goes on from a rare state. There are many of them while they keep finding new states.
    fn guided(&mut self, careful: bool) -> Option<Script> {
        let share =
            if self.novelty.is_paying() { 800 } else { (32_768 / self.made.clamp(512, 32_768) as u32) as usize };
        if self.made <= self.ramp || self.dice.below(1024) >= share || !self.novelty.affords_watching(self.made) {
            return None;
        }
        let (prefix, calls) = self.novelty.promising(self.steps, &mut self.dice)?;
        let (longest, mutates) = (self.dice.one_of([1, 2, 2, 3, 3, 4, 6, 24]), self.dice.chance(24));
        Some(Script {
            seed: self.dice.word(),
            mode: Mode::Search,
            input: Some(prefix),
            mutation: if mutates { (384 / (calls + 3)).max(4) as u8 } else { 0 },
            calls: (self.steps - calls).min(1 + self.dice.below(longest)),
            size: u32::MAX,
            extremes: self.extremes,
            watched: true,
            careful,
            ties: false,
            favourite: if self.dice.chance(128) { self.novelty.effects.guarded(&mut self.dice) } else { None },
        })
    }
}
