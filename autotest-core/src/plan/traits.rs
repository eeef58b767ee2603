//! The standard traits that a type turned out to have, with the type erased.

use super::cast;
use crate::draw::Cloner;
use crate::host::debug_text;
use std::any::{Any, TypeId};
use std::fmt::{self, Debug};

pub type Shower = fn(&dyn Any, &mut fmt::Formatter<'_>) -> fmt::Result;
pub type Comparer = fn(&dyn Any, &dyn Any) -> bool;

#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub debug: Option<Shower>,
    pub eq: Option<Comparer>,
    pub clone: Option<Cloner>,
    /// Whether a clone could hold a pointer that the original holds too. Without a destructor it has no `Rc` or `Arc`.
    pub(crate) may_share: bool,
    pub(crate) is_unit: bool,
}

impl Traits {
    pub fn of<T: 'static>(debug: Option<Shower>, eq: Option<Comparer>, clone: Option<Cloner>) -> Self {
        Self {
            debug,
            eq,
            clone,
            may_share: std::mem::needs_drop::<T>(),
            is_unit: TypeId::of::<T>() == TypeId::of::<()>(),
        }
    }

    pub(crate) fn shower<T: Debug + 'static>() -> Shower {
        |value, out| cast::<T>(value).fmt(out)
    }

    pub(crate) fn comparer<T: PartialEq + 'static>() -> Comparer {
        |a, b| cast::<T>(a) == cast::<T>(b)
    }

    pub(crate) fn cloner<T: Clone + 'static>() -> Cloner {
        |value| Box::new(cast::<T>(value).clone())
    }

    pub(crate) fn write(&self, value: &dyn Any, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.debug {
            Some(debug) => debug(value, out),
            None => out.write_str("(no Debug)"),
        }
    }

    /// The text of a value. A panic is the caller's.
    pub(crate) fn text(&self, value: &dyn Any) -> String {
        debug_text::written(&|out| self.write(value, out))
    }

    /// The same, or a remark that getting it panicked.
    pub(crate) fn show(&self, value: &dyn Any) -> String {
        debug_text::safely(&|out| self.write(value, out), false)
    }

    pub(crate) fn are_equal(&self, a: &dyn Any, b: &dyn Any) -> bool {
        match self.eq {
            Some(eq) => eq(a, b),
            None => false,
        }
    }
}
