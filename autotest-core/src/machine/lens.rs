//! Ways to show and compare a state, or a part of it.

use crate::debug_text::{self, Formatter};
use crate::report::Text;
use std::any::Any;
use std::fmt;

/// The standard traits that a type turned out to have.
pub struct Traits<T> {
    pub debug: Option<Formatter<T>>,
    pub eq: Option<fn(&T, &T) -> bool>,
    pub clone: Option<fn(&T) -> T>,
}

impl<T> Traits<T> {
    pub(crate) const NONE: Self = Self { debug: None, eq: None, clone: None };

    pub(crate) fn write(&self, value: &T, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.debug {
            Some(debug) => debug(value, out),
            None => out.write_str("(no Debug)"),
        }
    }

    pub(crate) fn show(&self, value: &T) -> String {
        debug_text::safely(&|out| self.write(value, out), false)
    }
}

impl<T> Clone for Traits<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Traits<T> {}

/// A state as a verdict sees it. `args` are those of the call being judged, which a part may depend on.
pub trait Lens<S>: Send + Sync {
    fn can_show(&self) -> bool;
    fn can_compare(&self) -> bool;
    /// Whether a snapshot could hold a pointer that the original holds too.
    fn may_share(&self) -> bool;
    fn write(&self, state: &S, args: &dyn Any, out: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn same(&self, a: &S, b: &S, args: &dyn Any) -> bool;
    fn snapshot(&self, state: &S, args: &dyn Any) -> Option<Box<dyn Any>>;
    fn write_snapshot(&self, snapshot: &dyn Any, out: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn matches(&self, snapshot: &dyn Any, state: &S, args: &dyn Any) -> bool;
    /// False where the snapshot holds a NaN.
    fn equals_itself(&self, snapshot: &dyn Any) -> bool;
}

impl<S> dyn Lens<S> + '_ {
    pub(crate) fn text(&self, state: &S, args: &dyn Any) -> Text {
        Text::of(&|out| self.write(state, args, out))
    }
}

/// The state itself.
pub(crate) struct Whole<S>(pub Traits<S>);

impl<S: 'static> Lens<S> for Whole<S> {
    fn can_show(&self) -> bool {
        self.0.debug.is_some()
    }

    fn can_compare(&self) -> bool {
        self.0.eq.is_some()
    }

    fn may_share(&self) -> bool {
        std::mem::needs_drop::<S>()
    }

    fn write(&self, state: &S, _: &dyn Any, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(state, out)
    }

    fn same(&self, a: &S, b: &S, _: &dyn Any) -> bool {
        self.0.eq.is_some_and(|eq| eq(a, b))
    }

    fn snapshot(&self, state: &S, _: &dyn Any) -> Option<Box<dyn Any>> {
        Some(Box::new(self.0.clone?(state)))
    }

    fn write_snapshot(&self, snapshot: &dyn Any, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(snapshot.downcast_ref().ok_or(fmt::Error)?, out)
    }

    fn matches(&self, snapshot: &dyn Any, state: &S, args: &dyn Any) -> bool {
        snapshot.downcast_ref().is_some_and(|snapshot| self.same(snapshot, state, args))
    }

    fn equals_itself(&self, snapshot: &dyn Any) -> bool {
        snapshot.downcast_ref().is_some_and(|snapshot| self.same(snapshot, snapshot, &()))
    }
}

/// A value computed from the state.
pub(crate) struct Part<F, V>(pub F, pub Whole<V>);

impl<S, V: 'static, F: Fn(&S, &dyn Any) -> V + Send + Sync> Lens<S> for Part<F, V> {
    fn can_show(&self) -> bool {
        self.1.can_show()
    }

    fn can_compare(&self) -> bool {
        self.1.can_compare()
    }

    fn may_share(&self) -> bool {
        self.1.may_share()
    }

    fn write(&self, state: &S, args: &dyn Any, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.write(&self.0(state, args), args, out)
    }

    fn same(&self, a: &S, b: &S, args: &dyn Any) -> bool {
        self.1.same(&self.0(a, args), &self.0(b, args), args)
    }

    fn snapshot(&self, state: &S, args: &dyn Any) -> Option<Box<dyn Any>> {
        Some(Box::new(self.0(state, args)))
    }

    fn write_snapshot(&self, snapshot: &dyn Any, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.write_snapshot(snapshot, out)
    }

    fn matches(&self, snapshot: &dyn Any, state: &S, args: &dyn Any) -> bool {
        self.1.matches(snapshot, &self.0(state, args), args)
    }

    fn equals_itself(&self, snapshot: &dyn Any) -> bool {
        self.1.equals_itself(snapshot)
    }
}
