//! The same calls in another order end in the same state.
//!
//! Any order can be reached by swapping neighbours, so only those swaps are tried. They are followed by the next few
//! calls, as a difference may lie hidden in the state before it shows in the part that is compared.

use super::{Declaration, Law, Needs, axis, comparing, unless_exercised};
use crate::machine::{Case, Difference, Lens, Past, World};
use crate::report::Text;
use crate::tape::{digest, subtree};
use crate::trial::{Failure, Vacancy, Verdict};
use std::sync::Arc;

/// The most calls from a swap to the comparison.
const WINDOW: usize = 4;

/// One of the judged calls that the case has just made in a row.
struct Recent {
    since: usize,
    line: Option<usize>,
    changed: bool,
}

struct Confluent<S> {
    text: &'static str,
    lens: Arc<dyn Lens<S>>,
    recent: Vec<Recent>,
    exercised: u64,
}

impl<S: 'static> Declaration<S> {
    /// `text` names the part, or the state.
    pub fn confluent(text: &'static str, part: Option<Arc<dyn Lens<S>>>) -> Self {
        Self::new(&axis::CONFLUENCE, move |plan| {
            Ok(Confluent { text, lens: comparing(&part, plan)?, recent: Vec::new(), exercised: 0 })
        })
    }
}

impl<S> Confluent<S> {
    /// Makes the calls of `window` with the first two swapped. True if that put the law at risk.
    fn swap(&self, case: &Case<S>, window: &[Recent]) -> Verdict<bool> {
        let (tape, calls) = (&case.world.context.source.tape, &case.history[window[0].since..]);
        let choices = |call: &Past| if let Past::Call { at, .. } = call { digest(subtree(tape, *at)) } else { 0 };
        let reads_state =
            |call: &Past| matches!(call, Past::Call { operation, .. } if case.plan.operations[*operation].reads_state);
        if choices(&calls[0]) == choices(&calls[1]) && !reads_state(&calls[0]) {
            return Ok(false);
        }
        let mut other = case.copy(window[0].since)?;
        let mut changed = [window[0].changed, window[1].changed];
        let show =
            |world: &World<S>| if case.careful { case.lens.text(world.state(), &()).line } else { String::new() };
        for index in [1, 0].into_iter().chain(2..window.len()) {
            let basis = reads_state(&calls[index]).then(|| case.copy(window[index].since)).transpose()?;
            let before = show(&other);
            if !case.meets_when(other.state())
                || other.attempt(&calls[index], tape, basis.as_ref().map(World::state))?.is_none()
            {
                return Ok(false);
            }
            if index < 2 {
                changed[index] |= show(&other) != before;
            }
        }
        let Some(Difference(ours, theirs)) =
            case.difference(&*self.lens, case.state(), other.state(), !case.copies_are_cheap())?
        else {
            return Ok(changed == [true; 2]);
        };
        let swapped =
            window[0].line.map_or_else(|| "two calls".to_owned(), |line| format!("calls {line} and {}", line + 1));
        Failure::of_law(format!("swapping {swapped} changes {}", self.text))
            .row("Produced", ours)
            .row("Other order", window[0].line.map_or_else(Text::default, Text::swapping))
            .row("That gave", theirs)
            .raise()
    }
}

impl<S> Law<S> for Confluent<S> {
    fn needs(&self) -> Needs {
        Needs { copies: true, experiments: true, checkpoints: WINDOW, ..Needs::default() }
    }

    fn start(&mut self, _: &mut Case<S>) -> Verdict {
        self.recent.clear();
        Ok(())
    }

    fn after(&mut self, case: &mut Case<S>) -> Verdict {
        let since = case.step.since;
        if self.recent.last().is_some_and(|last| last.since + 1 != since) {
            self.recent.clear();
        } else if self.recent.len() == WINDOW {
            self.recent.remove(0);
        }
        self.recent.push(Recent { since, line: case.line, changed: case.step.changed });
        if !case.affords_experiment() {
            return Ok(());
        }
        // A search follows a swap with further calls in one case of four.
        let longest = if case.sampling.is_some_and(|seed| seed & 0x30 != 0) { 2 } else { WINDOW };
        for length in 2..=self.recent.len().min(longest) {
            let at_risk = case.experiment(|case| self.swap(case, &self.recent[self.recent.len() - length..]))?;
            self.exercised += u64::from(at_risk);
        }
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.exercised
    }

    fn gap(&self) -> Option<Vacancy> {
        let because = "it never swapped two different calls that each changed the state";
        let next = "Let the arguments vary, loosen `requires`, or put the law on the block to mix operations.";
        unless_exercised(self.exercised, because, next)
    }
}
