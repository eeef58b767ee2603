//! One run of one case: what goes in and what comes out. Search and shrinking know a law only through this.

use crate::panics::Panic;
use crate::report::{Story, Text};
use crate::search::Novelty;
use crate::session::Pulse;
use crate::source::{Mode, Skip, Source};
use crate::tape::Choice;
use std::sync::Arc;

/// Everything that decides a case. Running a script twice makes the same calls, if the code under test allows.
#[derive(Debug, Clone)]
pub(crate) struct Script {
    pub seed: u64,
    pub mode: Mode,
    /// The choices to follow first.
    pub input: Option<Arc<[Choice]>>,
    /// Out of 256: a followed value is drawn afresh.
    pub mutation: u8,
    /// How many random calls may come after the followed ones.
    pub calls: usize,
    /// A cap on the usual length of lists. Only without one does a lone call get long lists often.
    pub size: u32,
    pub extremes: bool,
    /// Whether to look at the state around each call, which costs more than most calls do.
    pub watched: bool,
    /// Whether a vacancy verdict still hangs on what watching sees.
    pub careful: bool,
    /// Whether followed numbers that came from the state are read from it anew. It needs `watched`.
    pub ties: bool,
    /// An operation that about half of the random calls go to.
    pub favourite: Option<u32>,
}

impl Script {
    pub(crate) fn following(tape: &[Choice], mode: Mode) -> Self {
        Self {
            seed: 0,
            mode,
            input: Some(tape.into()),
            mutation: 0,
            calls: 0,
            size: 40,
            extremes: true,
            watched: false,
            careful: false,
            ties: false,
            favourite: None,
        }
    }
}

/// What a run is for, and where it leaves what it learns.
pub(crate) struct Trial<'a> {
    pub script: &'a Script,
    /// Present when the run is to be put into words.
    pub story: Option<&'a mut Story>,
    pub novelty: Option<&'a mut Novelty>,
    /// Asked before each call, with its position and the tape up to it. A no ends the run.
    pub gate: Option<Gate<'a>>,
}

pub(crate) type Gate<'a> = &'a mut dyn FnMut(usize, &[Choice], Option<&Story>) -> bool;

impl<'a> Trial<'a> {
    pub(crate) fn of(script: &'a Script) -> Self {
        Self { script, story: None, novelty: None, gate: None }
    }

    /// Whether the call at `position`, which is the last on the tape, may be made.
    pub(crate) fn admits(&mut self, position: usize, tape: &[Choice]) -> bool {
        self.gate.as_mut().is_none_or(|gate| gate(position, tape, self.story.as_deref()))
    }
}

/// A law, and the means to run cases against it.
pub(crate) trait Subject {
    /// Runs a case, and leaves its choices in the source.
    fn run(&mut self, trial: &mut Trial<'_>) -> Verdict;
    fn source(&self) -> &Source;
    /// Stands for the kind of result that a function last gave.
    fn outcome(&self) -> Option<u64> {
        None
    }
    /// What the cases so far have not shown.
    fn vacancy(&self) -> Option<Vacancy>;
    /// Whether no number of cases could show it.
    fn is_bound_to_be_vacuous(&self) -> bool {
        false
    }
    /// What the cases so far have shown.
    fn summary(&self) -> String;
    /// The most calls in a case, or `None` where a case is one call of a function.
    fn steps(&self) -> Option<usize>;
}

/// Makes a subject on the thread that will run it. An error describes a declaration that cannot work.
pub(crate) type Factory = Arc<dyn Fn(Arc<Pulse>) -> Result<Box<dyn Subject>, String> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Vacancy {
    pub because: String,
    pub next: String,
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
    /// The subject has learnt that a shortcut is unsound here, and must run the case again without it.
    Again,
    /// A future is waiting for something that will never happen.
    Stuck,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub(crate) kind: FailureKind,
    /// What was seen, in a few words.
    pub(crate) detail: String,
    /// The law's own evidence. Where there is none, the report shows the state that the last call produced.
    pub(crate) rows: Vec<(&'static str, Text)>,
    /// What to do about it, where the law knows.
    pub(crate) advice: Option<&'static str>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum FailureKind {
    Law,
    Panic(Panic, Phase),
    NeverFinishes,
    /// Two runs of the same calls gave different states, so they cannot stand in for each other.
    Unrepeatable,
}

/// Whose code is running.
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

    pub(crate) fn row(mut self, label: &'static str, text: impl Into<Text>) -> Self {
        self.rows.push((label, text.into()));
        self
    }

    pub(crate) fn raise<T>(self) -> Verdict<T> {
        Err(Box::new(Stop::Failed(self)))
    }

    /// Whether both are, as far as can be told, the same bug.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (FailureKind::Panic(a, _), FailureKind::Panic(b, _)) => {
                a.location == b.location && a.is_overflow() == b.is_overflow()
            }
            (a, b) => a == b,
        }
    }

    pub(crate) fn is_overflow(&self) -> bool {
        matches!(&self.kind, FailureKind::Panic(panic, _) if panic.is_overflow())
    }
}

impl Stop {
    /// What a caught panic or interruption means, given whose code was running.
    pub(crate) fn from_caught(caught: crate::panics::Caught, phase: Phase) -> Box<Self> {
        match caught {
            crate::panics::Caught::Panic(panic) => Box::new(Self::Failed(Failure::of_panic(panic, phase))),
            crate::panics::Caught::Stop(stop) if matches!(*stop, Self::Stuck) => Box::new(Self::Failed(Failure::new(
                FailureKind::NeverFinishes,
                "the call waits for something that nothing will ever provide".to_owned(),
            ))),
            crate::panics::Caught::Stop(stop) => stop,
        }
    }
}

/// Leaves the case from inside the user's code. No panic hook runs.
pub(crate) fn interrupt(stop: Stop) -> ! {
    std::panic::resume_unwind(Box::new(stop))
}

pub(crate) fn discard(because: &'static str) -> ! {
    interrupt(Stop::Discarded(Skip::Because(because)))
}

/// Discards the running case unless `condition` holds.
///
/// A law whose cases are nearly all discarded fails as vacuous. Where you can, generate only what you want.
///
/// # Panics
///
/// When the condition is false and no case is running.
#[track_caller]
pub fn assume(condition: bool) {
    if !condition {
        assert!(crate::panics::is_silenced(), "`assume(false)` was reached outside an autotest case");
        discard("`assume` was given false");
    }
}
