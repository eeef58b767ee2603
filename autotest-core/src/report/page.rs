//! Lays out a report: a headline and labelled rows, with or without colour.

use super::text::{Form, LARGE, Text, tame};
use similar::{Algorithm, DiffTag};
use std::fmt::Write;
use std::time::{Duration, Instant};

const LABEL_WIDTH: usize = 14;
const LONGEST_ROW: usize = 4000;
const MOST_DIFF_LINES: usize = 40;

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
        let edits = similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            &old,
            &new,
            Some(Instant::now() + Duration::from_secs(1)),
        );
        let mut lines = Vec::new();
        for group in similar::group_diff_ops(edits, 2) {
            lines.push((None, '…', ""));
            for (tag, before, after) in group.iter().map(similar::DiffOp::as_tag_tuple) {
                if tag == DiffTag::Equal {
                    lines.extend(old[before].iter().map(|line| (None, '|', *line)));
                } else {
                    lines.extend(old[before].iter().map(|line| (Some(RED), '-', *line)));
                    lines.extend(new[after].iter().map(|line| (Some(GREEN), '+', *line)));
                }
            }
        }
        for (style, mark, line) in lines.iter().skip(1).take(MOST_DIFF_LINES) {
            self.0.extend([
                (*style, format!("{:LABEL_WIDTH$}{mark} {}", "", tame(line, LARGE))),
                (None, "\n".to_owned()),
            ]);
        }
        if let Some(cut @ 1..) = lines.len().checked_sub(MOST_DIFF_LINES + 1) {
            self.row("", &format!("… {cut} more lines"));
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
