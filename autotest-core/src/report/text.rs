//! Users' text, and the calls of a case, as they stand in a report.

use crate::host::debug_text::duration;
use crate::run::Line;
use crate::world::files;

const LONGEST_VALUE: usize = 2000;

impl Line {
    pub(super) fn call(&self) -> String {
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

/// The user's text on one line and without control characters, so that it cannot pass for a part of the report.
pub(super) fn tame(text: &str, most: usize) -> String {
    let text = &*files::masked(text);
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
