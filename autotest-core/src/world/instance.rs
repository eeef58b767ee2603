//! The part of a case's world that each instance has for itself: a clock, and random numbers.

use super::clock::{self, Clock, Face};
use super::files::Disk;
use super::membership::{self, Visit, in_private};
use super::scheduler::SCHEDULER;
use super::table::ThreadId;
use super::{Usage, calendar, lock};
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

const DAY: Duration = Duration::from_secs(24 * 3600);
const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
/// The ticks of a clock whose seed is not kept. They are the same in each run, so that a report's times repeat.
const PLAIN_TICKS: u64 = 1;

/// Another clock that must show the same time. It is told each time to which a sleep has moved this one.
type Follower = Arc<dyn Fn(Duration) + Send + Sync>;

/// What a world's random numbers come from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Seed {
    /// It can be had again, and so may move the clock too.
    Kept(Outset),
    Passing(u64),
}

/// All that it takes to make a world again.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Outset {
    pub seed: u64,
    /// The time that passes before its case begins.
    pub delay: Duration,
}

pub(crate) struct World(Mutex<Contents>);

struct Contents {
    clock: Clock,
    random: SplitMix64,
    /// Gives the seeds of other instances, so that making one changes none of this one's numbers.
    offspring: SplitMix64,
    follower: Option<Follower>,
    /// Its value is being dropped, or is gone.
    is_over: bool,
    /// So many of the oldest threads may panic.
    forgiven: u64,
    has_told_the_date: bool,
    /// Gets the folders that its code makes.
    disk: Option<Arc<Disk>>,
}

impl World {
    pub(crate) fn new(seed: Seed) -> Arc<Self> {
        match seed {
            Seed::Kept(Outset { seed, delay }) => Self::with(Clock::new(seed, delay, true), seed),
            Seed::Passing(seed) => Self::with(Clock::new(PLAIN_TICKS, Duration::ZERO, false), seed),
        }
    }

    fn with(clock: Clock, seed: u64) -> Arc<Self> {
        let [random, offspring] = [seed.rotate_left(32), !seed].map(SplitMix64::seed_from_u64);
        Arc::new(Self(Mutex::new(Contents {
            clock,
            random,
            offspring,
            follower: None,
            is_over: false,
            forgiven: 0,
            has_told_the_date: false,
            disk: None,
        })))
    }

    fn open<T>(&self, act: impl FnOnce(&mut Contents) -> T) -> T {
        in_private(|| act(&mut lock(&self.0)))
    }

    /// One for an instance that makes the same calls from the start.
    pub(crate) fn sibling(&self) -> Arc<Self> {
        self.open(|it| {
            let seed = it.offspring.next_u64();
            Self::with(it.clock.sibling(seed), seed)
        })
    }

    /// One for a clone of the state as it was after so much time.
    pub(crate) fn copy_at(&self, elapsed: Duration) -> Arc<Self> {
        self.open(|it| {
            let seed = it.offspring.next_u64();
            Self::with(it.clock.copy_at(elapsed, seed), seed)
        })
    }

    /// For a rerun that is to show noise. Where calls take time, the order of calls decides their times, so all are noise.
    pub(crate) fn run_ahead(&self) {
        if Usage::SlowCall.is_seen() {
            self.with_clock(Clock::run_ahead);
        }
    }

    /// Has the files that its code makes be on this disk.
    pub(crate) fn with_disk(mut self: Arc<Self>, disk: &Arc<Disk>) -> Arc<Self> {
        let new = Arc::get_mut(&mut self).expect("a world is given its disk before it is shared");
        new.0.get_mut().unwrap_or_else(PoisonError::into_inner).disk = Some(Arc::clone(disk));
        self
    }

    pub(super) fn disk(&self) -> Option<Arc<Disk>> {
        self.open(|it| it.disk.clone())
    }

    /// Has this thread's code run in it, until the result is dropped.
    pub(crate) fn enter(self: &Arc<Self>) -> Visit {
        membership::visit(Arc::clone(self))
    }

