//! A value read from the state before and after a step.

use crate::plan::{Lens, Verdict};
use crate::run::{Case, Snapshot, Step};
use std::any::Any;

pub(super) struct Reading {
    pub lens: Lens,
    /// They take turns, so that the value after one step can be the value before the next.
    snapshots: [Snapshot; 2],
    latest: usize,
}

impl Reading {
    pub(super) fn new(lens: &Lens) -> Self {
        Self { lens: lens.clone(), snapshots: Default::default(), latest: 0 }
    }

    pub(super) fn forget(&mut self) {
        self.snapshots = Default::default();
    }

    #[inline(always)]
    pub(super) fn before(&mut self, case: &Case, step: &Step) {
        let latest = &mut self.snapshots[self.latest];
        if latest.at() != step.since || step.arguments.is_some() {
            case.sameness(&self.lens, step.arguments()).retake(latest);
        }
    }

    /// Reads the value after the step, and gives the one before it and that.
    #[inline(always)]
    pub(super) fn after(&mut self, case: &Case, step: &Step) -> Verdict<(&dyn Any, &dyn Any)> {
        let sameness = case.sameness(&self.lens, step.arguments());
        if self.lens.traits.may_share {
            sameness.restore(&mut self.snapshots[self.latest])?;
        }
        self.latest ^= 1;
        sameness.retake(&mut self.snapshots[self.latest]);
        Ok((self.snapshots[self.latest ^ 1].value(), self.snapshots[self.latest].value()))
    }

    /// "… was 6 and became 5", of the latest step.
    pub(super) fn movement(&self) -> String {
        let old = self.lens.traits.show(self.snapshots[self.latest ^ 1].value());
        format!("{} was {old} and became {}", self.lens.words, self.latest())
    }

    pub(super) fn latest(&self) -> String {
        self.lens.traits.show(self.snapshots[self.latest].value())
    }
}
