//! Lays out a report: a headline and labelled rows, with or without colour.

use super::text::{Form, LARGE, Text, tame};
use std::fmt::Write;

const LABEL_WIDTH: usize = 14;
const LONGEST_ROW: usize = 4000;
const MOST_DIFF_LINES: usize = 40;
const DIFF_WINDOW: usize = 400;
/// How many equal lines are shown on each side of a change.
const CONTEXT: usize = 2;

const BOLD: &str = "1";
const RED: &str = "31";
const GREEN: &str = "32";
const BOLD_RED: &str = "1;31";

/// Stretches of text, each with the terminal style that it has in colour.
#[derive(Debug, Clone, Default)]
pub(super) struct Page(Vec<(Option<&'static str>, String)>);

impl Page {
    pub(super) fn headed(headline: &str) -> Self {
        Self(vec![(Some(BOLD_RED), headline.to_owned()), (None, "\n\n".to_owned())])
    }

    pub(super) fn line(&mut self, line: &str) {
        self.0.push((None, format!("{line}\n")));
    }

    pub(super) fn strong_line(&mut self, line: &str) {
        self.0.extend([(Some(BOLD), line.to_owned()), (None, "\n".to_owned())]);
    }

    /// A row of text that is ours, or has been tamed.
    pub(super) fn row(&mut self, label: &str, value: &str) {
        self.0.push(((!label.is_empty()).then_some(BOLD), format!("{label:LABEL_WIDTH$}")));
        self.line(value);
    }

    /// A row of the user's text. Further lines are marked, so that none can pass for a numbered call.
    pub(super) fn quoted_row(&mut self, label: &str, value: &str) {
        let mut lines = value.lines();
        self.row(label, &tame(lines.next().unwrap_or_default(), LONGEST_ROW));
        lines.take(MOST_DIFF_LINES).for_each(|line| self.row("", &format!("| {}", tame(line, LONGEST_ROW))));
    }

    /// A row with a state or a law's evidence. A large state is shown by how it differs from the `previous` one.
    pub(super) fn text_row(&mut self, label: &str, text: &Text, previous: Option<&Text>) {
        match (&text.form, previous.map(|previous| &previous.form)) {
            (Form::Block(lines), _) => {
                self.strong_line(label);
                lines.iter().for_each(|line| self.line(&format!("    {}", tame(line, LARGE))));
            }
            (Form::Large(new), Some(Form::Large(old))) if old == new => self.row(label, "the same as above"),
            (Form::Large(new), Some(Form::Large(old))) => {
                self.row(label, "the same as above, except:");
                self.diff(old, new);
            }
            (Form::Large(_), _) => self.row(label, &tame(&text.line, LARGE)),
            _ => self.quoted_row(label, &text.line),
        }
    }

    fn diff(&mut self, old: &str, new: &str) {
        let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
        let (mut old, mut new, mut lines) = (&old[..], &new[..], Vec::new());
        while lines.len() <= MOST_DIFF_LINES {
            let equal = old.iter().zip(new).take_while(|(old, new)| old == new).count();
            let is_last = equal == old.len() && equal == new.len();
            for (at, line) in old[..equal].iter().enumerate() {
                let follows_change = at < CONTEXT && !lines.is_empty();
                if follows_change || (at + CONTEXT >= equal && !is_last) {
                    lines.push((None, '|', *line));
                } else if at == CONTEXT && !lines.is_empty() && !is_last {
                    lines.push((None, '…', ""));
                }
            }
            if is_last {
                break;
            }
            (old, new) = (&old[equal..], &new[equal..]);
            // Diffing takes quadratic time, so each change is looked for among the next lines only.
            for change in diff::slice(&old[..old.len().min(DIFF_WINDOW)], &new[..new.len().min(DIFF_WINDOW)]) {
                match change {
                    diff::Result::Left(line) => {
                        lines.push((Some(RED), '-', *line));
                        old = &old[1..];
                    }
                    diff::Result::Right(line) => {
                        lines.push((Some(GREEN), '+', *line));
                        new = &new[1..];
                    }
                    diff::Result::Both(..) => break,
                }
            }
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
            let _ = match style.filter(|_| colour) {
                Some(style) => write!(text, "\x1b[{style}m{stretch}\x1b[0m"),
                None => write!(text, "{stretch}"),
            };
        }
        text
    }
}
