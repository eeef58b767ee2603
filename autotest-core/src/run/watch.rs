//! Looks at the state around a call, to see whether it changed. The search learns from the same text.

use super::{Case, Step};
use crate::host::debug_text;
use crate::plan::Verdict;
use std::any::Any;

/// A search stops watching a case that has cost this much text, so that a growing state does not slow every call.
const BYTES_PER_CASE: usize = 256 << 10;
/// The first few calls of a case are watched whatever they cost.
const FIRST_CALLS: usize = 4;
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
    /// What the lens saw before the step, where `==` is to be asked.
    seen: Option<Box<dyn Any>>,
    care: Care,
    bytes_in_case: usize,
}

impl Watch {
    pub(super) fn read(&mut self, case: &Case) {
        if !self.is_current {
            self.text = debug_text::written(&|out| case.lens.write(case.state(), &(), out));
            self.is_current = true;
            self.bytes_in_case += self.text.len();
        }
    }

    pub(super) fn is_affordable(&self, position: usize) -> bool {
        self.bytes_in_case <= BYTES_PER_CASE || position < FIRST_CALLS
    }

    pub(super) fn before(&mut self, case: &mut Case, step: &Step, care: Care) {
        self.read(case);
        let has_budget = case.knowledge.cross_checks < CROSS_CHECKS || !case.source.is_searching();
        let may_share = case.lens.traits.may_share && !case.knowledge.snapshots.is_distrusted();
        let cross_checks = care.cross_checks && has_budget && may_share;
        if (care.compares || cross_checks) && case.lens.can_compare() {
            self.seen = case.lens.snapshot(case.state(), &());
        }
        case.knowledge.cross_checks += usize::from(cross_checks);
        // A rebuilt state that differs even now proves nothing.
        self.care = Care { cross_checks: cross_checks && self.matches_rebuilt(case, step), ..care };
    }

    fn matches_rebuilt(&self, case: &Case, step: &Step) -> bool {
        let Some(seen) = &self.seen else { return false };
        case.past().rebuilt_before(step).is_some_and(|before| case.lens.matches(&**seen, before.state(), &()))
    }

    /// Whether the state has changed since [`Self::before`].
    pub(super) fn after(&mut self, case: &Case, step: &Step) -> Verdict<bool> {
        let earlier = std::mem::take(&mut self.text);
        self.is_current = false;
        self.read(case);
        if self.care.cross_checks && !self.matches_rebuilt(case, step) {
            return case
                .knowledge
                .clones
                .distrust::<()>()
                .or_else(|_| case.knowledge.snapshots.distrust())
                .map(|()| true);
        }
        // A hash table that was merely rebuilt shows the same entries in another order.
        let reads_alike =
            if self.care.compares { debug_text::is_same(&self.text, &earlier) } else { self.text == earlier };
        let is_comparable = |seen: &Box<dyn Any>| reads_alike && case.lens.traits.are_equal(&**seen, &**seen);
        Ok(match self.seen.take().filter(is_comparable) {
            None => !reads_alike,
            Some(_) if case.knowledge.snapshots.is_distrusted() => case
                .past()
                .rebuilt_before(step)
                .is_some_and(|before| !case.lens.same(before.state(), case.state(), &())),
            Some(seen) => !case.lens.matches(&*seen, case.state(), &()),
        })
    }

    pub(super) fn clear(&mut self) {
        *self = Self::default();
    }
}
