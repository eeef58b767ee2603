//! What a thread gets when it asks the system. `None` or `false` leaves the call to the system itself.

use super::clock::Face;
use super::driver::HOST;
use super::files::ownership::present_disk;
use super::lives::has_company;
use super::membership::{self, IDENTITY, MEMBERSHIP, Membership, in_private};
use super::scheduler::{SCHEDULER, Waking};
use super::table::{Awaited, Part, ThreadId, Writers};
use super::{Usage, early, restless};
use std::time::Duration;

/// A timeout beyond this is none.
const FOR_EVER: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
/// A timeout that falls short of a whole millisecond by less has lost that to the drift between two readings.
const SLACK_NANOS: u32 = 50_000;
/// Hash tables and ids take fewer random bytes than the seed of a generator does.
const SEED_BYTES: usize = 32;

pub(super) fn as_member<T>(call: impl FnOnce(ThreadId) -> Option<T>) -> Option<T> {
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
pub(super) fn free_time(me: ThreadId) -> Option<Duration> {
    membership::is_thread_of_the_code().then_some(())?;
    SCHEDULER.table().get(me)?.freedom.map(|(reading, since)| reading + since.elapsed())
}

/// tokio reads the clock several times for each call, so the way of a thread of the engine's is kept short.
pub(super) fn read_clock(face: Face) -> Option<Duration> {
    let time = match (MEMBERSHIP.get(), IDENTITY.get()?) {
        (Membership::Outsider | Membership::Private, _) => return None,
        (Membership::Unnoticed, _) => membership::current()?.with_clock(|clock| clock.exact()),
        (Membership::Member, (me, part)) => {
            if part == Part::Code
                && let Some(time) = as_member(free_time)
            {
                return Some(face.origin() + time);
            }
            Usage::Clock.note();
            if face == Face::Date {
                Usage::Date.note();
            }
            restless::fidget(me, 1);
            membership::current()?.read(face)
        }
    };
    Some(face.origin() + time)
}

/// How long it is until the clock shows this `time`.
pub(super) fn time_until(face: Face, time: Duration) -> Option<Duration> {
    let now = as_member(|me| free_time(me).or_else(|| Some(membership::current()?.with_clock(|clock| clock.peek()))))?;
    Some(time.saturating_sub(face.origin() + now))
}

pub(super) fn block(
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
            restless::note_sleep(timeout);
        }
        if timeout == Some(Duration::ZERO) {
            restless::pause(me);
            return Some(if is_needed() { Waking::TimedOut } else { Waking::Needless });
        }
        // A worker that spins also waits for its turns.
        if !matches!((IDENTITY.get(), &awaited), (Some((_, Part::Worker)), Awaited::Word(..))) {
            restless::note_wait();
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
    let disk = (Usage::Folder.is_seen() && membership::is_inside()).then(present_disk).flatten();
    let is_alive = !disk.is_some_and(|disk| disk.is_paused());
    in_private(|| SCHEDULER.table().wake_at(address, mask, most, IDENTITY.get().map(|(me, _)| me), is_alive))
}

pub(super) fn yield_now() -> bool {
    as_member(|me| {
        restless::pause(me);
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

/// Lets the `whom`th of the ready threads go on.
pub(crate) fn give_way_to(whom: usize) {
    as_member(|me| {
        SCHEDULER.give_way(me, whom);
        Some(())
    });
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
