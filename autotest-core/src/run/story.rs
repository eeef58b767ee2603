//! What happened in a case, for a report to put into words.

use crate::draw::Argument;
use crate::host::debug_text::Text;
use std::time::Duration;

/// A start, a call or a wait.
#[derive(Debug, Clone, Default)]
pub(crate) struct Line {
    /// A generated start has none: it is its one argument.
    pub name: Option<String>,
    pub arguments: Vec<Argument>,
    pub wait: Option<Duration>,
    pub result: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Story {
    pub lines: Vec<Line>,
    /// The state before the last line, and at the end.
    pub before: Option<Text>,
    pub after: Option<Text>,
    /// The state after the last line, where time then passed for events to settle.
    pub unsettled: Option<Text>,
}

impl Story {
    /// Waits in a row become one line.
    pub(super) fn add(&mut self, line: Line, before: Option<Text>) {
        if let (Some(Line { wait: Some(total), .. }), Some(wait)) = (self.lines.last_mut(), line.wait) {
            *total += wait;
        } else {
            self.lines.push(line);
            self.before = before;
        }
    }

    pub(super) fn answer(&mut self, result: Option<String>) {
        if let Some(line) = self.lines.last_mut() {
            line.result = result;
        }
    }
}
