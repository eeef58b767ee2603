//! The values in a report's rows.

use crate::debug_text::{self, Writer};
use std::time::Duration;

/// A state whose text is longer than this is shown as a diff.
pub(super) const LARGE: usize = 300;

#[derive(Debug, Clone, Default)]
pub(crate) struct Text {
    pub line: String,
    pub(super) form: Form,
}

#[derive(Debug, Clone, Default)]
pub(super) enum Form {
    #[default]
    Line,
    /// It is large, and this is its text with a field to a line.
    Large(String),
    /// Lines of our own, to stand below their label.
    Block(Vec<String>),
    /// The calls of the case from this number on, with the first two swapped.
    Swap(usize),
}

impl Text {
    pub(crate) fn of(value: Writer<'_>) -> Self {
        let line = debug_text::safely(value, false);
        let form = if line.len() > LARGE { Form::Large(debug_text::safely(value, true)) } else { Form::Line };
        Self { line, form }
    }

    pub(crate) fn block(lines: Vec<String>) -> Self {
        Self { line: String::new(), form: Form::Block(lines) }
    }

    pub(crate) fn swapping(line: usize) -> Self {
        Self { line: String::new(), form: Form::Swap(line) }
    }
}

impl From<String> for Text {
    fn from(line: String) -> Self {
        Self { line, form: Form::Line }
    }
}

impl From<&str> for Text {
    fn from(line: &str) -> Self {
        line.to_owned().into()
    }
}

pub(crate) fn duration(duration: Duration) -> String {
    humantime::format_duration(duration).to_string()
}

/// The user's text on one line and without control characters, so that it cannot pass for a part of the report.
pub(super) fn tame(text: &str, most: usize) -> String {
    let mut tamed = String::new();
    for char in text.chars().take(most) {
        if char.is_control() || matches!(char, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            tamed.extend(char.escape_debug());
        } else {
            tamed.push(char);
        }
    }
    let tamed = tamed.replace("#[replay", "#\\[replay");
    match text.chars().count().saturating_sub(most) {
        0 => tamed,
        cut => format!("{tamed}… ({cut} more characters)"),
    }
}
