//! Notices an `==` that sees none of what the judged calls do, such as one that compares only ids.

use crate::plan::{Lens, Vacancy};
use crate::run::{Case, Step, StepResult};

#[derive(Default)]
pub(super) struct Blindness {
    /// A call has changed the text of what the law compares, and left it equal.
    has_missed: bool,
    has_seen: bool,
}

impl Blindness {
    /// Looks at the latest step, until one has shown that `==` can tell.
    pub(super) fn check(&mut self, case: &Case, step: &Step, result: &StepResult<'_>, lens: &Lens) {
        if self.has_seen || !result.changed || !case.is_watched() {
            return;
        }
        let Some(old) = case.past().rebuilt_before(step) else { return };
        let sameness = case.sameness(lens, step.arguments());
        self.has_seen = !sameness.are_equal(old.state(), case.state());
        self.has_missed |= !sameness.read_alike(old.state(), case.state());
    }

    pub(super) fn gap(&self, lens: &Lens) -> Option<Vacancy> {
        (self.has_missed && !self.has_seen).then(|| Vacancy::new(
            format!("the calls that it judges changed {}, and `==` never saw a difference", lens.words),
            "If `PartialEq` leaves fields out, compare them through `#[autotest(view = |s| …)]`, or give the law a part.",
        ))
    }
}
