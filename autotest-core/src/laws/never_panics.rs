//! No call panics. Every law fails on a panic; this one also counts overflows at extremes.

use super::{axis, unless_exercised};
use crate::plan::{Operation, Plan, Role, Vacancy, Verdict};
use crate::run::{Case, Declaration, Judges, Law, Step, StepResult, Tally};

struct NeverPanics {
    calls: u64,
    /// Starts and waits count only for a type that has nothing else to call.
    has_methods: bool,
}

impl Declaration {
    pub fn never_panics() -> Self {
        Self::new(&axis::NEVER_PANICS, |plan: &Plan| {
            let is_method = |operation: &Operation| operation.role != Role::Wait;
            let has_methods = plan.operations.all.iter().any(is_method) || plan.omissions.has_uncallable_incidental();
            Ok(NeverPanics { calls: 0, has_methods })
        })
    }
}

impl Law for NeverPanics {
    fn judges(&self) -> Judges {
        Judges::Steps
    }

    fn judges_last_calls(&self) -> bool {
        true
    }

    fn start(&mut self, _: &Case, _: &Step, result: &StepResult<'_>) -> Verdict {
        self.calls += u64::from(!self.has_methods && result.is_judged);
        Ok(())
    }

    fn after(&mut self, _: &Case, step: &Step, _: &StepResult<'_>) -> Verdict {
        self.calls += u64::from(!(self.has_methods && step.is_wait()));
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.calls
    }

    fn gap(&self, tally: &Tally) -> Option<Vacancy> {
        let left_out = tally.left_out();
        if self.calls == 0 && !left_out.is_empty() {
            return Some(Vacancy::new(
                format!("no method was called: {}", left_out.join("; ")),
                "Give its arguments `#[with(…)]` if they lack a source, or call it from a wrapper in a `#[cfg(test)]` block.",
            ));
        }
        unless_exercised(self.calls, "no call was judged", "Widen `only`, `except` or `when`.")
    }
}
