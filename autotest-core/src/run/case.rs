//! A case in progress, as a law sees it: its choices, its present state and its history.

use super::instance::{Instance, Look};
use super::knowledge::Knowledge;
use super::overlap::Pace;
use super::past::{Archive, Past};
use super::{Call, NoiseLog, Record, Sameness, Step, built};
use crate::draw::{Input, Mode, Source, Watching};
use crate::host::{Heartbeat, panics};
use crate::plan::{Failure, Lens, Operation, Phase, Plan, Predicate, Role, Stop, Verdict};
use crate::tape::{Choice, hash};
use crate::world::files::{Disk, Scratch};
use crate::world::{self, Usage, Visit, World};
use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// In a search, about so many steps of a case that must be rebuilt get an experiment. Where each rebuild also takes a
/// runtime or threads, later steps get fewer.
const EXPERIMENTS: u64 = 6;
const LATE_COSTLY_EXPERIMENTS: u64 = 1;
/// The most that the files of an instance may hold, unless the type says otherwise.
const DISK_MIB: u64 = 64;

pub struct Case {
    pub(super) input: Input,
    pub(super) source: Source,
    pub(crate) instance: Instance,
    pub(crate) history: Vec<Record>,
    /// How many calls have been made, the start and the waits included.
    pub(super) made: usize,
    /// How many more instants its waits may visit.
    pub(crate) fuel: usize,

    /// How whole states are shown and compared.
    pub(crate) lens: Lens,
    /// The law's `when`, where that depends on the state alone.
    when: Option<Predicate>,
    /// How the calls of its groups take their turns.
    pub(super) pace: Pace<'static>,
    /// Whose code is running, unless it is that of an experiment.
    pub(crate) phase: Phase,
    pub(super) is_experimenting: Cell<bool>,
    pub(super) archive: Archive,
    pub(super) knowledge: Knowledge,
    visit: Option<Visit>,
}

impl Case {
    /// `part` is what the law compares, where that is not the whole state.
    pub(super) fn new(
        plan: Arc<Plan>,
        heartbeat: Arc<Heartbeat>,
        scratch: Arc<Scratch>,
        when: Option<Predicate>,
        part: Option<Lens>,
        pace: Pace<'static>,
    ) -> Self {
        let limit = plan.restart().map(|_| plan.settings.disk_mib.unwrap_or(DISK_MIB));
        let disk = Disk::new(scratch, limit);
        Self {
            input: Input::following(&[], Mode::Again),
            source: built::source_for(&plan, &disk),
            history: Vec::new(),
            made: 0,
            fuel: 0,
            lens: plan.lens(),
            when,
            pace,
            phase: Phase::Call,
            is_experimenting: Cell::new(false),
            archive: Archive::new(part),
            knowledge: Knowledge {
                gives_no_option: vec![false; plan.operations.all.len()].into(),
                ..Knowledge::default()
            },
            instance: Instance::new(plan, heartbeat, disk),
            visit: None,
        }
    }

    pub(super) fn begin(&mut self, input: &Input, is_narrated: bool) -> Verdict {
        self.instance.surroundings.heartbeat.reach(0);
        self.source.begin(input, is_narrated);
        self.input.clone_from(input);
        self.instance.surroundings.set_world(input.world.map(World::new));
        self.move_in();
        self.made = 0;
        self.fuel = input.fuel(false);
        if self.plan().settings.tokio {
            self.instance.surroundings.boot()?;
        }
        Ok(())
    }

    /// Has this thread be in the world of the case's own instance, or in none.
    pub(super) fn move_in(&mut self) {
        self.visit = None;
        self.instance.surroundings.is_apart = false;
        self.visit = self.instance.surroundings.world.as_ref().map(World::enter);
    }

    /// Comes after [`Self::clear`]. Fails if a thread had panicked that nobody has joined.
    pub(super) fn leave_world(&mut self) -> Verdict {
        let Some(world) = self.instance.surroundings.world.take() else { return Ok(()) };
        let panic =
            if Usage::Threads.is_seen() { panics::catch(|| panics::take_thread_panic(&world)) } else { Ok(None) };
        world::end_case();
        self.visit = None;
        match panic {
            Ok(Some(panic)) => Failure::of_panic(panic, Phase::Thread).raise(),
            _ => Ok(()),
        }
    }

    /// Drops the user's values.
    pub(super) fn clear(&mut self) {
        self.history.clear();
        self.instance.clear(|| {
            self.archive.clear();
            self.source.handles.clear();
        });
    }

