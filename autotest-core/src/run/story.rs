//! What happened in a case, for a report to put into words.

use super::Moment;
use crate::draw::Argument;
use crate::draw::effects::Met;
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
    /// What happened during it, and the method that brought the value back if it crashed.
    pub met: Vec<Met>,
    pub restart: Option<String>,
}

/// Who ran when, in one group.
#[derive(Debug, Clone)]
pub(crate) struct Schedule {
    pub first_line: usize,
    pub calls: usize,
    pub trace: Vec<(usize, Moment)>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Story {
    pub lines: Vec<Line>,
    pub schedules: Vec<Schedule>,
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

    pub(super) fn answer(&mut self, line: Option<usize>, result: Option<String>) {
        if let Some(line) = line {
            self.lines[line - 1].result = result;
        }
    }
}
