//! The value that a mirrored plan tests: one of the type itself, and its model.

use super::absences::Absences;
use crate::plan::{Slot, cast};
use std::any::Any;

const PRESENT: &str = "a mirrored method is called only when there are both sides";

#[derive(Default)]
pub struct Sides {
    pub(super) own: Slot,
    pub(super) model: Slot,
    pub(super) absences: Absences,
}

impl Sides {
    /// The state as the user's expressions know it. A start has none, and is given `()`.
    pub(super) fn own_state(sides: &dyn Any) -> &dyn Any {
        if sides.is::<()>() { sides } else { cast::<Self>(sides).own.value() }
    }

    /// Has `call` work on the sides in `slot`, or on new ones. The slot is left empty unless there is a value of the type.
    pub(super) fn in_slot<T>(slot: &mut Slot, call: impl FnOnce(&mut Self) -> T) -> T {
        let sides = slot.0.get_or_insert_with(|| Box::new(Self::default())).downcast_mut().expect(PRESENT);
        let outcome = call(sides);
        if sides.own.is_empty() {
            slot.0 = None;
        }
        outcome
    }

    pub fn sides<S: 'static, M: 'static>(&mut self) -> (&mut S, &mut M) {
        (self.own.get_mut(), self.model.get_mut())
    }

    pub fn take<S: 'static>(&mut self) -> S {
        self.own.take()
    }

    pub fn model<M: 'static>(&mut self) -> &mut M {
        self.model.get_mut()
    }

    pub fn take_model<M: 'static>(&mut self) -> M {
        self.model.take()
    }
}
