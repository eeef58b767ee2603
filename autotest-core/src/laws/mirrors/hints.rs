//! Each `size_hint` of an iterator must be true of what follows it.

use super::Comparison;
use crate::host::debug_text::Text;

/// What the hints so far say of the number of all the items, each bound with its hint and the items before that.
pub(super) struct Hints {
    least: (usize, (usize, Option<usize>), usize),
    most: (usize, (usize, Option<usize>), usize),
}

impl Hints {
    pub(super) const NONE: Self = Self { least: (0, (0, None), 0), most: (usize::MAX, (0, None), 0) };

    pub(super) fn add(&mut self, hint: (usize, Option<usize>), passed: usize) {
        if passed.saturating_add(hint.0) > self.least.0 {
            self.least = (passed.saturating_add(hint.0), hint, passed);
        }
        if let Some(most) = hint.1.map(|most| passed.saturating_add(most)).filter(|&most| most < self.most.0) {
            self.most = (most, hint, passed);
        }
    }

    pub(super) fn judge(&self, passed: usize, has_ended: bool, comparison: &mut Comparison<'_>) {
        let (_, hint, before) = match () {
            () if comparison.is_over() => return,
            () if passed > self.most.0 => self.most,
            () if has_ended && passed < self.least.0 => self.least,
            () => return,
        };
        comparison.differs("gave an iterator whose `size_hint` was not true of what followed");
        if let Some(transcript) = &mut comparison.transcript {
            let (items, at_least) =
                (if before == 1 { "item" } else { "items" }, if has_ended { "" } else { "at least " });
            let text =
                format!("size_hint() was {hint:?} after {before} {items}, and {at_least}{} followed", passed - before);
            transcript.results = [text.into(), Text::default()];
        }
    }
}
