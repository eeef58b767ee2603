//! No call panics. Every law fails on a panic; this one also counts overflows at extremes.

use super::{Declaration, Law, Needs, axis, unless_exercised};
use crate::machine::Case;
use crate::trial::{Vacancy, Verdict};

struct NeverPanics {
    calls: u64,
    counts_starts: bool,
}

impl<S: 'static> Declaration<S> {
    pub fn never_panics() -> Self {
        Self::new(&axis::NEVER_PANICS, move |plan| {
            Ok(NeverPanics { calls: 0, counts_starts: plan.operations.is_empty() })
        })
    }
}

impl<S> Law<S> for NeverPanics {
    fn needs(&self) -> Needs {
        Needs { waits: true, carries_over: true, ..Needs::default() }
    }

    fn start(&mut self, case: &mut Case<S>) -> Verdict {
        self.calls += u64::from(self.counts_starts && case.step.judged);
        Ok(())
    }

    fn after(&mut self, _: &mut Case<S>) -> Verdict {
        self.calls += 1;
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.calls
    }

    fn gap(&self) -> Option<Vacancy> {
        unless_exercised(self.calls, "no call was judged", "Widen `only`, `except` or `when`.")
    }
}
