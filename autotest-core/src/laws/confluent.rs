//! The same calls in another order end in the same state.
//!
//! Any order can be reached by swapping neighbours, so only those swaps are tried. They are followed by the next few
//! calls, as a difference may lie hidden in the state before it shows in the part that is compared.

use super::blindness::Blindness;
use super::{axis, comparing, unless_exercised};
use crate::plan::{Lens, Plan};
use crate::run::{
    Call, Case, Declaration, Difference, Entry, Exhibit, Failure, Instance, Judges, Law, Tally, Vacancy, Verdict,
};

/// The most calls from a swap to the comparison.
const WINDOW: usize = 4;

/// One of the judged calls that the case has just made in a row.
struct Recent {
    since: usize,
    line: Option<usize>,
    changed: bool,
}

struct Confluent {
    lens: Lens,
    blindness: Blindness,
    recent: Vec<Recent>,
    exercised: u64,
}

impl Declaration {
    pub fn confluent(part: Option<Lens>) -> Self {
        Self::new(&axis::CONFLUENCE, move |plan: &Plan| {
            Ok(Confluent {
                blindness: Blindness::default(),
                lens: comparing(&part, plan)?,
                recent: Vec::new(),
                exercised: 0,
            })
        })
    }
}

impl Confluent {
    /// Makes the calls of `window` with the first two swapped. True if that put the law at risk.
    fn swap(&self, case: &Case, window: &[Recent]) -> Verdict<bool> {
        let (tape, calls) =
            (case.tape(), Vec::from_iter(case.history[window[0].since..].iter().flat_map(Entry::calls)));
        let reads_state = |call: &Call| case.plan().operations.all[call.operation].reads_state;
        if calls[0].is_twin_of(calls[1], tape) && !reads_state(calls[0]) && calls[0].script.is_none() {
            return Ok(false);
        }
        let mut other = case.copy(window[0].since)?;
        let mut changed = [window[0].changed, window[1].changed];
        // The part may show a change that the whole state's `Debug` hides.
        let show = |instance: &Instance| {
            let text = |lens: &Lens| lens.text(instance.state(), case.arguments()).line;
            case.effort.careful.then(|| [text(&case.lens), text(&self.lens)])
        };
        for index in [1, 0].into_iter().chain(2..window.len()) {
            let basis = reads_state(calls[index]).then(|| case.copy(window[index].since)).transpose()?;
            let before = show(&other);
            if !case.meets_when(other.state())
                || other.attempt(calls[index], tape, basis.as_ref().map(Instance::state))?.is_none()
            {
                return Ok(false);
            }
            if index < 2 {
                changed[index] |= show(&other) != before;
            }
        }
        let Some(Difference(ours, theirs)) =
            case.difference(&self.lens, case.state(), other.state(), !case.copies_are_cheap())?
        else {
            return Ok(changed == [true; 2]);
        };
        let swapped =
            window[0].line.map_or_else(|| "two calls".to_owned(), |line| format!("calls {line} and {}", line + 1));
        Failure::of_law(format!("swapping {swapped} changes {}", self.lens.words))
            .row("Produced", ours)
            .row("Other order", window[0].line.map_or(Exhibit::Block(Vec::new()), Exhibit::Swap))
            .row("That gave", theirs)
            .raise()
    }
}

impl Law for Confluent {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    fn compares(&self) -> Option<&Lens> {
        Some(&self.lens)
    }

    fn before(&mut self, case: &mut Case) {
        case.checkpoint(WINDOW);
    }

    fn start(&mut self, _: &mut Case) -> Verdict {
        self.recent.clear();
        Ok(())
    }

    fn after(&mut self, case: &mut Case) -> Verdict {
        self.blindness.check(case, &self.lens);
        // A call that met a fault is never made in another order.
        if case.lone_call().is_none_or(|call| call.met_a_fault()) {
            return Ok(());
        }
        let since = case.step.since;
        if self.recent.last().is_some_and(|last| last.since + 1 != since) {
            self.recent.clear();
        } else if self.recent.len() == WINDOW {
            self.recent.remove(0);
        }
        self.recent.push(Recent { since, line: case.step.line, changed: case.step.changed });
        if !case.affords_experiment() {
            return Ok(());
        }
        // A search follows a swap with further calls in one case of four.
        let longest = if case.effort.sampling.is_some_and(|seed| seed & 0x30 != 0) { 2 } else { WINDOW };
        for length in 2..=self.recent.len().min(longest) {
            let at_risk = case.experiment(|case| self.swap(case, &self.recent[self.recent.len() - length..]))?;
            self.exercised += u64::from(at_risk);
        }
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.exercised
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        let because = "it never swapped two different calls that each changed the state";
        let next = "Let the arguments vary, loosen `requires`, or put the law on the block to mix operations.";
        unless_exercised(self.exercised, because, next).or_else(|| self.blindness.gap(&self.lens))
    }
}