    #[inline(always)]
    pub(crate) fn plan(&self) -> &Plan {
        &self.instance.plan
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &dyn Any {
        self.instance.slot.value()
    }

    pub(crate) fn now(&self) -> Duration {
        self.instance.surroundings.now
    }

    pub(crate) fn tape(&self) -> &[Choice] {
        self.source.tape()
    }

    pub(crate) fn operation(&self, call: &Call) -> &Operation {
        &self.plan().operations.all[call.operation]
    }

    /// Whether the latest step was cut short, or was a restart that had the work of some call to lose.
    pub(crate) fn risked_a_loss(&self, step: &Step) -> bool {
        let is_restart = || step.lone_call().is_some_and(|call| self.operation(call).role == Role::Restart);
        let is_work = |call: &Call| self.operation(call).role == Role::Method;
        step.is_halted() || (is_restart() && self.history.iter().flat_map(Record::calls).any(is_work))
    }

    pub(crate) fn past(&self) -> Past<'_> {
        Past::of(self)
    }

    /// The comparison of states through a lens, which may read the `arguments` of a call.
    #[inline(always)]
    pub(crate) fn sameness<'a>(&'a self, lens: &'a Lens, arguments: &'a dyn Any) -> Sameness<'a> {
        Sameness { case: self, lens, arguments }
    }

    pub(crate) fn noise(&self) -> &NoiseLog {
        &self.knowledge.noise
    }

    /// How often calls are made again before a difference is blamed on them.
    pub(crate) fn reruns(&self) -> usize {
        self.noise().reruns(!self.source.is_searching() && !self.source.is_narrated())
    }

    /// Whether the law would judge a call made in `state`.
    pub(crate) fn meets_when(&self, state: &dyn Any) -> bool {
        self.when.as_ref().is_none_or(|when| when(state, &()))
    }

    /// Turns a panic in `work` into its verdict.
    pub(super) fn catching<T>(&mut self, work: impl FnOnce(&mut Self) -> Verdict<T>) -> Verdict<T> {
        panics::catch(|| work(self)).unwrap_or_else(|caught| self.stop_at(caught).raise())
    }

    pub(super) fn stop_at(&mut self, caught: panics::Caught) -> Stop {
        self.source.recorder.close_all();
        Stop::from_caught(caught, if self.is_experimenting.take() { Phase::Experiment } else { self.phase })
    }

    /// Lets time pass in the case itself. `look` may end the wait early beside tasks or threads, and is told if the fuel has run out.
    pub(crate) fn wait(
        &mut self,
        duration: Duration,
        look: &mut dyn FnMut(&dyn Any, Duration, bool) -> bool,
    ) -> Verdict {
        let start = self.now();
        self.phase = Phase::Call;
        let cost = self.instance.surroundings.has_background().into();
        let look: Look<'_> = &mut |state, now| {
            self.fuel = self.fuel.saturating_sub(cost);
            look(state, now, self.fuel > 0)
        };
        self.instance.wait(duration, &mut self.source, look)?;
        let script = self.instance.surroundings.effects.as_ref().map(|effects| Rc::new(effects.cut()));
        self.history.push(Record::Wait(self.now() - start, script));
        self.phase = Phase::Law;
        Ok(())
    }

    /// Whether the state is looked at around each call.
    #[inline(always)]
    pub(crate) fn is_watched(&self) -> bool {
        self.input.is_watched()
    }

    /// Whether a verdict of vacancy still hangs on what is seen.
    pub(crate) fn is_careful(&self) -> bool {
        self.input.is_careful()
    }

    /// Whether the latest step only leads back to where an earlier case has been, so that costly checks pass over it.
    pub(crate) fn is_retracing(&self) -> bool {
        let profile = &self.input.profile;
        profile.watching == Watching::Yes
            && profile.mutation == 0
            && self.source.is_searching()
            && self.source.is_following()
    }

    /// In a search, a number below `count` for choosing which costly checks to make. Other runs make them all.
    pub(crate) fn sample(&self, salt: usize, count: usize) -> Option<usize> {
        self.source.is_searching().then(|| (hash::combine(self.input.seed, salt as u64) % count as u64) as usize)
    }

    /// Whether to run an experiment now. Rebuilding costs as much as the case so far, so long cases get fewer.
    pub(crate) fn affords_experiment(&self) -> bool {
        let length = self.history.len();
        let is_late = self.instance.surroundings.has_background() && length as u64 > EXPERIMENTS;
        let turns = if is_late { LATE_COSTLY_EXPERIMENTS } else { EXPERIMENTS };
        let is_cheap = self.past().forks_are_clones() && !self.noise().is_seen();
        !self.is_retracing() && (is_cheap || self.sample(length, length).is_none_or(|turn| (turn as u64) < turns))
    }

    /// Evidence, if anybody will read it. While shrinking, nobody does.
    pub(crate) fn words<T: Default>(&self, make: impl FnOnce() -> T) -> T {
        if self.source.is_searching() || self.source.is_narrated() { make() } else { T::default() }
    }
}
