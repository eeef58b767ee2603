//! What a passing law says of its labels.

use super::text::tame;
use crate::host::labels::{CaseCount, LabelCounts, MOST_LABELS};

impl LabelCounts {
    /// A line for each label, for a pass that has counted its fresh cases.
    pub(crate) fn of_fresh_cases(&self) -> Vec<String> {
        self.lines(|count| match (share(count.fresh, self.cases.fresh), count.follow_ups) {
            (share, 0) => share,
            (share, 1) => format!("{share}, and 1 follow-up"),
            (share, follow_ups) => format!("{share}, and {follow_ups} follow-ups"),
        })
    }

    /// A line for each label, for a pass that has counted its follow-ups among its cases.
    pub(crate) fn of_all_cases(&self) -> Vec<String> {
        let all = |count: CaseCount| count.fresh + count.follow_ups;
        self.lines(|count| share(all(count), all(self.cases)))
    }

    fn lines(&self, figures: impl Fn(CaseCount) -> String) -> Vec<String> {
        let line = |(name, count): &(Option<String>, CaseCount)| match name {
            Some(name) => format!("\"{}\" in {}", tame(name, usize::MAX), figures(*count)),
            None => format!("labels beyond these {MOST_LABELS} in {}", figures(*count)),
        };
        self.labels.iter().map(line).collect()
    }
}

/// Only none is 0%, and only all is 100%.
fn share(part: u64, whole: u64) -> String {
    let percent = match part * 100 / whole.max(1) {
        0 if part > 0 => "<1".to_owned(),
        percent => percent.to_string(),
    };
    format!("{part} of {whole} cases ({percent}%)")
}
