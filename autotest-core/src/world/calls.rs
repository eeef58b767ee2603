//! What a thread gets when it asks the system. `None` or `false` leaves the call to the system itself.

use super::clock::{self, Face};
use super::driver::{HOST, IS_HIRING};
use super::membership::{self, IDENTITY, MEMBERSHIP, Membership, in_private};
use super::scheduler::{SCHEDULER, Waking};
use super::table::{Awaited, Part, ThreadId, Writers};
use super::{Seed, Usage, World, counter, early, monitor};
use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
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
/// A timeout beyond this is none.
const FOR_EVER: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
/// A timeout that falls short of a whole millisecond by less has lost that to the drift between two readings.
const SLACK_NANOS: u32 = 50_000;
/// Hash tables and ids take fewer random bytes than the seed of a generator does.
const SEED_BYTES: usize = 32;

static HAS_COMPANY: AtomicBool = AtomicBool::new(false);

thread_local! {
    static RESTLESSNESS: Cell<u32> = const { Cell::new(0) };
    /// How often the present call has slept, and how long the last time.
    static SLEEPS: Cell<(u32, Duration)> = const { Cell::new((0, Duration::ZERO)) };
}

/// Whether a driver has ever started a thread.
pub(super) fn has_company() -> bool {
    HAS_COMPANY.load(Relaxed)
}

/// This thread has got on with something, so it is not just watching the clock.
pub(crate) fn calm_down() {
    RESTLESSNESS.set(0);
    SLEEPS.take();
}