    /// The time that waits and sleeps have taken.
    pub(crate) fn elapsed(&self) -> Duration {
        self.open(|it| it.clock.elapsed)
    }

    /// The date at which it began and the present one, since 1970.
    pub(crate) fn dates(&self) -> [Duration; 2] {
        let (now, elapsed) = self.open(|it| (Face::Date.origin() + it.clock.exact(), it.clock.elapsed));
        [now - elapsed, now]
    }

    /// Whether its date has been read.
    pub(crate) fn has_told_the_date(&self) -> bool {
        self.open(|it| it.has_told_the_date)
    }

    pub(super) fn read(&self, face: Face) -> Duration {
        self.open(|it| {
            it.has_told_the_date |= face == Face::Date;
            it.clock.read()
        })
    }

    /// Moves the clock on to a time that its follower has reached, which wakes the threads that are due.
    pub(crate) fn catch_up(&self, time: Duration) {
        self.open(|it| it.clock.elapsed = it.clock.elapsed.max(time));
        if Usage::Threads.is_seen() {
            in_private(|| SCHEDULER.table().fire_timers(self, time));
        }
    }

    #[cfg(feature = "tokio")]
    pub(crate) fn lead(&self, follower: Option<Follower>) {
        drop(self.open(|it| std::mem::replace(&mut it.follower, follower)));
    }

    /// When the first of its threads that wait with a timeout is due.
    pub(crate) fn next_timer(&self) -> Option<Duration> {
        Usage::Threads.is_seen().then(|| in_private(|| SCHEDULER.table().timers(self).min()))?
    }

    /// Waits that would end where its code may act otherwise. Long ones come only where they are `wanted`, and the
    /// longest not on a clock that never goes back, which must last for all cases.
    pub(crate) fn aims(&self, is_long_wanted: bool) -> Vec<Duration> {
        let (elapsed, date) = self.open(|it| (it.clock.elapsed, Face::Date.origin() + it.clock.peek()));
        let mut aims = Vec::from_iter(self.next_timer().map(|due| due.saturating_sub(elapsed)));
        if Usage::Date.is_seen() {
            aims.push(calendar::next_midnight(date) - date);
            aims.extend((!clock::is_going_only_forward()).then(|| calendar::next_month(date) - date));
        }
        if is_long_wanted || Usage::Date.is_seen() {
            aims.push(if elapsed < DAY || clock::is_going_only_forward() { DAY } else { YEAR });
        }
        aims
    }

    pub(super) fn move_clock(&self, time: Duration) {
        let follower = self.open(|it| {
            it.clock.elapsed = it.clock.elapsed.max(time);
            it.follower.clone()
        });
        follower.inspect(|follow| follow(time));
    }

    pub(super) fn with_clock<T>(&self, act: impl FnOnce(&mut Clock) -> T) -> T {
        self.open(|it| act(&mut it.clock))
    }

    pub(super) fn fill(&self, bytes: &mut [u8]) {
        self.open(|it| it.random.fill_bytes(bytes));
    }

    /// Its value is about to be dropped, so its threads may panic from now on. False if that has been said before.
    pub(crate) fn close(&self) -> bool {
        self.open(|it| !std::mem::replace(&mut it.is_over, true))
    }

    pub(super) fn is_over(&self) -> bool {
        self.open(|it| it.is_over)
    }

    /// The threads that there are may panic from now on.
    pub(crate) fn forgive_threads(&self) {
        let births = super::births();
        self.open(|it| it.forgiven = births);
    }

    /// Says whether the threads that it has now belong to a process that is gone. Such a one can change no file, until a
    /// living one wakes it and so shows that it is of a pool.
    pub(crate) fn declare_threads_dead(&self, are_dead: bool) {
        if Usage::Threads.is_seen() {
            in_private(|| SCHEDULER.table().declare_dead(self, are_dead));
        }
    }

    pub(super) fn blames(&self, thread: ThreadId) -> bool {
        self.open(|it| !it.is_over && thread.serial > it.forgiven)
    }
}
