//! What a failing law says.

mod advice;
mod calls;
mod effects;
mod labels;
mod page;
mod text;

use crate::host::debug_text::duration;
use crate::plan::{Exhibit, Failure, FailureKind, Phase, Vacancy};
use crate::run::{About, Story};
use page::Page;
use std::fmt;
use std::time::Duration;
use text::tame;

/// Why a law's test fails. Its `Display` is the text that `cargo test` shows.
#[derive(Clone)]
pub struct Report {
    page: Page,
    token: Option<String>,
    /// The law itself was broken, as `should_fail` expects.
    pub(crate) breaks_the_law: bool,
    /// The same search would give it again, even if it has no token.
    pub(crate) is_of_a_search: bool,
    pub(crate) is_of_a_panic: bool,
    /// The case is still under way on another thread, which may be ending the process.
    pub(crate) is_of_a_death: bool,
}

/// How the case in a report was come by.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Provenance {
    Shrunk {
        shrinks: u64,
        out_of_budget: bool,
    },
    Replayed,
    /// Only whole calls could be taken out.
    Trimmed,
    #[default]
    Unshrunk,
}

/// A case, ready to be reported.
#[derive(Default)]
pub(crate) struct Evidence {
    pub story: Story,
    pub token: Option<String>,
    pub origin: Provenance,
    pub is_function: bool,
    /// It has an extreme number, in a build without overflow checks.
    pub may_have_wrapped: bool,
    /// The arguments whose value does not matter, each with the number of its line.
    pub irrelevant: Vec<(usize, &'static str)>,
}

/// A way for a case to end that leaves nothing to shrink.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Death {
    TimedOut(Duration),
    /// Its world knows that nothing will wake it.
    Stuck,
    Killed {
        killer: Killer,
        is_on_another_thread: bool,
    },
}

/// What ended the process.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Killer {
    Abort,
    Exit,
    Fault,
}

