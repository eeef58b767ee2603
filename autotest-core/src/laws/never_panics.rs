//! No call panics. Every law fails on a panic; this one also counts overflows at extremes.

use super::{axis, unless_exercised};
use crate::plan::{Plan, Vacancy, Verdict};
use crate::run::{Case, Declaration, Judges, Law, Step, StepResult, Tally};

struct NeverPanics {
    calls: u64,
    counts_starts: bool,
}

impl Declaration {
    pub fn never_panics() -> Self {
        Self::new(&axis::NEVER_PANICS, |plan: &Plan| {
            Ok(NeverPanics { calls: 0, counts_starts: plan.operations.all.iter().all(|it| it.is_incidental) })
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
        self.calls += u64::from(self.counts_starts && result.is_judged);
        Ok(())
    }

    fn after(&mut self, _: &Case, _: &Step, _: &StepResult<'_>) -> Verdict {
        self.calls += 1;
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.calls
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        unless_exercised(self.calls, "no call was judged", "Widen `only`, `except` or `when`.")
    }
}
