//! What the worker thread lets the watchdog know.

use crate::source::Source;
use crate::trial::{Script, Subject, Trial, Vacancy, Verdict};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

const IDLE: usize = usize::MAX;

/// The worker's signs of life. Only the worker writes the counters, so they need no costly atomic additions.
#[derive(Default)]
pub(crate) struct Pulse {
    beats: AtomicUsize,
    /// The position of the running call in its case.
    position: AtomicUsize,
    runs: AtomicUsize,
    script: Mutex<Option<Script>>,
    is_shrinking: AtomicBool,
    is_abandoned: AtomicBool,
    /// Nonzero while the worker waits, in its last moments, for its story to be told.
    pub(super) dying: AtomicU8,
}

impl Pulse {
    pub(super) fn new() -> Arc<Self> {
        Arc::new(Self { position: IDLE.into(), ..Self::default() })
    }

    /// Something that changes with every call, or `None` between cases.
    pub(super) fn beats(&self) -> Option<(usize, usize)> {
        let position = self.position.load(Relaxed);
        (position != IDLE).then(|| (self.beats.load(Relaxed), position))
    }

    /// The running case, and the position of the running call in it.
    pub(super) fn whereabouts(&self) -> Option<(Script, usize)> {
        Some((self.script.lock().unwrap_or_else(PoisonError::into_inner).clone()?, self.position.load(Relaxed)))
    }

    pub(super) fn runs(&self) -> usize {
        self.runs.load(Relaxed)
    }

    pub(super) fn is_shrinking(&self) -> bool {
        self.is_shrinking.load(Relaxed)
    }

    pub(super) fn abandon(&self) {
        self.is_abandoned.store(true, Relaxed);
    }

    #[inline(always)]
    pub(crate) fn beat(&self) {
        self.beats.store(self.beats.load(Relaxed).wrapping_add(1), Relaxed);
    }

    #[inline(always)]
    pub(crate) fn reach(&self, position: usize) {
        self.position.store(position, Relaxed);
    }

    pub(super) fn set_shrinking(&self) {
        self.is_shrinking.store(true, Relaxed);
        self.runs.store(0, Relaxed);
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Relaxed)
    }

    /// The same subject, which publishes each script that it runs.
    pub(super) fn watch(self: &Arc<Self>, subject: Box<dyn Subject>) -> Box<dyn Subject> {
        Box::new(Watched { subject, pulse: self.clone() })
    }
}

struct Watched {
    subject: Box<dyn Subject>,
    pulse: Arc<Pulse>,
}

impl Subject for Watched {
    fn run(&mut self, trial: &mut Trial<'_>) -> Verdict {
        *self.pulse.script.lock().unwrap_or_else(PoisonError::into_inner) = Some(trial.script.clone());
        self.pulse.runs.store(self.pulse.runs.load(Relaxed).wrapping_add(1), Relaxed);
        self.pulse.beat();
        let verdict = self.subject.run(trial);
        self.pulse.reach(IDLE);
        verdict
    }

    fn source(&self) -> &Source {
        self.subject.source()
    }

    fn outcome(&self) -> Option<u64> {
        self.subject.outcome()
    }

    fn vacancy(&self) -> Option<Vacancy> {
        self.subject.vacancy()
    }

    fn is_bound_to_be_vacuous(&self) -> bool {
        self.subject.is_bound_to_be_vacuous()
    }

    fn summary(&self) -> String {
        self.subject.summary()
    }

    fn steps(&self) -> Option<usize> {
        self.subject.steps()
    }
}
