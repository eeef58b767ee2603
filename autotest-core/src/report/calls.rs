//! The rows of a report that show its calls and its states.

use super::{Evidence, Report};
use crate::plan::{Exhibit, Failure};
use crate::run::{Line, Story};
use std::time::{Duration, UNIX_EPOCH};

/// The end of the year 9999, after which a date has no text.
const LAST_DATE: Duration = Duration::from_secs(253_402_300_799);

fn date(since_1970: Duration) -> String {
    let date = UNIX_EPOCH + since_1970.min(LAST_DATE);
    match since_1970.subsec_millis() {
        0 => humantime::format_rfc3339_seconds(date).to_string(),
        _ => humantime::format_rfc3339_millis(date).to_string(),
    }
}

impl Report {
    pub(super) fn calls(&mut self, evidence: &Evidence) {
        let lines = &evidence.story.lines;
        if !evidence.is_function {
            for (index, line) in lines.iter().enumerate() {
                self.page
                    .row(if index == 0 { "Calls made" } else { "" }, &format!("{}. {}", index + 1, line.with_result()));
                line.remarks(index + 1).iter().for_each(|remark| self.page.row("", &format!("     {remark}")));
            }
        }
        let last_group = evidence.story.schedules.last().filter(|group| group.first_line + group.calls > lines.len());
        let last = &lines[last_group.map_or(lines.len(), |group| group.first_line).saturating_sub(1)..];
        if !last.is_empty() {
            self.page.row("Operation", &Vec::from_iter(last.iter().map(Line::call)).join(" with "));
        }
        if evidence.is_function {
            lines.iter().flat_map(|line| line.remarks(1)).for_each(|remark| self.page.row("", &format!("  {remark}")));
        }
        match evidence.story.dates.map(|dates| dates.map(date)) {
            Some([start, end]) if start != end => self.page.row("Date", &format!("from {start} to {end}")),
            Some([start, _]) => self.page.row("Date", &start),
            None => {}
        }
        if !evidence.irrelevant.is_empty() {
            let place = |&(line, name): &(usize, &str)| {
                if evidence.is_function { format!("`{name}`") } else { format!("`{name}` in call {line}") }
            };
            let places = evidence.irrelevant.iter().map(place).collect::<Vec<_>>().join(", ");
            self.page.row("Any value of", &format!("{places} (every value tried fails too)"));
        }
    }

    pub(super) fn states(&mut self, failure: &Failure, evidence: &Evidence) {
        let Story { lines, schedules, before, after, unsettled, .. } = &evidence.story;
        let shows_states =
            failure.rows.iter().any(|(_, exhibit)| matches!(exhibit, Exhibit::Value(_) | Exhibit::Swap(_)));
        let settled =
            after.as_ref().filter(|&after| unsettled.as_ref().is_some_and(|unsettled| unsettled.line != after.line));
        let states = [
            ("Started from", before.as_ref()),
            ("Produced", unsettled.as_ref().or(after.as_ref())),
            ("Once settled", settled),
        ];
        let mut previous = None;
        for (label, text) in states.into_iter().take(if shows_states { 1 } else { 3 }) {
            if let Some(text) = text {
                self.page.text_row(label, text, previous.replace(text));
            }
        }
        schedules.iter().for_each(|schedule| self.page.schedule(schedule, lines));
        for (label, exhibit) in &failure.rows {
            match exhibit {
                Exhibit::Value(text) => self.page.text_row(label, text, previous.replace(text)),
                Exhibit::Block(lines) => self.page.block(label, lines),
                Exhibit::Waits(waits) => self.page.waits(label, waits),
                Exhibit::Swap(line) => {
                    let mut calls: Vec<String> = lines[line - 1..].iter().map(Line::call).collect();
                    calls.swap(0, 1);
                    self.page.row(label, &calls.join(", then "));
                }
            }
        }
    }
}
