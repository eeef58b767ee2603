//! The same calls in another order end in the same state.
//!
//! Any order can be reached by swapping neighbours, so only those swaps are tried. They are followed by the next few
//! calls, as a difference may lie hidden in the state before it shows in the part that is compared.

use super::blindness::Blindness;
use super::{axis, comparing, unless_exercised};
use crate::plan::{Exhibit, Failure, Lens, Plan, Vacancy, Verdict};
use crate::run::{Call, Case, Declaration, Difference, Fork, Judges, Law, Needs, Step, StepResult, Tally};
use std::any::Any;

/// The most calls from a swap to the comparison.
const WINDOW: usize = 4;
/// A search follows a swap with further calls in one case of so many.
const FOLLOWED_ONE_IN: usize = 4;
const SWAPPED: [usize; 2] = [1, 0];

/// One of the judged calls that the case has just made in a row.
struct Recent {
    call: Call,
    changed: bool,
}

/// An instance that has made the recent calls.
struct Reordering {
    fork: Fork,
    /// Whether each of the first two changed the state.
    have_both_changed: bool,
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
    fn swap(&self, case: &Case, arguments: &dyn Any, window: &[Recent]) -> Verdict<bool> {
        let first = &window[0].call;
        if first.is_twin_of(&window[1].call, case.tape())
            && !case.operation(first).reads_state
            && first.script.is_none()
        {
            return Ok(false);
        }
        let sameness = case.sameness(&self.lens, arguments);
        let Some(mut other) = self.make(case, arguments, window, SWAPPED, false)? else { return Ok(false) };
        let mut difference = sameness.against_case(other.fork.version())?;
        if difference.is_some() && other.fork.has_foreign_arguments && case.past().is_noisy()? {
            // The case's ids mean nothing to another instance, so both orders are made on instances with their own.
            let Some(ours) = self.make(case, arguments, window, [0, 1], true)? else { return Ok(false) };
            let Some(theirs) = self.make(case, arguments, window, SWAPPED, true)? else { return Ok(false) };
            if ours.fork.has_foreign_arguments || theirs.fork.has_foreign_arguments {
                return Ok(false);
            }
            difference = sameness.between(ours.fork.version(), theirs.fork.version())?;
            other = theirs;
        }
        let Some(Difference(ours, theirs)) = difference else { return Ok(other.have_both_changed) };
        let swapped =
            first.line.map_or_else(|| "two calls".to_owned(), |line| format!("calls {line} and {}", line + 1));
        Failure::of_law(format!("swapping {swapped} changes {}", self.lens.words))
            .row("Produced", ours)
            .row("Other order", first.line.map_or(Exhibit::Block(Vec::new()), Exhibit::Swap))
            .row("That gave", theirs)
            .raise()
    }

    /// Makes the calls of `window` on a fork, the first two in this `order`. `None` if one is then ruled out.
    fn make(
        &self,
        case: &Case,
        arguments: &dyn Any,
        window: &[Recent],
        order: [usize; 2],
        draws_its_own: bool,
    ) -> Verdict<Option<Reordering>> {
        let mut fork = case.past().fork(window[0].call.since)?;
        if draws_its_own {
            window.iter().for_each(|recent| fork.foresee(case, &recent.call));
        }
        let mut changed = [0, 1].map(|index| window[index].changed && !draws_its_own);
        // The part may show a change that the whole state's `Debug` hides.
        let show = |fork: &Fork| {
            case.is_careful().then(|| [&case.lens, &self.lens].map(|lens| lens.text(fork.state(), arguments).line))
        };
        for index in order.into_iter().chain(2..window.len()) {
            let before = show(&fork);
            if !case.meets_when(fork.state()) || fork.attempt(case, &window[index].call)?.is_none() {
                return Ok(None);
            }
            if index < 2 {
                changed[index] |= show(&fork) != before;
            }
        }
        Ok(Some(Reordering { fork, have_both_changed: changed == [true; 2] }))
    }
}

impl Law for Confluent {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    fn compares(&self) -> Option<&Lens> {
        Some(&self.lens)
    }

    fn before(&mut self, _: &Case, _: &Step) -> Needs {
        Needs { past: WINDOW, ..Needs::NOTHING }
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.blindness.check(case, step, result, &self.lens);
        // A call that met a fault is never made in another order.
        let Some(call) = step.lone_call().filter(|call| !call.met_a_fault()) else { return Ok(()) };
        if self.recent.last().is_some_and(|last| last.call.since + 1 != call.since) {
            self.recent.clear();
        } else if self.recent.len() == WINDOW {
            self.recent.remove(0);
        }
        self.recent.push(Recent { call: call.clone(), changed: result.changed });
        if !case.affords_experiment() {
            return Ok(());
        }
        let longest = if case.sample(0, FOLLOWED_ONE_IN).is_none_or(|turn| turn == 0) { WINDOW } else { 2 };
        for length in 2..=self.recent.len().min(longest) {
            let window = &self.recent[self.recent.len() - length..];
            self.exercised += u64::from(case.past().experiment(|| self.swap(case, step.arguments(), window))?);
        }
        Ok(())
    }

    fn forget(&mut self) {
        self.recent.clear();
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
