//! Notices an `==` that sees none of what the judged calls do, such as one that compares only ids.

use crate::host::debug_text;
use crate::plan::Lens;
use crate::run::{Case, Vacancy};

#[derive(Default)]
pub(super) struct Blindness {
    /// A call has changed the text of what the law compares, and left it equal.
    has_missed: bool,
    has_seen: bool,
}

impl Blindness {
    /// Looks at the latest step, until one has shown that `==` can tell.
    pub(super) fn check(&mut self, case: &mut Case, lens: &Lens) {
        if self.has_seen || !case.step.changed || !case.effort.watched || !case.try_to_rebuild_old() {
            return;
        }
        let (old, new, arguments) = (case.rebuilt_old(), case.state(), case.arguments());
        self.has_seen = !lens.same(old, new, arguments);
        self.has_missed |= !debug_text::is_same(&lens.text(old, arguments).line, &lens.text(new, arguments).line);
    }

    pub(super) fn gap(&self, lens: &Lens) -> Option<Vacancy> {
        (self.has_missed && !self.has_seen).then(|| Vacancy::new(
            format!("the calls that it judges changed {}, and `==` never saw a difference", lens.words),
            "If `PartialEq` leaves fields out, compare them through `#[autotest(view = |s| …)]`, or give the law a part.",
        ))
    }
}
