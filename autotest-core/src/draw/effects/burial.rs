//! The old value that a restart drops was held by a dead process, so its destructors must reach no fake and no file.

use super::playback::make_current;
use super::{Effects, current, enter};
use crate::world::files::Disk;
use std::cell::RefCell;
use std::sync::Arc;

thread_local! {
    /// That of the instance which is restarting.
    static DISK: RefCell<Option<Arc<Disk>>> = const { RefCell::new(None) };
}

/// A destructor may run after the thread's own values have gone.
fn disk() -> Option<Arc<Disk>> {
    DISK.try_with(|disk| disk.borrow().clone()).ok()?
}

/// Runs a restart method, which meets no effects but where it [`Burial::begin`]s.
pub(crate) fn restarting<T>(disk: &Arc<Disk>, restart: impl FnOnce() -> T) -> T {
    struct Restore(Option<Arc<Disk>>);

    impl Drop for Restore {
        fn drop(&mut self) {
            DISK.set(self.0.take());
        }
    }

    let _outer = (enter(None), Restore(DISK.replace(Some(Arc::clone(disk)))));
    restart()
}

/// Ends, when it is dropped, a time in which a restart drops old values. Outside a restart it does nothing.
pub struct Burial {
    was_under_way: bool,
}

/// Begins a burial when it is dropped, for what goes out of scope next.
pub struct PendingBurial;

impl Burial {
    /// Ends whichever begins from now on.
    pub fn end() -> Self {
        Self { was_under_way: current(false).is_some() }
    }

    /// Begins one now.
    pub fn begin() -> Self {
        let end = Self::end();
        drop(PendingBurial);
        end
    }

    /// Begins one if the value is one of std's collections, whose methods reach a fake only through destructors.
    pub fn of_items<T: ?Sized>(_: &T) -> Option<Self> {
        let name = std::any::type_name::<T>().trim_start_matches("&mut ");
        let is_collection = |module: &&str| name.starts_with(module);
        ["alloc::vec::", "alloc::collections::", "std::collections::"].iter().any(is_collection).then(Self::begin)
    }

    /// Gives the value back. As a later argument, the burial begins once the value is made, and ends with the statement.
    pub fn during<T>(value: T, _: &Self) -> T {
        value
    }

    /// Gives the value back, and ends whichever has begun while it was made.
    pub fn after<T>(self, value: T) -> T {
        value
    }
}

impl Drop for PendingBurial {
    fn drop(&mut self) {
        if let Some(disk) = disk().filter(|_| current(false).is_none()) {
            disk.begin_burial();
            make_current(Some(Effects::of_the_dead()));
        }
    }
}

impl Drop for Burial {
    fn drop(&mut self) {
        if let Some(disk) = disk().filter(|_| !self.was_under_way) {
            disk.end_burial();
            make_current(None);
        }
    }
}
