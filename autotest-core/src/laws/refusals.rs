//! Tells refusals from accepted calls, for a law that excuses refusals.

use crate::plan::{Answer, Failure, Verdict};
use crate::run::{Case, Step, StepResult};

/// Without `PartialEq`, only `Debug` says that a `None` changed nothing, and it may leave the change out. So it is not
/// believed of an operation whose `None` has come with a change earlier in the case, as that of a map's `insert` does.
#[derive(Default)]
pub(super) struct Refusals {
    changed_with_none: Vec<usize>,
}

impl Refusals {
    pub(super) fn forget(&mut self) {
        self.changed_with_none.clear();
    }

    /// Whether the latest call was refused. Ask it of every judged call.
    pub(super) fn excuses(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> bool {
        if !matches!(result.answer, Answer::None) || case.lens.can_compare() {
            return result.is_refused();
        }
        let is_known = self.changed_with_none.contains(&step.call.operation);
        if result.changed && !is_known {
            self.changed_with_none.push(step.call.operation);
        }
        !result.changed && !is_known
    }
}

/// The failure of a call that was not excused. Where it looked refused, this says why it was judged.
pub(super) fn unexcused(detail: String, looked_refused: bool) -> Verdict {
    let next = "This `None` counts as accepted, as an earlier one came with a change and `Debug` may hide another. If it \
                is a refusal, derive `PartialEq` or write `#[autotest(view = |s| …)]`.";
    Failure { advice: looked_refused.then_some(next), ..Failure::of_law(detail) }.raise()
}
