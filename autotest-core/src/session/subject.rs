//! A law's runner as the engine sees it: a target.

use super::seeds::Seeds;
use super::status::Status;
use super::watchdog;
use crate::draw::effects::{outset_on, with_outset};
use crate::draw::{Constants, Input, Mode, Profile, Watching};
use crate::engine::{Bug, Gate, Outcome, Run, Target};
use crate::host::fresh;
use crate::plan::{Extremes, Failure, FailureKind, Phase, Stop};
use crate::run::{Admission, Runner, Story, Trial};
use crate::tape::{Choice, hash};
use crate::world::{Outset, Usage};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub(super) struct Subject {
    pub runner: Runner,
    pub status: Arc<Status>,
    /// Whether a case that overflows at an extreme number fails.
    pub overflows_count: bool,
    /// Absent where its cases have no world.
    pub seeds: Option<Seeds>,
}

impl Subject {
    fn attempt(&mut self, mut input: Input, story: Option<&mut Story>, gate: Option<Admission<'_>>) -> Option<Stop> {
        let is_shrinking = self.status.is_shrinking.load(Relaxed);
        input.world = self.seeds.as_mut().map(|seeds| seeds.next(&input, is_shrinking));
        let needs_fresh_thread = self.seeds.as_ref().is_some_and(Seeds::needs_fresh_thread);
        let Self { runner, status, .. } = self;
        let run = || {
            status.begin_case(&input);
            let verdict = runner.run(&mut Trial { input: &input, story, gate: gate.map(|gate| gate as _) });
            status.heartbeat.rest();
            verdict.err().map(|stop| *stop)
        };
        if !needs_fresh_thread {
            return run();
        }
        let outcome = fresh::on_a_fresh_thread(&Runner::LUGGAGE, || watchdog::attending(status, run));
        outcome.unwrap_or_else(|error| Some(Stop::Misuse(format!("a thread for a case could not be started: {error}"))))
    }

    /// Runs a case, and says why it stopped short, if it did.
    pub(super) fn try_case(&mut self, input: &Input, gate: Option<Gate<'_>>) -> Option<Stop> {
        let extremes = input.profile.extremes && self.runner.plan().settings.extremes != Extremes::Off;
        let profile = Profile { extremes, stats: self.runner.stats(), ..input.profile };
        let mut gate = gate.map(|gate| move |position, tape: &[Choice], _: Option<&Story>| gate(position, tape));
        self.attempt(Input { profile, ..input.clone() }, None, gate.as_mut().map(|gate| gate as _))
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
        let stop = self.attempt(input, Some(&mut story), None);
        (stop, story)
    }

    /// The tape of the latest case.
    pub(super) fn tape(&self) -> &[Choice] {
        self.runner.source().tape()
    }

    /// The same for a token, with the seed that its failure needs.
    pub(super) fn lasting_tape(&self) -> Vec<Choice> {
        let pinned = self.seeds.as_ref().and_then(|seeds| seeds.pinned);
        pinned.map_or_else(|| self.tape().to_vec(), |outset| with_outset(self.tape(), outset))
    }

    /// Gives all runs this seed from now on, or each a fresh one.
    pub(super) fn pin(&mut self, seed: Option<Outset>) {
        self.seeds.iter_mut().for_each(|seeds| seeds.pinned = seed);
    }

    pub(super) fn pin_seed_of(&mut self, token: &[Choice]) {
        self.pin(outset_on(token));
    }

    /// Whether its cases could wait on the clock of their world, and do not.
    pub(super) fn lacks_waits(&self) -> bool {
        self.seeds.is_some() && self.runner.plan().lacks_waits()
    }

    /// Whether the code has been seen to need that, or to need no world.
    pub(super) fn must_begin_anew(&self) -> bool {
        (Usage::Clock.is_seen() && self.lacks_waits()) || (Usage::Counter.is_seen() && self.seeds.is_some())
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
