//! The life of a thread: its birth, its end, and whether anybody joins it.

use super::calls::{as_member, wait};
use super::driver::{HOST, IS_HIRING};
use super::membership::{self, IDENTITY, MEMBERSHIP, Membership, in_private};
use super::scheduler::SCHEDULER;
use super::table::{Awaited, Part, Thread, ThreadId};
use super::{Seed, Usage, World, monitor};
use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static HAS_COMPANY: AtomicBool = AtomicBool::new(false);

/// Whether a driver has ever started a thread.
pub(super) fn has_company() -> bool {
    HAS_COMPANY.load(Relaxed)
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

/// Whether a restart has left this thread behind.
pub(super) fn is_dead() -> bool {
    matches!(IDENTITY.get(), Some((me, Part::Code)) if in_private(|| SCHEDULER.table().is_dead(me)))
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
            let is_dead = table.is_dead(me);
            table.change(id, |thread| thread.is_dead = is_dead);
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
    let is_to_blame =
        |thread: &Thread| thread.panic.is_some() && thread.world.as_ref().is_some_and(|world| world.blames(me));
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
