//! A case in words.

use super::text::{Text, duration, tame};
use crate::source::Argument;
use std::time::Duration;

const LONGEST_VALUE: usize = 2000;

/// A start, a call or a wait.
#[derive(Debug, Clone)]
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

impl Line {
    pub(crate) fn call(&self) -> String {
        let arguments =
            self.arguments.iter().map(|argument| tame(&argument.text, LONGEST_VALUE)).collect::<Vec<_>>().join(", ");
        match (&self.name, self.wait) {
            (_, Some(wait)) => format!("wait {}", duration(wait)),
            (Some(name), None) => format!("{}({arguments})", tame(name, LONGEST_VALUE)),
            (None, None) => arguments,
        }
    }

    pub(super) fn with_result(&self) -> String {
        self.result.as_ref().map_or_else(|| self.call(), |result| format!("{} -> {}", self.call(), tame(result, 200)))
    }
}

impl Story {
    /// Waits in a row become one line.
    pub(crate) fn add(&mut self, line: Line, before: Option<Text>) {
        if let (Some(Line { wait: Some(total), .. }), Some(wait)) = (self.lines.last_mut(), line.wait) {
            *total += wait;
        } else {
            self.lines.push(line);
            self.before = before;
        }
    }

    pub(crate) fn answer(&mut self, result: Option<String>) {
        if let Some(line) = self.lines.last_mut() {
            line.result = result;
        }
    }
}
