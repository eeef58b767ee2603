//! How many cases a law gets, and for how long.

use crate::host::debug_text::duration;
use std::time::Duration;

const DEFAULT_CASES: u64 = 1000;
/// About as long as somebody waits for a test who has asked for nothing.
const DEFAULT_TIME: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub(super) enum Budget {
    Default,
    Cases(u64),
    Time(Duration),
}

impl Budget {
    pub(super) fn new(cases: Option<u64>, time: Option<Duration>) -> Self {
        match (cases, time) {
            (Some(0), _) => Self::Cases(0),
            (_, Some(time)) => Self::Time(time),
            (cases, None) => cases.map_or(Self::Default, Self::Cases),
        }
    }

    pub(super) fn cases(self) -> u64 {
        match self {
            Self::Default => DEFAULT_CASES,
            Self::Cases(cases) => cases,
            Self::Time(_) => u64::MAX,
        }
    }

    pub(super) fn is_spent(self, elapsed: Duration) -> bool {
        match self {
            Self::Default => elapsed > DEFAULT_TIME,
            Self::Cases(_) => false,
            Self::Time(time) => elapsed > time,
        }
    }

    /// What a search that `completed` so many cases must own up to.
    pub(super) fn warning(self, completed: u64, elapsed: Duration) -> Option<String> {
        (matches!(self, Self::Default) && self.is_spent(elapsed) && completed < DEFAULT_CASES).then(|| {
            format!(
                "stopped searching after {}, with {completed} of {DEFAULT_CASES} cases tried. Ask for a number with \
                 `cases = N`, or shorten them with `steps = N`.",
                duration(DEFAULT_TIME)
            )
        })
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
        assert!(budget.warning(41, MINUTE).unwrap().contains("after 30s, with 41 of 1000 cases tried"));
        assert_eq!(budget.warning(1000, MINUTE), None);
        assert_eq!(budget.warning(41, MINUTE / 4), None);
    }

    #[test]
    fn what_was_asked_for_is_given_in_full() {
        for budget in [Budget::new(Some(1000), None), Budget::new(None, Some(2 * MINUTE))] {
            assert!(!budget.is_spent(MINUTE));
            assert_eq!(budget.warning(41, 3 * MINUTE), None);
        }
        assert_eq!(Budget::new(Some(0), Some(MINUTE)).cases(), 0);
    }
}
