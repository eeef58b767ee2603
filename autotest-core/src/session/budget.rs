//! How many cases a law gets, and for how long.

use crate::host::debug_text::duration;
use std::time::Duration;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub cases: u64,
    time: Duration,
}

impl Budget {
    /// Its time is about as long as somebody waits for a test who has asked for nothing.
    const DEFAULT: Self = Self { cases: 1000, time: Duration::from_secs(30) };
    pub(super) const BEFORE_VACANCY: Self = Self { cases: 10_000, time: Duration::from_secs(15) };
    /// What to do about a shortfall.
    pub(super) const ADVICE: &str = "Ask for a number with `cases = N`, or shorten them with `steps = N`.";

    pub(super) fn new(cases: Option<u64>, time: Option<Duration>) -> Self {
        match (cases, time) {
            (Some(cases @ 0), _) | (Some(cases), None) => Self { cases, time: Duration::MAX },
            (_, Some(time)) => Self { cases: u64::MAX, time },
            (None, None) => Self::DEFAULT,
        }
    }

    /// A small part of it, for a last look from another side.
    pub(super) fn afterword(self) -> Self {
        Self { cases: (self.cases / 5).min(Self::DEFAULT.cases), time: self.time.min(Self::DEFAULT.time) / 5 }
    }

    pub(super) fn is_spent(self, elapsed: Duration) -> bool {
        elapsed > self.time
    }

    /// What a search that `completed` so many cases must own up to.
    pub(super) fn shortfall(self, completed: u64, elapsed: Duration) -> Option<String> {
        let Self { cases, time } = self;
        (self.is_spent(elapsed) && completed < cases && cases < u64::MAX)
            .then(|| format!("stopped searching after {}, with {completed} of {cases} cases tried", duration(time)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    #[test]
    fn a_slow_law_stops_and_says_how_far_it_got() {
        let budget = Budget::new(None, None);
        assert!(budget.is_spent(MINUTE) && !budget.is_spent(MINUTE / 4));
        assert!(budget.shortfall(41, MINUTE).unwrap().contains("after 30s, with 41 of 1000 cases tried"));
        assert!(Budget::BEFORE_VACANCY.shortfall(41, MINUTE).unwrap().contains("after 15s, with 41 of 10000"));
        assert_eq!(budget.shortfall(1000, MINUTE), None);
        assert_eq!(budget.shortfall(41, MINUTE / 4), None);
    }

    #[test]
    fn what_was_asked_for_is_given_in_full() {
        for budget in [Budget::new(Some(1000), None), Budget::new(None, Some(2 * MINUTE))] {
            assert!(!budget.is_spent(MINUTE));
            assert_eq!(budget.shortfall(41, 3 * MINUTE), None);
        }
        assert_eq!(Budget::new(Some(0), Some(MINUTE)).cases, 0);
    }
}
