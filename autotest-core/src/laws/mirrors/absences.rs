//! A bare `Result<(), E>` beside an `Option` of a value.
//!
//! The `None` may be a refusal, as that of `remove` often is, or only say that there was no old value, as that of
//! `insert` does. Either may be right, but one method must keep to one.

use super::{Comparison, Sides};

/// For each method that has met a `None` in this case, whether it took that for a refusal.
pub(super) type Absences = Vec<(&'static str, bool)>;

impl Comparison<'_> {
    pub(crate) fn bare_beside_option(&mut self, is_ok: bool, is_some: bool) {
        if is_some {
            return self.compared(is_ok);
        }
        self.refuses_at_none = Some(!is_ok);
        if is_ok {
            self.unjudged();
        }
    }

    pub(super) fn judge_absence(&mut self, sides: &mut Sides) {
        let Some(refuses) = self.refuses_at_none else { return };
        let name = self.terms.function.name;
        match sides.absences.iter().find(|earlier| earlier.0 == name) {
            Some(earlier) if earlier.1 != refuses => self.differs("gave `Ok` for one `None`, and `Err` for another"),
            Some(_) => {}
            None => sides.absences.push((name, refuses)),
        }
    }
}
