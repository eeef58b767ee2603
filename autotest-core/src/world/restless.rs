//! Lets time pass, and other threads run, for a thread that only spins or watches the clock.

use super::calls::{as_member, block, free_time};
use super::membership::{self, IDENTITY, in_private};
use super::scheduler::SCHEDULER;
use super::table::{Awaited, Part, ThreadId};
use super::{Usage, clock, counter};
use std::cell::Cell;
use std::time::Duration;

/// A thread that reads the clock so often without waiting is taken to be watching it. From then on it naps at every so
/// many readings, twice as long after every so many more.
const RESTLESS: u32 = 4096;
const READINGS_TO_A_NAP: u32 = 64;
const READINGS_TO_DOUBLE: u32 = 1024;
const FIRST_NAP: Duration = Duration::from_micros(64);
const LONGEST_NAP: Duration = Duration::from_secs(1);
/// A call that sleeps or reads the clock so often is likely to wait for a time that a static has from an earlier case.
const CATCHING_UP: u32 = 1 << 15;
/// An idle pool yields dozens of times before it sleeps, and each change of turn is dear.
const YIELDS_TO_A_TURN: u32 = 12;
/// A thread that passes points lets the others run this often, as it may be spinning for one.
const POINTS_TO_A_TURN: u32 = 512;
/// After so many, it also lets their timers come. In a group, spinning is likelier than a long loop is elsewhere.
const SPINNING: u32 = 1 << 17;
const SPINNING_IN_A_GROUP: u32 = 2048;

thread_local! {
    static RESTLESSNESS: Cell<u32> = const { Cell::new(0) };
    /// How often the present call has slept, and how long the last time.
    static SLEEPS: Cell<(u32, Duration)> = const { Cell::new((0, Duration::ZERO)) };
}

/// This thread has got on with something, so it is not just watching the clock.
pub(crate) fn calm_down() {
    RESTLESSNESS.set(0);
    SLEEPS.take();
}

/// The same for one wait, within a call.
pub(super) fn note_wait() {
    RESTLESSNESS.set(0);
}

pub(super) fn note_sleep(length: Option<Duration>) {
    let count = SLEEPS.get().0.saturating_add(1);
    SLEEPS.set((count, length.unwrap_or_default()));
    if count == CATCHING_UP {
        clock::never_go_back();
    }
}

/// How long the present call has slept since it last asked.
pub(super) fn take_latest_sleep() -> Duration {
    let (count, length) = SLEEPS.get();
    SLEEPS.set((count, Duration::ZERO));
    length
}

/// Counts so many readings, and lets time pass for a thread that only waits for that.
pub(super) fn fidget(me: ThreadId, readings: u32) {
    let count = RESTLESSNESS.get().saturating_add(readings);
    RESTLESSNESS.set(count);
    if count >= RESTLESS {
        in_private(|| nap_if_due(me, count, readings));
    }
}

fn nap_if_due(me: ThreadId, count: u32, readings: u32) {
    if count == RESTLESS && readings == 1 {
        counter::look_for_calibration();
    } else if count == CATCHING_UP && readings == 1 {
        clock::never_go_back();
    }
    if count % READINGS_TO_A_NAP < readings {
        let doublings = (count - RESTLESS) / READINGS_TO_DOUBLE;
        block(me, Awaited::Time, Some(LONGEST_NAP.min(FIRST_NAP * 2_u32.pow(doublings.min(20)))), || true);
    }
}

pub(super) fn pause(me: ThreadId) {
    if free_time(me).is_some() {
        return std::thread::yield_now();
    }
    if (RESTLESSNESS.get() / READINGS_TO_A_NAP).is_multiple_of(YIELDS_TO_A_TURN) {
        SCHEDULER.give_way(me, 0);
    }
    fidget(me, READINGS_TO_A_NAP);
}

/// Sees to it that a thread which spins through points keeps neither the others nor their timers waiting.
pub(crate) fn pass_point() {
    if membership::is_thread_of_the_code() {
        Usage::PointOnAThread.note();
    }
    let count = RESTLESSNESS.get().saturating_add(1);
    RESTLESSNESS.set(count);
    if count.is_multiple_of(POINTS_TO_A_TURN) {
        as_member(|me| {
            let world = membership::current().filter(|_| free_time(me).is_none())?;
            SCHEDULER.give_way(me, 0);
            let timer = SCHEDULER.table().timers(&world).min();
            let nap = timer.map_or(Duration::ZERO, |due| LONGEST_NAP.min(due.saturating_sub(world.elapsed())));
            let is_worker = matches!(IDENTITY.get(), Some((_, Part::Worker)));
            (count >= if is_worker { SPINNING_IN_A_GROUP } else { SPINNING })
                .then(|| block(me, Awaited::Time, Some(nap), || true))
        });
    }
}
