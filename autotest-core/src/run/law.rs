//! What the runner asks of a law.

use super::{Case, Step, StepResult, Tally};
use crate::draw::Source;
use crate::plan::{Lens, Predicate, Vacancy, Verdict};
use std::time::Duration;

/// What a law is about.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Judges {
    /// The state after each call or wait, of which `when` is asked too.
    States,
    /// What each call or wait does.
    Steps,
    /// What each call does. A wait is judged only where `only` names it.
    Calls,
    /// What happens in any step, wherever the law stands.
    Events,
}

/// What may happen to the calls under a law.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Exposure {
    All,
    /// It makes the calls of a group again in other orders, so those meet no faults.
    LoneFaults,
    /// No faults and no groups.
    None,
}

/// What a law will want to know of a step. Whatever it does not ask for costs nothing.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    /// Whether the step changes the state, and whether it is refused, which for a `None` is the same question.
    pub change: bool,
    pub refusal: bool,
    pub result: bool,
    /// It is likely to ask for the state before this step, until so many more have been judged. It always can.
    pub past: usize,
}

impl Needs {
    pub(crate) const NOTHING: Self = Self { change: false, refusal: false, result: false, past: 0 };
}

/// One law, with what it has counted so far.
pub(crate) trait Law {
    fn judges(&self) -> Judges;

    fn exposure(&self) -> Exposure {
        Exposure::All
    }

    /// Whether it judges a group as one step. The calls of `twins` are all the same.
    fn judges_groups(&self, _twins: bool) -> bool {
        self.judges() != Judges::Calls
    }

    /// Whether, on a block, it judges a call that uses the value up and so leaves no next state.
    fn judges_last_calls(&self) -> bool {
        false
    }

    /// Whether it compares [`StepResult::replies`].
    fn keeps_replies(&self) -> bool {
        false
    }

    /// The lens through which it compares copies of the state, if it does.
    fn compares(&self) -> Option<&Lens> {
        None
    }

    /// That, or the one through which it measures the state.
    fn looks_through(&self) -> Option<&Lens> {
        self.compares()
    }

    /// What must also be true of the other values of the type that calls return or change.
    fn holds_of_every_value(&self) -> Option<&Predicate> {
        None
    }

    /// A case has its start value.
    fn start(&mut self, _case: &Case, _step: &Step, _result: &StepResult<'_>) -> Verdict {
        Ok(())
    }

    /// Draws the law's own choices about a call in its scope, after the arguments.
    fn draw(&mut self, _source: &mut Source) {}

    /// A judged step is about to be taken.
    fn before(&mut self, _case: &Case, _step: &Step) -> Needs {
        Needs::NOTHING
    }

    /// Waits that would end at a moment of interest.
    fn aims(&self, _now: Duration) -> Vec<Duration> {
        Vec::new()
    }

    /// Lets the wait on this `line` of the report pass, or as much of it as the case has fuel for.
    fn wait(&mut self, case: &mut Case, _line: Option<usize>, _is_judged: bool, duration: Duration) -> Verdict {
        case.wait(duration, &mut |_, _, has_fuel| has_fuel)
    }

    /// A judged step has been taken.
    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict;

    /// A step that it does not judge has been taken.
    fn after_other(&mut self, _case: &Case, _step: &Step, _result: &StepResult<'_>) -> Verdict {
        Ok(())
    }

    /// The last step has been taken. `is_judged` says whether it judges what happens while events settle.
    fn finish(&mut self, _case: &mut Case, _is_judged: bool) -> Verdict {
        Ok(())
    }

    /// The case has ended, and whatever the law has kept of it is to be dropped.
    fn forget(&mut self) {}

    /// How often the law has really been at risk.
    fn exercised(&self) -> u64;

    /// What it must own up to if it passes.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether it has a gap that no further case could close.
    fn is_gap_final(&self) -> bool {
        false
    }

    /// What has never happened that must.
    fn gap(&self, tally: &Tally) -> Option<Vacancy>;
}
