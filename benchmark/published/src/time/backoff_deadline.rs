//! backoff 0.3.0: the last pause runs past the time allowed for all retries
//!
//! Fixed in 0.4.0. Recorded in that release in the test `max_elapsed_time`.

use super::scaled;
#[cfg(feature = "peers")]
use crate::peers::Sleep;
use autotest::prelude::*;
use backoff::ExponentialBackoff;
use backoff::backoff::Backoff;
use std::time::Duration;

// The crate's defaults.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const TIME_ALLOWED: Duration = Duration::from_secs(900);

#[derive(Debug)]
pub struct Retries {
    backoff: ExponentialBackoff,
    overran: bool,
}

impl Default for Retries {
    fn default() -> Self {
        let backoff = ExponentialBackoff {
            current_interval: scaled(FIRST_PAUSE),
            initial_interval: scaled(FIRST_PAUSE),
            max_interval: scaled(LONGEST_PAUSE),
            max_elapsed_time: Some(scaled(TIME_ALLOWED)),
            ..ExponentialBackoff::default()
        };
        Self { backoff, overran: false }
    }
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Retries {
    pub fn next_pause(&mut self) {
        let elapsed = self.backoff.get_elapsed_time();
        self.overran |= self.backoff.next_backoff().is_some_and(|pause| elapsed + pause > scaled(TIME_ALLOWED));
    }

    fn holds(&self) -> bool {
        !self.overran
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(Retries: next_pause(), sleep(percent: u32 = 0..=200));
