//! Looks at the state around a call: to see whether it changed, and to learn values and novelty from it.

use super::Case;
use crate::debug_text;
use crate::trial::{Stop, Verdict};
use std::any::Any;

/// A search stops watching a case that has cost this much text, so that a growing state does not slow every call.
const BYTES_PER_CASE: usize = 256 << 10;
/// How many snapshots a search checks against a rebuilt state.
const CROSS_CHECKS: usize = 1500;

/// How hard to look.
#[derive(Clone, Copy, Default)]
pub(super) struct Care {
    /// Ask `PartialEq` too, as a `Debug` may leave fields out.
    pub compares: bool,
    /// Make sure that snapshots share nothing with the state, even if `Debug` would not show it.
    pub cross_checks: bool,
}

#[derive(Default)]
pub(super) struct Watch {
    /// The text of the present state, if `is_current`.
    pub text: String,
    pub is_current: bool,
    /// The text before the latest call.
    earlier: String,
    snapshot: Option<Box<dyn Any>>,
    care: Care,
    bytes_in_case: usize,
    cross_checks: usize,
    /// Making the same calls again gives other states, so a rebuilt one proves nothing.
    is_unrepeatable: bool,
}

impl Watch {
    pub(super) fn read<S>(&mut self, case: &Case<S>) {
        if !self.is_current {
            debug_text::rewrite(&mut self.text, &|out| case.lens.write(case.state(), &(), out));
            self.is_current = true;
            self.bytes_in_case += self.text.len();
        }
    }

    /// The first few calls of a case are always affordable.
    pub(super) fn is_affordable(&self, calls: usize) -> bool {
        self.bytes_in_case <= BYTES_PER_CASE || calls < 4
    }

    pub(super) fn before<S>(&mut self, case: &Case<S>, care: Care) {
        self.read(case);
        let has_budget = self.cross_checks < CROSS_CHECKS || case.sampling.is_none();
        let cross_checks = care.cross_checks && has_budget && !self.is_unrepeatable && case.lens.may_share();
        self.care = Care { cross_checks, ..care };
        if (care.compares || cross_checks) && case.lens.can_compare() {
            self.snapshot = case.lens.snapshot(case.state(), &());
        }
    }

    /// Whether the state has changed since [`Self::before`].
    pub(super) fn after<S>(&mut self, case: &mut Case<S>) -> Verdict<bool> {
        std::mem::swap(&mut self.text, &mut self.earlier);
        self.is_current = false;
        self.read(case);
        // A hash table that was merely rebuilt shows the same entries in another order.
        let text_changed = if self.care.compares {
            !debug_text::is_same(&self.text, &self.earlier)
        } else {
            self.text != self.earlier
        };
        let Some(old) = self.snapshot.take().filter(|old| case.lens.equals_itself(&**old)) else {
            return Ok(text_changed);
        };
        if case.snapshots.shares() {
            return Ok(text_changed
                || (case.recall_rebuilt().is_ok() && !case.lens.same(case.rebuilt_old(), case.state(), &())));
        }
        if self.care.cross_checks {
            self.cross_check(case, &*old)?;
        }
        Ok(text_changed || !case.lens.matches(&*old, case.state(), &()))
    }

    fn cross_check<S>(&mut self, case: &mut Case<S>, old: &dyn Any) -> Verdict {
        self.cross_checks += 1;
        if case.recall_rebuilt().is_ok() && case.lens.matches(old, case.rebuilt_old(), &()) {
            return Ok(());
        }
        self.is_unrepeatable =
            !case.rebuilt(case.history.len()).is_ok_and(|again| case.lens.same(again.state(), case.state(), &()));
        if self.is_unrepeatable {
            return Ok(());
        }
        case.snapshots.distrust();
        case.clones.distrust();
        Err(Box::new(Stop::Again))
    }

    pub(super) fn clear(&mut self) {
        (self.is_current, self.bytes_in_case) = (false, 0);
        self.snapshot = None;
    }
}
