//! Looks at the state around a call: to see whether it changed, and to learn values and novelty from it.

use super::{Case, Verdict};
use crate::host::debug_text;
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
    snapshot: Option<Box<dyn Any>>,
    care: Care,
    bytes_in_case: usize,
    cross_checks: usize,
}

impl Watch {
    pub(super) fn read(&mut self, case: &Case) {
        if !self.is_current {
            self.text = debug_text::written(&|out| case.lens.write(case.state(), &(), out));
            self.is_current = true;
            self.bytes_in_case += self.text.len();
        }
    }

    /// The first few calls of a case are always affordable.
    pub(super) fn is_affordable(&self, calls: usize) -> bool {
        self.bytes_in_case <= BYTES_PER_CASE || calls < 4
    }

    pub(super) fn before(&mut self, case: &mut Case, care: Care) {
        self.read(case);
        let has_budget = self.cross_checks < CROSS_CHECKS || case.effort.sampling.is_none();
        let cross_checks = care.cross_checks && has_budget && case.lens.traits.may_share && !case.snapshots_share();
        if (care.compares || cross_checks) && case.lens.can_compare() {
            self.snapshot = case.lens.snapshot(case.state(), &());
        }
        self.cross_checks += usize::from(cross_checks);
        // A rebuilt state that differs even now proves nothing.
        self.care = Care {
            cross_checks: cross_checks
                && self.snapshot.is_some()
                && case.try_to_rebuild_old()
                && self.matches_rebuilt(case),
            ..care
        };
    }

    fn matches_rebuilt(&self, case: &Case) -> bool {
        self.snapshot.as_deref().is_some_and(|snapshot| case.lens.matches(snapshot, case.rebuilt_old(), &()))
    }

    /// Whether the state has changed since [`Self::before`].
    pub(super) fn after(&mut self, case: &mut Case) -> Verdict<bool> {
        let earlier = std::mem::take(&mut self.text);
        self.is_current = false;
        self.read(case);
        // A hash table that was merely rebuilt shows the same entries in another order.
        let text_changed =
            if self.care.compares { !debug_text::is_same(&self.text, &earlier) } else { self.text != earlier };
        if self.care.cross_checks && !self.matches_rebuilt(case) {
            let _ = case.distrust_clones::<()>();
            return case.audits.snapshots.distrust();
        }
        let Some(old) = self.snapshot.take().filter(|old| !text_changed && case.lens.traits.are_equal(&**old, &**old))
        else {
            return Ok(text_changed);
        };
        Ok(if case.snapshots_share() {
            case.try_to_rebuild_old() && !case.lens.same(case.rebuilt_old(), case.state(), &())
        } else {
            !case.lens.matches(&*old, case.state(), &())
        })
    }

    pub(super) fn clear(&mut self) {
        (self.is_current, self.bytes_in_case) = (false, 0);
        self.snapshot = None;
    }
}
