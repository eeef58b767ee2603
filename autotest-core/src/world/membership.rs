//! What a thread knows of its own place. Nothing here has a destructor, as hooks are called until a thread's very end.

use super::World;
use super::lives::has_company;
use super::scheduler::SCHEDULER;
use super::table::{Part, ThreadId};
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Membership {
    /// Its calls go to the system. Only its wake-ups reach a case too.
    Outsider,
    Member,
    /// A member whose readings of the clock leave no trace.
    Unnoticed,
    /// It is in the world's own code, whose locks are real ones.
    Private,
}

thread_local! {
    pub(super) static MEMBERSHIP: Cell<Membership> = const { Cell::new(Membership::Outsider) };
    pub(super) static IDENTITY: Cell<Option<(ThreadId, Part)>> = const { Cell::new(None) };
    static WORLD: ManuallyDrop<RefCell<Option<Arc<World>>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

struct Reinstatement(Membership);

impl Drop for Reinstatement {
    fn drop(&mut self) {
        MEMBERSHIP.set(self.0);
    }
}

fn with_membership<T>(membership: Membership, work: impl FnOnce() -> T) -> T {
    let _outer = Reinstatement(MEMBERSHIP.replace(membership));
    work()
}

pub(super) fn in_private<T>(work: impl FnOnce() -> T) -> T {
    with_membership(Membership::Private, work)
}

/// Runs code of the engine's on the real clock. It must not wait for a thread of the case.
pub(crate) fn really<T>(work: impl FnOnce() -> T) -> T {
    with_membership(Membership::Outsider, work)
}

/// Runs code of the engine's on the world's exact time, which it does not count as having read.
pub(crate) fn unnoticed<T>(work: impl FnOnce() -> T) -> T {
    if is_inside() { with_membership(Membership::Unnoticed, work) } else { work() }
}

/// Whether this thread's calls go to a world.
pub(crate) fn is_inside() -> bool {
    matches!(MEMBERSHIP.get(), Membership::Member | Membership::Unnoticed)
}

pub(crate) fn is_driver() -> bool {
    is_inside() && matches!(IDENTITY.get(), Some((_, Part::Driver)))
}

/// Whether the code under test started this thread, in this case or an earlier one.
pub(crate) fn is_thread_of_the_code() -> bool {
    matches!(IDENTITY.get(), Some((_, Part::Code)))
}

/// The world that this thread's code runs in.
pub(crate) fn current() -> Option<Arc<World>> {
    WORLD.with(|world| world.borrow().clone())
}

pub(super) fn settle_in(world: Option<Arc<World>>) -> Option<Arc<World>> {
    if matches!(IDENTITY.get(), Some((_, Part::Driver))) && has_company() {
        in_private(|| SCHEDULER.table().present.clone_from(&world));
    }
    WORLD.with(|current| current.replace(world))
}

/// Puts a thread back in the world where it was, or outside.
pub(crate) struct Visit {
    world: Option<Arc<World>>,
    _membership: Reinstatement,
}

pub(super) fn visit(world: Arc<World>) -> Visit {
    Visit { world: settle_in(Some(world)), _membership: Reinstatement(MEMBERSHIP.replace(Membership::Member)) }
}

impl Drop for Visit {
    fn drop(&mut self) {
        settle_in(self.world.take());
    }
}
