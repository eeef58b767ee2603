//! The time of one instance.
//!
//! Waits and sleeps move it exactly, and laws go by that. Readings also drift, as those of a real clock never repeat.

use super::lock;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Noon UTC on 15 January 2032, so that a 31st and a leap day are near. Tokens depend on both of these.
const FIRST_DATE: Duration = Duration::from_secs(1_957_780_800);
const FIRST_UPTIME: Duration = Duration::from_secs(30 * 24 * 3600);

const LONGEST_TICK_NANOS: u64 = 200;
const LONGEST_JUMP_NANOS: u64 = 1_000_000;
/// Of the clocks that may jump, one in so many does: at one reading in so many, and no more often than this.
const JUMPY_ONE_IN: u64 = 4;
const JUMP_ONE_IN: u64 = 4;
const MOST_JUMPS: u8 = 8;
/// Catching up with another instance by more than this is like a wait that no tape knows of.
const LEAP: Duration = Duration::from_millis(100);

static NEVER_GOES_BACK: AtomicBool = AtomicBool::new(false);
static LATEST_READING: Mutex<Duration> = Mutex::new(Duration::ZERO);
static HAS_LEAPT: AtomicBool = AtomicBool::new(false);

/// From now on no reading is earlier than one before it, in whichever instance or case.
pub(crate) fn never_go_back() {
    NEVER_GOES_BACK.store(true, Relaxed);
}

pub(super) fn is_going_only_forward() -> bool {
    NEVER_GOES_BACK.load(Relaxed)
}

/// Whether a clock has had to leap for that, since this was last asked.
pub(crate) fn has_leapt() -> bool {
    is_going_only_forward() && HAS_LEAPT.swap(false, Relaxed)
}

/// Which of the system's clocks is meant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Face {
    Uptime,
    Date,
}

impl Face {
    pub(super) fn origin(self) -> Duration {
        if self == Self::Date { FIRST_DATE } else { FIRST_UPTIME }
    }
}

#[derive(Clone)]
pub(super) struct Clock {
    /// How long after the origins it began.
    start: Duration,
    pub elapsed: Duration,
    drift: Duration,
    ticks: SplitMix64,
    jumps_left: u8,
}

impl Clock {
    pub(super) fn new(seed: u64, may_jump: bool) -> Self {
        let start = if is_going_only_forward() { lock(&LATEST_READING).as_secs() + 1 } else { 0 };
        Self {
            start: Duration::from_secs(start),
            elapsed: Duration::ZERO,
            drift: Duration::ZERO,
            ticks: SplitMix64::seed_from_u64(seed),
            jumps_left: if may_jump && seed.is_multiple_of(JUMPY_ONE_IN) { MOST_JUMPS } else { 0 },
        }
    }

    /// One for a copy of the state as it was after so much time. It is not behind any reading in that state.
    pub(super) fn copy_at(&self, elapsed: Duration, seed: u64) -> Self {
        Self { elapsed, ticks: SplitMix64::seed_from_u64(seed), jumps_left: 0, ..*self }
    }

    /// The time since the origins, without the drift.
    pub(super) fn exact(&self) -> Duration {
        self.start + self.elapsed
    }

    /// The same as the latest reading had it.
    pub(super) fn peek(&self) -> Duration {
        self.exact() + self.drift
    }

    pub(super) fn read(&mut self) -> Duration {
        let word = self.ticks.next_u64();
        let jumps = self.jumps_left > 0 && (word >> 32).is_multiple_of(JUMP_ONE_IN);
        self.jumps_left -= u8::from(jumps);
        self.drift += Duration::from_nanos(1 + word % if jumps { LONGEST_JUMP_NANOS } else { LONGEST_TICK_NANOS });
        if is_going_only_forward() {
            let mut latest = lock(&LATEST_READING);
            let lag = latest.saturating_sub(self.peek());
            HAS_LEAPT.fetch_or(lag > LEAP, Relaxed);
            self.drift += lag;
            *latest = self.peek() + Duration::from_nanos(1);
        }
        self.peek()
    }
}