fn note_sleep(length: Option<Duration>) {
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

fn as_member<T>(call: impl FnOnce(ThreadId) -> Option<T>) -> Option<T> {
    let (me, part) = membership::is_inside().then(|| IDENTITY.get())??;
    in_private(|| {
        // It may have become a guest since its last call.
        if let Some(world) = (part == Part::Code).then(|| SCHEDULER.table().world_of(me)).flatten() {
            membership::settle_in(Some(world));
        }
        call(me)
    })
}

/// The time since the origins on the clock of a free thread, which runs on from where its case left it.
fn free_time(me: ThreadId) -> Option<Duration> {
    membership::is_thread_of_the_code().then_some(())?;
    SCHEDULER.table().get(me)?.freedom.map(|(reading, since)| reading + since.elapsed())
}

pub(super) fn read_clock(face: Face) -> Option<Duration> {
    let is_unnoticed = MEMBERSHIP.get() == Membership::Unnoticed;
    let time = as_member(|me| {
        let world = membership::current()?;
        if is_unnoticed {
            return Some(world.with_clock(|clock| clock.exact()));
        }
        free_time(me).or_else(|| {
            Usage::Clock.note();
            (face == Face::Date).then(|| Usage::Date.note());
            fidget(me, 1);
            Some(world.read(face))
        })
    });
    Some(face.origin() + time?)
}

/// How long it is until the clock shows this `time`.
pub(super) fn time_until(face: Face, time: Duration) -> Option<Duration> {
    let now = as_member(|me| free_time(me).or_else(|| Some(membership::current()?.with_clock(|clock| clock.peek()))))?;
    Some(time.saturating_sub(face.origin() + now))
}

/// Counts so many readings, and lets time pass for a thread that only waits for that.
fn fidget(me: ThreadId, readings: u32) {
    let count = RESTLESSNESS.get().saturating_add(readings);
    RESTLESSNESS.set(count);
    if count == RESTLESS && readings == 1 {
        counter::look_for_calibration();
    } else if count == CATCHING_UP && readings == 1 {
        clock::never_go_back();
    }
    if count >= RESTLESS && count % READINGS_TO_A_NAP < readings {
        let doublings = (count - RESTLESS) / READINGS_TO_DOUBLE;
        block(me, Awaited::Time, Some(LONGEST_NAP.min(FIRST_NAP * 2_u32.pow(doublings.min(20)))), || true);
    }
}

fn block(
    me: ThreadId,
    awaited: Awaited,
    timeout: Option<Duration>,
    is_needed: impl FnOnce() -> bool,
) -> Option<Waking> {
    let world = membership::current();
    let idle = |is_over: &dyn Fn() -> bool| world.iter().for_each(|world| SCHEDULER.idle(me, world, is_over));
    SCHEDULER.wait(me, awaited, world.clone().zip(timeout), is_needed, idle)
}

pub(super) fn wait(awaited: Awaited, timeout: Option<Duration>, is_needed: impl FnOnce() -> bool) -> Option<Waking> {
    as_member(|me| {
        let is_call_asleep = matches!(awaited, Awaited::Time) && !membership::is_thread_of_the_code();
        let timeout = timeout.filter(|&timeout| timeout < FOR_EVER || is_call_asleep).map(|it| it.min(FOR_EVER));
        match (&awaited, timeout) {
            (Awaited::Word(address, _), None) if early::is_due(*address) => return Some(Waking::Woken),
            (_, None) => {}
            (_, Some(_)) => Usage::Clock.note(),
        }
        if is_call_asleep {
            note_sleep(timeout);
        }
        if timeout == Some(Duration::ZERO) {
            pause(me);
            return Some(if is_needed() { Waking::TimedOut } else { Waking::Needless });
        }
        // A worker that spins also waits for its turns.
        if !matches!((IDENTITY.get(), &awaited), (Some((_, Part::Worker)), Awaited::Word(..))) {
            RESTLESSNESS.set(0);
        }
        if membership::is_thread_of_the_code() && !std::thread::panicking() {
            SCHEDULER.table().change(me, |thread| thread.panic = None);
        }
        block(me, awaited, timeout.map(without_drift), is_needed)
    })
}

fn without_drift(timeout: Duration) -> Duration {
    let lack = (1_000_000 - timeout.subsec_nanos() % 1_000_000) % 1_000_000;
    timeout + Duration::from_nanos(if lack < SLACK_NANOS { lack.into() } else { 0 })
}

/// Wakes up to `most` threads that wait at an address, and says how many that were.
pub(super) fn wake(address: usize, mask: u32, most: usize) -> usize {
    if MEMBERSHIP.get() == Membership::Private || HOST.get().is_none() {
        return 0;
    }
    in_private(|| SCHEDULER.table().wake_at(address, mask, most, IDENTITY.get().map(|(me, _)| me)))
}

fn pause(me: ThreadId) {
    if free_time(me).is_some() {
        return std::thread::yield_now();
    }
    if (RESTLESSNESS.get() / READINGS_TO_A_NAP).is_multiple_of(YIELDS_TO_A_TURN) {
        SCHEDULER.give_way(me, 0);
    }
    fidget(me, READINGS_TO_A_NAP);
}

pub(super) fn yield_now() -> bool {
    as_member(|me| {
        pause(me);
        Some(())
    })
    .is_some()
}

/// How many other threads could go on, if this one has the turn.
pub(crate) fn others_ready() -> usize {
    let count = |me| {
        let table = SCHEDULER.check_in(me);
        (table.running == Some(me)).then(|| table.ready.len())
    };
    if has_company() { as_member(count).unwrap_or(0) } else { 0 }
}

/// How many threads there have been.
pub(crate) fn births() -> u64 {
    in_private(|| SCHEDULER.table().births)
}

/// The place of this thread among those, if it is one of the code in the present case. A guest comes last.
pub(crate) fn birth_in_the_case() -> Option<u64> {
    membership::is_thread_of_the_code().then_some(())?;
    as_member(|me| {
        let table = SCHEDULER.table();
        let thread = table.get(me).filter(|thread| thread.freedom.is_none())?;
        Some(if thread.world.is_some() { me.serial } else { u64::MAX })
    })
}

/// Lets the `whom`th of the ready threads go on.
pub(crate) fn give_way_to(whom: usize) {
    as_member(|me| {
        SCHEDULER.give_way(me, whom);
        Some(())
    });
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

pub(super) fn fill_with_random(bytes: &mut [u8]) -> bool {
    let fill = |me| {
        membership::current().filter(|_| free_time(me).is_none())?.fill(bytes);
        Usage::Random.note();
        (bytes.len() >= SEED_BYTES).then(|| Usage::Generator.note());
        Some(())
    };
    as_member(fill).is_some()
}

/// Notes that a poller has been given something to watch, which these `writers` can make ready.
pub(super) fn watch_input(writers: impl FnOnce() -> Writers) {
    if MEMBERSHIP.get() == Membership::Member && !Usage::Poller.is_seen() {
        (if writers() == Writers::Anyone { Usage::Poller } else { Usage::PrivatePoller }).note();
    }
}

/// Who can wake the pollers. A child process may hold one end of a pair of sockets, or signal its own end through one.
pub(super) fn writers_to_pollers() -> Writers {
    if Usage::PrivatePoller.is_seen() && !Usage::Poller.is_seen() && super::hooks::has_children() {
        Usage::Poller.note();
    }
    if Usage::Poller.is_seen() { Writers::Anyone } else { Writers::ThisProcess }
}

/// A thread that is about to be started.
pub(super) struct Birth {
    pub id: ThreadId,
    part: Part,
    world: Option<Arc<World>>,
    prepare: Option<Box<dyn FnOnce() + Send>>,
}

impl Birth {
    pub(super) fn announce() -> Option<Self> {
        let part = if IS_HIRING.get() { Part::Worker } else { Part::Code };
        let prepare =
            HOST.get().filter(|_| membership::is_inside() && part == Part::Code).map(|host| (host.bequeath)());
        as_member(|me| {
            monitor::start();
            HAS_COMPANY.store(true, Relaxed);
            let world = (part == Part::Code).then(|| {
                Usage::Threads.note();
                membership::current().unwrap_or_else(|| World::new(Seed::Passing(0)))
            });
            let mut table = SCHEDULER.check_in(me);
            let freedom = table.get(me)?.freedom;
            let id = table.add(part, world.clone().filter(|_| freedom.is_none()), freedom);
            Some(Self { id, part, world, prepare })
        })
    }

    /// The system has started it under this handle, or has refused to.
    pub(super) fn register(id: ThreadId, handle: Option<usize>) {
        in_private(|| match handle {
            Some(handle) => drop(SCHEDULER.table().change(id, |thread| thread.handle = handle)),
            None => drop(SCHEDULER.table().remove(id)),
        });
    }

    /// The first thing that it runs. It returns when the thread has the turn.
    pub(super) fn begin(self) {
        IDENTITY.set(Some((self.id, self.part)));
        membership::settle_in(self.world);
        in_private(|| drop(SCHEDULER.check_in(self.id)));
        MEMBERSHIP.set(Membership::Member);
        self.prepare.into_iter().for_each(|prepare| prepare());
    }
}

/// The last thing that such a thread runs.
pub(super) fn end_thread() {
    let Some((me, _)) = IDENTITY.get() else { return };
    MEMBERSHIP.set(Membership::Private);
    membership::settle_in(None);
    let mut table = SCHEDULER.check_in(me);
    let is_to_blame = |thread: &super::table::Thread| {
        thread.panic.is_some() && thread.world.as_ref().is_some_and(|world| world.blames(me))
    };
    let ended = table.remove(me).filter(is_to_blame);
    table.unjoined.extend(ended);
    drop(table);
    MEMBERSHIP.set(Membership::Outsider);
}

/// Keeps a panic of this thread, in case it ends the thread and nobody joins that.
pub(crate) fn note_panic(panic: Box<dyn Any + Send>) {
    as_member(|me| SCHEDULER.table().change(me, |thread| thread.panic = Some(panic)));
}

/// Waits until the thread with this handle has all but ended.
pub(super) fn join(handle: usize) {
    let Some(id) = as_member(|_| SCHEDULER.table().by_handle(handle)) else { return forget_panic(handle) };
    wait(Awaited::End(id), None, || true);
    forget_panic(handle);
}

fn forget_panic(handle: usize) {
    as_member(|_| {
        SCHEDULER.table().unjoined.retain(|thread| thread.handle != handle || !thread.is_joinable);
        Some(())
    });
}

pub(super) fn detach(handle: usize) {
    as_member(|_| {
        let mut table = SCHEDULER.table();
        table.unjoined.iter_mut().filter(|thread| thread.handle == handle).for_each(|it| it.is_joinable = false);
        let id = table.by_handle(handle)?;
        table.change(id, |thread| thread.is_joinable = false)
    });
}

/// A process that has been forked has only one of the threads, and is in no case.
pub(super) fn leave_for_good() {
    MEMBERSHIP.set(Membership::Private);
}
