//! The events of a case with their times, for the report.

use super::monitor::Stamp;
use crate::host::debug_text::duration;
use std::time::Duration;

/// A longer timeline loses its middle.
const MOST_ROWS: usize = 40;

#[derive(Default)]
pub(super) struct Timeline {
    /// The line under `Calls made` that is running, or none while the run settles.
    pub line: Option<usize>,
    entries: Vec<(Stamp, String, Option<usize>)>,
}

impl Timeline {
    pub(super) fn add(&mut self, stamp: Stamp, event: String) {
        self.entries.push((stamp, event, self.line));
    }

    pub(super) fn event(&self, position: usize) -> &str {
        &self.entries[position].1
    }

    pub(super) fn lines(&self, culprit: Option<(usize, &str)>, deadline: Option<Duration>) -> Vec<String> {
        let mut rows = Vec::new();
        for (position, (stamp, event, line)) in self.entries.iter().enumerate() {
            let time =
                format!("{} {}", if stamp.earliest == stamp.latest { "at" } else { "by" }, duration(stamp.latest));
            let during = line.map_or_else(|| "while settling".to_owned(), |line| format!("during call {line}"));
            let remark = culprit.filter(|culprit| culprit.0 == position).map(|culprit| format!("  <- {}", culprit.1));
            rows.push((time, format!("{event}  ({during}){}", remark.unwrap_or_default())));
        }
        if let Some(deadline) = deadline {
            let at = self.entries.partition_point(|entry| entry.0.latest <= deadline);
            rows.insert(
                at,
                (format!("at {}", duration(deadline)), "the deadline passes  <- the law broke here".to_owned()),
            );
        }
        if let Some(cut) = rows.len().checked_sub(MOST_ROWS).filter(|&cut| cut > 1) {
            rows.splice(MOST_ROWS / 2..MOST_ROWS / 2 + cut, [(String::new(), format!("… {cut} more events …"))]);
        }
        let width = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
        rows.iter().map(|(time, what)| format!("{time:width$}  {what}")).collect()
    }
}
