//! Looks at the state around a call: to see whether it changed, and to learn values and novelty from it.

use super::Case;
use crate::debug_text;
use std::any::Any;

#[derive(Default)]
pub(super) struct Watch {
    /// The text of the present state, if `is_current`.
    pub text: String,
    pub is_current: bool,
    earlier: String,
    snapshot: Option<Box<dyn Any>>,
}

impl Watch {
    pub(super) fn read<S>(&mut self, case: &Case<S>) {
        if !self.is_current {
            self.text.clear();
            debug_text::append(&mut self.text, &|out| case.lens.write(case.state(), &(), out));
            self.is_current = true;
        }
    }

    /// A `careful` watch also asks `PartialEq`, as a `Debug` may leave fields out.
    pub(super) fn before<S>(&mut self, case: &Case<S>, careful: bool) {
        self.read(case);
        self.snapshot = if careful && case.lens.can_compare() { case.lens.snapshot(case.state(), &()) } else { None };
    }

    /// Whether the state has changed since [`Self::before`].
    pub(super) fn after<S>(&mut self, case: &Case<S>, careful: bool) -> bool {
        std::mem::swap(&mut self.text, &mut self.earlier);
        self.is_current = false;
        self.read(case);
        let snapshot = self.snapshot.take();
        if self.text == self.earlier {
            return snapshot
                .is_some_and(|old| !case.lens.matches(&*old, case.state(), &()) && case.lens.equals_itself(&*old));
        }
        // A hash table that was merely rebuilt shows the same entries in another order.
        !careful
            || self.text.len() != self.earlier.len()
            || debug_text::sorted(&self.text) != debug_text::sorted(&self.earlier)
    }

    pub(super) fn clear(&mut self) {
        self.is_current = false;
        self.snapshot = None;
    }
}
