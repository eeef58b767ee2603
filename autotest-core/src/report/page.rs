//! Lays out a report: a headline and labelled rows, with or without colour.

use super::text::tame;
use crate::host::debug_text::{LARGE, Text};
use anstyle::{AnsiColor, Style};
use similar::{Algorithm, ChangeTag};
use std::fmt::Write;
use std::time::{Duration, Instant};

const LABEL_WIDTH: usize = 14;
const LONGEST_ROW: usize = 4000;
const MOST_DIFF_LINES: usize = 40;
/// Diffing two texts that share little takes quadratic time. After this long, a coarser diff will do.
const DIFF_TIME: Duration = Duration::from_secs(1);
/// How many equal lines are shown on each side of a change.
const CONTEXT: usize = 2;

const PLAIN: Style = Style::new();
const BOLD: Style = PLAIN.bold();

/// Stretches of text, each with the terminal style that it has in colour.
#[derive(Debug, Clone, Default)]
pub(super) struct Page(Vec<(Style, String)>);

impl Page {
    pub(super) fn headed(headline: &str) -> Self {
        Self(vec![(AnsiColor::Red.on_default().bold(), headline.to_owned()), (PLAIN, "\n\n".to_owned())])
    }

    pub(super) fn line(&mut self, line: &str) {
        self.0.push((PLAIN, format!("{line}\n")));
    }

    pub(super) fn strong_line(&mut self, line: &str) {
        self.0.extend([(BOLD, line.to_owned()), (PLAIN, "\n".to_owned())]);
    }

    /// A row of text that is ours, or has been tamed.
    pub(super) fn row(&mut self, label: &str, value: &str) {
        self.0.push((if label.is_empty() { PLAIN } else { BOLD }, format!("{label:LABEL_WIDTH$}")));
        self.line(value);
    }

    /// A row of the user's text. Further lines are marked, so that none can pass for a numbered call.
    pub(super) fn quoted_row(&mut self, label: &str, value: &str) {
        let mut lines = value.lines();
        self.row(label, &tame(lines.next().unwrap_or_default(), LONGEST_ROW));
        lines.take(MOST_DIFF_LINES).for_each(|line| self.row("", &format!("| {}", tame(line, LONGEST_ROW))));
    }

    /// Lines of our own, below their label.
    pub(super) fn block(&mut self, label: &str, lines: &[String]) {
        self.strong_line(label);
        lines.iter().for_each(|line| self.line(&format!("    {}", tame(line, LARGE))));
    }

    /// A row with a state or a value. A large one is shown by how it differs from the `previous` one.
    pub(super) fn text_row(&mut self, label: &str, text: &Text, previous: Option<&Text>) {
        match (&text.pretty, previous.and_then(|previous| previous.pretty.as_ref())) {
            (Some(new), Some(old)) if old == new => self.row(label, "the same as above"),
            (Some(new), Some(old)) => {
                self.row(label, "the same as above, except:");
                self.diff(old, new);
            }
            (Some(_), None) => self.row(label, &tame(&text.line, LARGE)),
            (None, _) => self.quoted_row(label, &text.line),
        }
    }

    fn diff(&mut self, old: &str, new: &str) {
        let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
        let edits =
            similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + DIFF_TIME));
        let mut lines = Vec::new();
        for group in similar::group_diff_ops(edits, CONTEXT) {
            lines.extend((!lines.is_empty()).then_some((PLAIN, '…', "")));
            lines.extend(group.iter().flat_map(|edit| edit.iter_changes(&old, &new)).map(
                |change| match change.tag() {
                    ChangeTag::Equal => (PLAIN, '|', change.value()),
                    ChangeTag::Delete => (AnsiColor::Red.on_default(), '-', change.value()),
                    ChangeTag::Insert => (AnsiColor::Green.on_default(), '+', change.value()),
                },
            ));
        }
        for (style, mark, line) in lines.iter().take(MOST_DIFF_LINES) {
            self.0.push((*style, format!("{:LABEL_WIDTH$}{mark} {}", "", tame(line, LARGE))));
            self.line("");
        }
        if lines.len() > MOST_DIFF_LINES {
            self.row("", "… and more");
        }
    }

    pub(super) fn render(&self, colour: bool) -> String {
        let mut text = String::new();
        for (style, stretch) in &self.0 {
            let style = if colour { *style } else { PLAIN };
            let _ = write!(text, "{style}{stretch}{style:#}");
        }
        text
    }
}
