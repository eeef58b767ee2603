//! Where a law's words go: to the test harness, or to the process that has started this one for the law.

use super::process::{self, Message};
use super::{Success, environment};
use crate::host::labels::LabelCounts;
use crate::report::Report;
use crate::run::Runner;
use std::collections::BTreeSet;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

/// The functions of a type that no case could call: the type's name, and a sentence for each.
pub(super) struct LeftOut(String, Vec<String>);

impl LeftOut {
    pub(super) const NOTHING: Self = Self(String::new(), Vec::new());

    pub(super) fn sentences(&self) -> impl Iterator<Item = String> {
        let name = self.0.rsplit(' ').next().unwrap_or_default();
        self.1.iter().map(move |sentence| format!("in the laws of `{name}`, {sentence}"))
    }

    pub(super) fn by(runner: &Runner) -> Self {
        Self(format!("{:?} {}", runner.plan().id, runner.plan().name), runner.tally.left_out())
    }
}

/// Every law of a type would say the same, so only the first does. The first of the `lines` names the type.
pub(super) fn warn_of_left_out(lines: &str) {
    static SAID: Mutex<BTreeSet<(String, String)>> = Mutex::new(BTreeSet::new());
    let Some((owner, sentences)) = lines.split_once('\n') else { return };
    if process::tell_parent(Message::LeftOut, lines) {
        return;
    }
    let mut said = SAID.lock().unwrap_or_else(PoisonError::into_inner);
    let news = Vec::from_iter(sentences.lines().filter(|&it| said.insert((owner.to_owned(), it.to_owned()))));
    let advice = "Make each callable, or mark it `#[autotest(skip)]`.";
    let (name, list) = (owner.rsplit(' ').next().unwrap_or(owner), news.join("\n  "));
    if !news.is_empty() {
        warn(&format!("the laws of `{name}` leave out some of its functions. {advice}\n  {list}"));
    }
}

/// The test harness hides what a passing test prints, but not this.
pub(super) fn aside(text: &str) {
    if !process::tell_parent(Message::Aside, text) {
        let _ = std::io::stderr().write_all(text.as_bytes());
    }
}

pub(super) fn warn(warning: &str) {
    aside(&format!("warning: {warning}\n"));
}

fn show_labels(law: &str, counts: &LabelCounts) {
    if !counts.labels.is_empty() {
        aside(&format!("{law} reached:\n  {}\n", counts.of_fresh_cases().join("\n  ")));
    }
}

/// Prints each outcome, and fails the test if any is a failure.
pub(crate) fn conclude(outcomes: impl IntoIterator<Item = Result<Success, Report>>) {
    let (colour, mut failures, mut is_dying) =
        (environment::Terminals::of_the_tests().stdout_has_colour, String::new(), false);
    for outcome in outcomes {
        super::outcome::write(&outcome);
        match outcome {
            Ok(Success { summary, warnings, expected, labels, left_out: LeftOut(owner, sentences), .. }) => {
                println!("\n{}{summary}", expected.map(|report| report.render(colour) + "\n").unwrap_or_default());
                labels.iter().for_each(|(law, counts)| show_labels(law, counts));
                warnings.iter().for_each(|warning| warn(warning));
                warn_of_left_out(&[vec![owner], sentences].concat().join("\n"));
            }
            Err(report) => {
                println!("\n{}", report.render(colour));
                failures += &report.render(false);
                is_dying |= report.is_of_a_death;
            }
        }
    }
    end(failures, is_dying);
}

/// Ends the test, which has passed if there are no `failures`.
pub(super) fn end(failures: String, is_dying: bool) {
    if process::tell_parent(if is_dying { Message::Death } else { Message::Verdict }, &failures) {
        std::process::exit(0);
    }
    if !failures.is_empty() {
        // Unlike `panic!`, this adds no message and no backtrace, and `should_panic` can still match the text.
        std::panic::resume_unwind(Box::new(failures));
    }
}
