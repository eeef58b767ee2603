//! The value under test. Its type is erased, so that a user's crate instantiates none of the code that runs cases.

use super::overlap::Portable;
use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

/// Holds the value, except before its start and while a call has consumed it.
#[derive(Default)]
pub struct Slot(pub(crate) Option<Box<dyn Any>>);

/// Stands in a slot for a value that the calls of a group share.
pub(crate) enum Lent {
    Local(Rc<Box<dyn Any>>),
    Shared(Arc<Portable>),
}

const PRESENT: &str = "a method is called only when there is a state";

/// A state, a tuple of arguments or a result as the type that it is known to have.
pub fn cast<T: 'static>(value: &dyn Any) -> &T {
    let Some(value) = value.downcast_ref() else { unreachable!("an expression is given only values of its own types") };
    value
}

impl Slot {
    pub fn get<S: 'static>(&self) -> &S {
        match self.value().downcast_ref() {
            Some(state) => state,
            None => cast(self.lent()),
        }
    }

    fn lent(&self) -> &dyn Any {
        match cast(self.value()) {
            Lent::Local(state) => &***state,
            Lent::Shared(state) => &***state,
        }
    }

    pub fn get_mut<S: 'static>(&mut self) -> &mut S {
        let Some(state) = &mut self.0 else { unreachable!("{PRESENT}") };
        let Some(state) = state.downcast_mut() else { unreachable!("{PRESENT}") };
        state
    }

    pub fn take<S: 'static>(&mut self) -> S {
        *self.0.take().and_then(|state| state.downcast().ok()).expect(PRESENT)
    }

    pub fn put<S: 'static>(&mut self, state: S) {
        self.0 = Some(Box::new(state));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The value, or `()` where there is none.
    #[inline(always)]
    pub(crate) fn value(&self) -> &dyn Any {
        match &self.0 {
            Some(state) => &**state,
            None => &(),
        }
    }
}