impl Report {
    /// The replay token of the failing case, where there is a case.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    pub(crate) fn render(&self, colour: bool) -> String {
        self.page.render(colour)
    }

    fn begin(headline: &str, about: &About, label: &str, detail: &str) -> Self {
        let mut page = Page::headed(headline);
        page.quoted_row(
            label,
            &if detail.is_empty() { about.name.clone() } else { format!("{}: {detail}", about.name) },
        );
        page.row("Declared at", &format!("{}:{}", about.file, about.line));
        Self {
            page,
            token: None,
            breaks_the_law: false,
            is_of_a_search: false,
            is_of_a_panic: false,
            is_of_a_death: false,
        }
    }

    pub(crate) fn of_failure(about: &About, failure: &Failure, evidence: &Evidence) -> Self {
        let axis = about.axis;
        let (headline, detail, next) = match &failure.kind {
            FailureKind::Law => (format!("{} failed.", axis.name), failure.detail.clone(), failure.advice),
            FailureKind::Panic(panic, phase) => {
                let headline =
                    if about.is_property() && *phase == Phase::Call { "Property failed." } else { "A call panicked." };
                let next = advice::on_panic(panic, *phase, evidence.is_function);
                let next = failure.advice.filter(|_| !panic.wants_tokio()).unwrap_or(next);
                (
                    headline.to_owned(),
                    format!("{} panicked", phase.culprit()),
                    Some(next).filter(|_| headline != "Property failed." || panic.wants_tokio()),
                )
            }
            FailureKind::NeverFinishes => (
                "A call timed out.".to_owned(),
                failure.detail.clone(),
                failure.advice.or(Some(advice::rule_out(evidence.is_function))),
            ),
            FailureKind::Deadlock => ("Calls deadlocked.".to_owned(), failure.detail.clone(), failure.advice),
        };
        let mut report = Self::begin(&headline, about, "Rule broken", &detail);
        report.breaks_the_law = match failure.kind {
            FailureKind::Panic(_, phase) => {
                about.forbids_panics() && matches!(phase, Phase::Call | Phase::Task | Phase::Thread)
            }
            _ => matches!(failure.kind, FailureKind::Law | FailureKind::Deadlock),
        };
        report.is_of_a_panic = matches!(failure.kind, FailureKind::Panic(..));
        report.calls(evidence);
        report.states(failure, evidence);
        if let FailureKind::Panic(panic, _) = &failure.kind {
            report.page.quoted_row("Panic", &panic.message);
            panic.location.iter().for_each(|location| report.page.quoted_row("Panicked at", location));
            if !panic.backtrace.is_empty() {
                report.page.block("Backtrace", &panic.backtrace);
            }
        }
        report.page.line("");
        if report.breaks_the_law {
            report.page.row("Law", axis.law);
            report.page.row("Consequence", axis.consequence);
        }
        next.iter().for_each(|next| report.page.row("Next", next));
        if report.breaks_the_law && evidence.may_have_wrapped {
            report.page.row(if next.is_some() { "" } else { "Next" }, advice::WRAPPED);
        }
        report.end(evidence)
    }

    fn end(mut self, evidence: &Evidence) -> Self {
        let plural = |count| if count == 1 { "1 shrink".to_owned() } else { format!("{count} shrinks") };
        let origin = match evidence.origin {
            Provenance::Shrunk { shrinks, out_of_budget: false } => {
                format!("Smallest case found, after {}.", plural(shrinks))
            }
            Provenance::Shrunk { shrinks, .. } => {
                format!("Shrinking ran out of time after {}, so a smaller case may exist.", plural(shrinks))
            }
            Provenance::Replayed => "This case comes from a replay token.".to_owned(),
            Provenance::Trimmed => "Its locks outlive a case, so its arguments were not shrunk.".to_owned(),
            Provenance::Unshrunk => "This case could not be shrunk.".to_owned(),
        };
        self.page.line("");
        match &evidence.token {
            Some(token) => {
                self.page.line(&format!("{origin} To run it again, paste this below the law:"));
                self.page.strong_line(&format!("    #[replay = \"{token}\"]"));
            }
            None => self
                .page
                .line(&format!("{origin} It has no token, as it is too large or could not be gone through again.")),
        }
        Self { token: evidence.token.clone(), is_of_a_search: true, ..self }
    }

    /// A failure that did not happen again. `instead` is what did.
    pub(crate) fn of_flake(about: &About, failure: &Failure, instead: &str, evidence: &Evidence) -> Self {
        let mut report = Self::begin(
            "Not deterministic.",
            about,
            "Rule broken",
            "a case failed once, and the same calls did not fail again",
        );
        report.calls(evidence);
        let seen = match &failure.kind {
            FailureKind::Panic(panic, phase) => format!("{} panicked: {}", phase.culprit(), panic.message),
            _ => failure.detail.clone(),
        };
        report.page.quoted_row("First run", &format!("at the last call above, {seen}"));
        for (label, exhibit) in &failure.rows {
            if let Exhibit::Value(text) = exhibit
                && !text.line.is_empty()
            {
                report.page.text_row(label, text, None);
            }
        }
        report.page.quoted_row("Next run", instead);
        report.page.line("");
        report.page.row("Next", "The failure was real. Look for a global, a reply from outside, a clock, a random number, a thread or the order of a hash table.");
        report.end(evidence)
    }

    pub(crate) fn of_death(about: &About, death: Death, evidence: &Evidence) -> Self {
        let culprit = match death {
            Death::Killed { is_on_another_thread: true, .. } => "during or after these calls, another thread",
            _ => "the last call, or a law, a generator, a `Debug` or a `Drop` that ran after it,",
        };
        let (headline, deed) = match death {
            Death::TimedOut(limit) => ("A call timed out.", format!("was still running after {}", duration(limit))),
            Death::Stuck => ("Calls deadlocked.", "waits for something that no thread will ever provide".to_owned()),
            Death::Killed { killer, .. } => ("A call panicked.", killer.deed().to_owned()),
        };
        let detail = format!("{culprit} {deed}");
        let mut report = Self::begin(headline, about, "Rule broken", &detail);
        report.is_of_a_death = true;
        report.calls(evidence);
        evidence.story.before.iter().for_each(|before| report.page.text_row("Started from", before, None));
        report.page.line("");
        let is_stuck = matches!(death, Death::Stuck);
        report.page.row("Next", if is_stuck { advice::STUCK } else { advice::rule_out(evidence.is_function) });
        if matches!(death, Death::TimedOut(_)) {
            report.page.row("", "If it is only slow, raise `timeout`.");
        }
        report.end(evidence)
    }

    /// The law's own process has ended without a word.
    pub(crate) fn of_vanishing(about: &About, status: std::process::ExitStatus) -> Self {
        Self::begin(
            "A call panicked.",
            about,
            "Rule broken",
            &format!("its process ended before its verdict ({status})"),
        )
    }

    pub(crate) fn of_vacancy(about: &About, vacancy: &Vacancy, cases: u64) -> Self {
        let mut report =
            Self::begin("Vacancy failed.", about, "Rule", &format!("{cases} cases never put this law to the test"));
        report.page.strong_line("Not exercised because");
        report.page.quoted_row("", &vacancy.because);
        report.page.quoted_row("Next", &vacancy.next);
        Self { is_of_a_search: true, ..report }
    }

    pub(crate) fn of_stale(about: &About, token: &str, cause: &str) -> Self {
        let mut report = Self::begin("Replay is stale.", about, "Rule", "");
        report.page.row("Token", &tame(token, 80));
        report.page.quoted_row("Because", cause);
        report.page.row(
            "Next",
            "If it was mistyped, copy it again. If the code has moved on, delete it: the search still runs.",
        );
        report
    }

    /// A declaration or a variable that cannot work.
    pub(crate) fn of_misuse(about: &About, problem: &str) -> Self {
        let mut report = Self::begin("This law cannot run.", about, "Rule", "");
        report.page.quoted_row("Because", problem);
        report
    }

    pub(crate) fn of_unexpected_pass(about: &About) -> Self {
        let mut report = Self::begin(
            "This law was expected to fail.",
            about,
            "Rule",
            "it is marked `should_fail`, and no case broke it",
        );
        report.page.row("Next", "If the bug is fixed, remove `should_fail`.");
        report
    }

    pub(crate) fn note(&mut self, line: &str) {
        self.page.line(line);
    }
}

impl Killer {
    fn deed(self) -> &'static str {
        match self {
            Self::Abort if cfg!(panic = "abort") => {
                "killed the process, as any panic does under `panic = \"abort\"`. Shrinking needs `panic = \"unwind\"`"
            }
            Self::Abort => "killed the process (a stack overflow or an abort)",
            Self::Exit => "ended the process with `exit`",
            Self::Fault => "killed the process (a segmentation fault, or another fault of the processor)",
        }
    }
}

impl Phase {
    fn culprit(self) -> &'static str {
        match self {
            Self::Arguments => "a generator, a precondition or the building of an argument",
            Self::Call => "the last call",
            Self::Law => "the law's own expression",
            Self::Experiment => "a call that the law repeated or reordered",
            Self::Watch => "`Debug`, `Clone`, `PartialEq` or `view`",
            Self::Drop => "dropping the state",
            Self::Task => "a spawned task",
            Self::Thread => "a thread that nobody joins",
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(false))
    }
}

/// The same as `Display`, so that `unwrap` shows something readable.
impl fmt::Debug for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\n{self}")
    }
}

impl std::error::Error for Report {}
