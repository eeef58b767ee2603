//! The old value that a restart drops was held by a dead process, so its destructors must reach no fake.

use super::playback::make_current;
use super::{Effects, current, enter};
use std::cell::Cell;

thread_local!(static IS_RESTARTING: Cell<bool> = const { Cell::new(false) });

/// Runs a restart, which meets no effects but where it [`Burial::begin`]s.
pub(crate) fn restarting<T>(restart: impl FnOnce() -> T) -> T {
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            IS_RESTARTING.set(self.0);
        }
    }

    let _outer = (enter(None), Restore(IS_RESTARTING.replace(true)));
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
        if IS_RESTARTING.get() && current(false).is_none() {
            make_current(Some(Effects::of_the_dead()));
        }
    }
}

impl Drop for Burial {
    fn drop(&mut self) {
        if IS_RESTARTING.get() && !self.was_under_way {
            make_current(None);
        }
    }
}
