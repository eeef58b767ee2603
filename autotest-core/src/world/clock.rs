//! The time of one instance.
//!
//! Waits and sleeps move it exactly, and laws go by that. Readings also drift, as those of a real clock never repeat.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Noon UTC on 15 January 2032, so that a 31st and a leap day are near. Tokens depend on both of these.
const FIRST_DATE: Duration = Duration::from_secs(1_957_780_800);
const FIRST_UPTIME: Duration = Duration::from_secs(30 * 24 * 3600);

const LONGEST_TICK_NANOS: u64 = 200;
/// Waits aim to end this far short of a deadline, so a jump is apt to cross one.
const JUMP: Duration = Duration::from_millis(1);
/// Of the clocks that may jump, one in so many does: at one of these readings of a call, once after each wait, and no
/// more often than this.
const JUMPY_ONE_IN: u64 = 2;
const READINGS_TO_JUMP_AT: [u8; 8] = [2, 2, 2, 2, 2, 3, 3, 4];
const MOST_JUMPS: u8 = 8;
/// So many instances in a row begin at different microseconds.
const MOST_SIBLINGS: u64 = 200;
/// It changes a time in seconds, and one in milliseconds too.
const HEAD_START: Duration = Duration::from_millis(1001);
/// Catching up with another instance by more than this is like a wait that no tape knows of.
const LEAP: Duration = Duration::from_millis(100);

static NEVER_GOES_BACK: AtomicBool = AtomicBool::new(false);
/// In any instance or case, in nanoseconds.
static LATEST_READING: AtomicU64 = AtomicU64::new(0);
static HAS_LEAPT: AtomicBool = AtomicBool::new(false);

/// One of [`Jumps`]. Where they are allowed, the readings in the call are added.
static STAGE: AtomicU8 = AtomicU8::new(Jumps::Barred as u8);

/// Whether the clock may jump. It does so only inside a call, and not if a law or a precondition has read it for that call.
#[derive(Clone, Copy)]
pub(crate) enum Jumps {
    Barred,
    /// The next call is being drawn, and nothing has read the clock for it.
    Possible,
    Allowed,
}

impl Jumps {
    #[inline(always)]
    pub(crate) fn set(self) {
        STAGE.store(self as u8, Relaxed);
    }

    /// The call begins.
    #[inline(always)]
    pub(crate) fn allow_if_possible() {
        if STAGE.load(Relaxed) == Self::Possible as u8 {
            Self::Allowed.set();
        }
    }

    /// For looks at the state that only some runs take, and that must therefore change nothing.
    pub(crate) fn sparing<T>(look: impl FnOnce() -> T) -> T {
        let stage = STAGE.load(Relaxed);
        let seen = look();
        STAGE.store(stage, Relaxed);
        seen
    }

    /// Counts a reading, and gives its number in the call, unless jumps are barred.
    fn count_reading() -> Option<u8> {
        let number = STAGE.load(Relaxed).checked_sub(Self::Allowed as u8).map(|before| before.min(100) + 1);
        STAGE.store(number.map_or(Self::Barred as u8, |number| Self::Allowed as u8 + number), Relaxed);
        number
    }
}

/// From now on no reading is earlier than one before it, in whichever instance or case.
pub(crate) fn never_go_back() {
    NEVER_GOES_BACK.store(true, Relaxed);
}

fn latest_reading() -> Duration {
    Duration::from_nanos(LATEST_READING.load(Relaxed))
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
    jumps_at: u8,
    siblings: u64,
    jumped_at: Option<Duration>,
}

impl Clock {
    /// It begins so long after the origins, unless it may not go back.
    pub(super) fn new(seed: u64, delay: Duration, may_jump: bool) -> Self {
        let resumed = || Duration::from_secs(latest_reading().as_secs() + 1);
        Self {
            start: if is_going_only_forward() { resumed() } else { delay },
            elapsed: Duration::ZERO,
            drift: Duration::ZERO,
            ticks: SplitMix64::seed_from_u64(seed),
            jumps_left: if may_jump && seed.is_multiple_of(JUMPY_ONE_IN) { MOST_JUMPS } else { 0 },
            jumps_at: READINGS_TO_JUMP_AT[(seed / JUMPY_ONE_IN % READINGS_TO_JUMP_AT.len() as u64) as usize],
            siblings: 0,
            jumped_at: None,
        }
    }

    /// One for an instance that makes the same calls from the start. It is a little ahead, as names are made of times too.
    pub(super) fn sibling(&mut self, seed: u64) -> Self {
        self.siblings = self.siblings % MOST_SIBLINGS + 1;
        Self { drift: Duration::from_micros(self.siblings), ..Self::new(seed, self.start, false) }
    }

    /// One for a copy of the state as it was after so much time. It is not behind any reading in that state.
    pub(super) fn copy_at(&self, elapsed: Duration, seed: u64) -> Self {
        Self { elapsed, ticks: SplitMix64::seed_from_u64(seed), jumps_left: 0, ..*self }
    }

    pub(super) fn run_ahead(&mut self) {
        self.drift += HEAD_START;
    }

    /// The time since the origins, without the drift.
    pub(super) fn exact(&self) -> Duration {
        self.start + self.elapsed
    }

    /// The same as the latest reading had it.
    pub(super) fn peek(&self) -> Duration {
        self.exact() + self.drift
    }

    /// The time for a file. No two are the same.
    pub(super) fn stamp(&mut self) -> Duration {
        self.drift += Duration::from_nanos(1);
        self.peek()
    }

    pub(super) fn read(&mut self) -> Duration {
        let tick = Duration::from_nanos(1 + self.ticks.next_u64() % LONGEST_TICK_NANOS);
        let step = if self.jumps() { JUMP } else { tick };
        self.drift += step;
        if is_going_only_forward() {
            let lag = (latest_reading() + Duration::from_nanos(1)).saturating_sub(self.peek());
            HAS_LEAPT.fetch_or(lag > LEAP, Relaxed);
            self.drift += lag;
        }
        LATEST_READING.fetch_max(self.peek().as_nanos().try_into().unwrap_or(u64::MAX), Relaxed);
        self.peek()
    }

    /// Counts a reading, and says whether it is one to jump at.
    fn jumps(&mut self) -> bool {
        let is_due = Jumps::count_reading() == Some(self.jumps_at) && self.jumps_left > 0;
        let jumps = is_due && self.jumped_at.replace(self.elapsed) != Some(self.elapsed);
        self.jumps_left -= u8::from(jumps);
        jumps
    }
}
