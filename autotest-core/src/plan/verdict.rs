//! How a case ends, and why a law may have been shown nothing.

use crate::host::debug_text::Text;
use crate::host::panics::{Caught, Panic};
use crate::host::{Interruption, Site, Skip};

/// Whose code is running, and so whom a panic is put down to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    Arguments,
    Call,
    Law,
    /// A law is repeating or reordering calls.
    Experiment,
    /// `Debug`, `Clone`, `PartialEq` or `view`, outside any verdict.
    Watch,
    Drop,
    Task,
    /// A thread that the code started.
    Thread,
}

#[derive(Clone)]
pub(crate) struct Vacancy {
    pub because: String,
    pub next: String,
}

impl Vacancy {
    pub(crate) fn new(because: impl Into<String>, next: impl Into<String>) -> Self {
        Self { because: because.into(), next: next.into() }
    }
}

pub type Verdict<T = ()> = Result<T, Box<Stop>>;

/// Why a case ended before it had shown that the law holds.
#[derive(Debug)]
pub enum Stop {
    Failed(Failure),
    Discarded(Skip),
    /// The tape of a token no longer gives its case.
    Stale(String),
    /// The declaration cannot work.
    Misuse(String),
    /// The gate said no.
    Gated,
    /// A shortcut has proved unsound here, so the case must be run again without it.
    Again,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub(crate) kind: FailureKind,
    /// What was seen, in a few words.
    pub(crate) detail: String,
    /// The law's own evidence. Where there is none, the report shows the state that the last call produced.
    pub(crate) rows: Vec<(&'static str, Exhibit)>,
    /// What to do about it, where the law knows.
    pub(crate) advice: Option<&'static str>,
}

/// One piece of a law's evidence.
#[derive(Debug, Clone)]
pub(crate) enum Exhibit {
    Value(Text),
    /// Lines of our own, to stand below their label.
    Block(Vec<String>),
    /// The calls of the case from this number on, with the first two swapped.
    Swap(usize),
    /// The calls that wait, by their numbers, each with the last point that it passed.
    Waits(Vec<(usize, Option<Site>)>),
}

impl From<Text> for Exhibit {
    fn from(text: Text) -> Self {
        Self::Value(text)
    }
}

impl From<String> for Exhibit {
    fn from(line: String) -> Self {
        Self::Value(line.into())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum FailureKind {
    Law,
    Panic(Panic, Phase),
    NeverFinishes,
    /// Overlapping calls wait for each other.
    Deadlock,
}

impl Failure {
    pub(crate) fn new(kind: FailureKind, detail: String) -> Self {
        Self { kind, detail, rows: Vec::new(), advice: None }
    }

    pub(crate) fn of_law(detail: String) -> Self {
        Self::new(FailureKind::Law, detail)
    }

    pub(crate) fn of_panic(panic: Panic, phase: Phase) -> Self {
        let detail = panic.message.clone();
        Self::new(FailureKind::Panic(panic, phase), detail)
    }

    pub(crate) fn row(mut self, label: &'static str, exhibit: impl Into<Exhibit>) -> Self {
        self.rows.push((label, exhibit.into()));
        self
    }

    pub(crate) fn raise<T>(self) -> Verdict<T> {
        Stop::Failed(self).raise()
    }

    pub(crate) fn is_overflow(&self) -> bool {
        matches!(&self.kind, FailureKind::Panic(panic, _) if panic.is_overflow())
    }
}

impl Stop {
    pub(crate) fn raise<T>(self) -> Verdict<T> {
        Err(Box::new(self))
    }

    /// What a caught panic or interruption means, given whose code was running.
    pub(crate) fn from_caught(caught: Caught, phase: Phase) -> Self {
        match caught {
            Caught::Panic(panic) => Self::Failed(Failure::of_panic(panic, phase)),
            Caught::Interrupted(Interruption::Discard(skip)) => Self::Discarded(skip),
            Caught::Interrupted(Interruption::Misuse(problem)) => Self::Misuse(problem),
            Caught::Interrupted(Interruption::Stuck) => {
                let detail = "the call waits for something that nothing will ever provide";
                Self::Failed(Failure::new(FailureKind::NeverFinishes, detail.to_owned()))
            }
        }
    }
}
