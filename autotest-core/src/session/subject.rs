//! A law's runner as the engine sees it: a target.

use super::status::Status;
use crate::draw::{Constants, Input, Mode, Profile, Watching};
use crate::engine::{Bug, Gate, Outcome, Run, Target};
use crate::plan::{Extremes, Failure, FailureKind, Phase, Stop};
use crate::run::{Runner, Story, Trial};
use crate::tape::{Choice, hash};
use std::sync::Arc;

pub(super) struct Subject {
    pub runner: Runner,
    pub status: Arc<Status>,
    /// Whether a case that overflows at an extreme number fails.
    pub overflows_count: bool,
}

impl Subject {
    fn attempt(&mut self, trial: &mut Trial<'_>) -> Option<Stop> {
        self.status.begin_case(trial.input);
        let verdict = self.runner.run(trial);
        self.status.heartbeat.rest();
        verdict.err().map(|stop| *stop)
    }

    /// Runs a case, and says why it stopped short, if it did.
    pub(super) fn try_case(&mut self, input: &Input, gate: Option<Gate<'_>>) -> Option<Stop> {
        let extremes = input.profile.extremes && self.runner.plan().settings.extremes != Extremes::Off;
        let profile = Profile { extremes, stats: self.runner.stats(), ..input.profile };
        let input = &Input { profile, ..input.clone() };
        let mut gate = gate.map(|gate| move |position, tape: &[Choice], _: Option<&Story>| gate(position, tape));
        self.attempt(&mut Trial { input, story: None, gate: gate.as_mut().map(|gate| gate as _) })
    }

    /// The latest case, which came to this `stop`, as the engine sees it.
    pub(super) fn run_of(&self, stop: Option<&Stop>) -> Run<'_> {
        let outcome = match stop {
            None => Outcome::Passed,
            Some(Stop::Failed(failure)) if !self.sets_aside(failure) => Outcome::Failed(bug(failure)),
            Some(Stop::Gated) => Outcome::Gated,
            Some(_) => Outcome::Invalid,
        };
        Run { outcome, tape: self.tape(), feedback: &self.runner.feedback }
    }

    /// Runs a tape, and puts its case into words.
    pub(super) fn narrate(&mut self, tape: &[Choice], mode: Mode) -> (Option<Stop>, Story) {
        let (input, mut story) = (Input::following(tape, mode).watching(Watching::Yes), Story::default());
        let stop = self.attempt(&mut Trial { input: &input, story: Some(&mut story), gate: None });
        (stop, story)
    }

    /// The tape of the latest case.
    pub(super) fn tape(&self) -> &[Choice] {
        self.runner.source().tape()
    }

    /// Whether its failure is an overflow that an extreme may have caused, and does not count.
    pub(super) fn sets_aside(&self, failure: &Failure) -> bool {
        !self.overflows_count && failure.is_overflow() && self.runner.source().recorder.drew_extreme
    }
}

/// What the engine needs to know of a failure.
pub(super) fn bug(failure: &Failure) -> Bug {
    match &failure.kind {
        FailureKind::Panic(panic, phase) => {
            let place = hash::of_bytes(panic.location.as_deref().unwrap_or_default().as_bytes());
            let id = hash::combine(place, panic.is_overflow().into());
            Bug { id, is_hidden: *phase == Phase::Arguments, needs_watching: *phase == Phase::Watch }
        }
        FailureKind::Law => Bug { id: 0, ..Bug::default() },
        // A group that is stuck may shrink to one call that is.
        FailureKind::NeverFinishes | FailureKind::Deadlock => Bug { id: 1, ..Bug::default() },
    }
}

impl Target for Subject {
    fn run(&mut self, input: &Input, gate: Option<Gate<'_>>) -> Run<'_> {
        let stop = self.try_case(input, gate);
        self.run_of(stop.as_ref())
    }

    fn constants(&self) -> &Constants {
        &self.runner.plan().constants
    }
}
