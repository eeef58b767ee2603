//! A case in progress, as a law sees it: the present state, the step being judged, and how hard to look.

use super::compare::Audits;
use super::instance::Look;
use super::recall::Recall;
use super::{Call, Entry, Instance, Verdict};
use crate::draw::effects::Act;
use crate::plan::{Answer, Arguments, Lens, Operation, Phase, Plan, Predicate, Reply};
use crate::tape::{Choice, hash};
use std::any::Any;
use std::rc::Rc;
use std::time::Duration;

/// The latest call, wait or group.
#[derive(Clone)]
pub(crate) struct Step {
    /// Of a group, that of its first call.
    pub operation: usize,
    /// How many calls it stands for.
    pub calls: usize,
    /// It was cancelled or crashed.
    pub is_halted: bool,
    /// It has yet to be taken, or has been, with a fault in its script.
    pub may_meet_a_fault: bool,

    pub is_wait: bool,
    /// It lies in the law's scope, and meets its `when`.
    pub judged: bool,
    pub answer: Answer,
    /// The law asked to know whether it changes the state, or whether a `None` does.
    pub(super) needs_change: bool,
    pub(super) needs_refusal: bool,
    /// It was watched, and seen to change the state.
    pub changed: bool,
    /// The length of the history before it, and its position among the calls.
    pub since: usize,
    pub position: usize,
    /// Its number in the report, if this run is being put into words.
    pub line: Option<usize>,
}

impl Step {
    pub(super) const NONE: Self = Self {
        operation: 0,
        calls: 1,
        is_halted: false,
        may_meet_a_fault: false,
        is_wait: false,
        judged: false,
        answer: Answer::Done,
        needs_change: false,
        needs_refusal: false,
        changed: false,
        since: 0,
        position: 0,
        line: None,
    };

    /// Whether it is refused, if it has changed nothing that matters.
    pub(crate) fn may_be_refused(&self) -> bool {
        matches!(self.answer, Answer::Err | Answer::None)
    }

    pub(crate) fn is_refused(&self) -> bool {
        match self.answer {
            Answer::Err => true,
            Answer::None => !self.changed,
            Answer::Done | Answer::Some => false,
        }
    }
}

/// How much work the running case is worth.
#[derive(Default)]
pub(crate) struct Effort {
    /// Whether a failure's evidence will be read. While shrinking it will not.
    pub verbose: bool,
    /// Whether the state is looked at around each call, and whether vacancy still hangs on that.
    pub watched: bool,
    pub careful: bool,
    /// The step only leads back to where an earlier case has been, so costly checks pass over it.
    pub is_retracing: bool,
    /// In a search, a seed for choosing which costly checks to make. Other runs make them all.
    pub sampling: Option<u64>,
    /// How many more instants the waits of this case may visit.
    pub fuel: usize,
}

/// What the case knows of the law that judges it.
pub(super) struct Interest {
    /// Its `when` and the part that it compares, where they depend on the state alone.
    pub when: Option<Predicate>,
    pub part: Option<Lens>,
    pub reads_arguments: bool,
    /// It speaks of every value of the type, and not of what some methods leave behind.
    pub is_about_the_type: bool,
}

pub struct Case {
    pub(crate) instance: Instance,
    /// How whole states are shown and compared.
    pub(crate) lens: Lens,
    pub(crate) history: Vec<Entry>,
    pub(crate) step: Step,
    /// A second set of the step's arguments, if the law reads them.
    pub(super) arguments: Option<Arguments>,
    /// What the calls of the step gave, if the law keeps that.
    pub(crate) replies: Vec<Reply>,
    /// Calls have overlapped on threads, so making them again may not give the same state.
    pub(crate) has_raced: bool,
    pub(crate) effort: Effort,
    pub(super) interest: Interest,
    pub(super) audits: Audits,
    pub(super) recall: Recall,
}

impl Case {
    pub(super) fn new(instance: Instance, interest: Interest) -> Self {
        Self {
            lens: instance.plan.lens(),
            instance,
            history: Vec::new(),
            step: Step::NONE,
            arguments: None,
            replies: Vec::new(),
            has_raced: false,
            effort: Effort::default(),
            interest,
            audits: Audits::default(),
            recall: Recall::default(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.history.clear();
        self.has_raced = false;
        let current = crate::host::runtime::enter(&self.instance.runtime);
        self.arguments = None;
        self.recall.clear();
        drop(current);
        self.instance.clear();
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.instance.plan
    }

    pub(crate) fn state(&self) -> &dyn Any {
        self.instance.slot.value()
    }

    pub(crate) fn now(&self) -> Duration {
        self.instance.now
    }

    pub(crate) fn tape(&self) -> &[Choice] {
        self.instance.context.source.tape()
    }

    pub(crate) fn arguments(&self) -> &dyn Any {
        match &self.arguments {
            Some(arguments) => &**arguments,
            None => &(),
        }
    }

    pub(crate) fn has_arguments(&self) -> bool {
        self.arguments.is_some()
    }

    pub(crate) fn operation(&self) -> &Operation {
        &self.plan().operations.all[self.step.operation]
    }

    /// The latest step, if it is one call.
    pub(crate) fn lone_call(&self) -> Option<Call> {
        match self.history.last()?.calls() {
            [call] if self.step.calls == 1 => Some(call.clone()),
            _ => None,
        }
    }

    /// Whether the tasks that the latest step left have run.
    pub(crate) fn is_settled(&self) -> bool {
        self.history.last().is_none_or(|entry| entry.calls().iter().all(|call| !call.has(Act::DeferTasks)))
    }

    /// Whether calls have overlapped on threads in the first `length` entries of the history.
    pub(crate) fn has_raced_before(&self, length: usize) -> bool {
        let is_race = |entry: &Entry| matches!(entry, Entry::Group(calls) if self.instance.needs_threads(calls.iter().map(|call| call.operation)));
        self.history[..length].iter().any(is_race)
    }

    /// Has the law read the arguments of an earlier `call`, if it reads any, while `work` runs. `since` is its place.
    pub(crate) fn with_arguments_of<T: Default>(
        &mut self,
        call: &Call,
        since: usize,
        work: impl FnOnce(&mut Self) -> Verdict<T>,
    ) -> Verdict<T> {
        if !self.interest.reads_arguments {
            return work(self);
        }
        let Some(arguments) = self.rebuilt(since)?.arguments_of(call, self.tape()) else { return Ok(T::default()) };
        let own = self.arguments.replace(arguments);
        let outcome = work(self);
        self.arguments = own;
        outcome
    }

    /// Says whose code runs from here on, and gives whose did.
    pub(crate) fn enter(&mut self, phase: Phase) -> Phase {
        std::mem::replace(&mut self.instance.context.phase, phase)
    }

    /// Has [`Step::changed`] be true to the coming step.
    pub(crate) fn watch_change(&mut self) {
        self.step.needs_change = true;
    }

    /// Has [`Step::is_refused`] be true to it.
    pub(crate) fn watch_refusal(&mut self) {
        self.step.needs_refusal = true;
    }

    /// Makes [`Self::result`] available after it.
    pub(crate) fn keep_result(&mut self) {
        self.instance.context.wants.result = true;
    }

    pub(crate) fn result(&self) -> Option<&dyn Any> {
        self.instance.context.record.result.as_deref()
    }

    /// Whether the law would judge a call made in `state`.
    pub(crate) fn meets_when(&self, state: &dyn Any) -> bool {
        self.interest.when.as_ref().is_none_or(|when| when(state, &()))
    }

    /// Where the law is about the whole type, has the other values of it that calls return or change checked too.
    pub(crate) fn inspect_others(&mut self, holds: &Predicate) {
        if !self.interest.is_about_the_type || self.instance.context.wants.inspector.is_some() {
            return;
        }
        let (id, holds, when, lens) = (self.plan().id, holds.clone(), self.interest.when.clone(), self.lens.clone());
        self.instance.context.wants.inspector = Some(Box::new(move |value| {
            let is_judged = value.type_id() == id && when.as_ref().is_none_or(|when| when(value, &()));
            (is_judged && !holds(value, &())).then(|| lens.text(value, &()))
        }));
    }

    /// Lets time pass in the case itself. `look` may end the wait early under tokio.
    pub(crate) fn wait(&mut self, duration: Duration, look: Look<'_>) -> Verdict {
        let (start, phase, cost) = (self.now(), self.enter(Phase::Call), self.plan().settings.tokio.into());
        let fuel = &mut self.effort.fuel;
        self.instance.wait(duration, &mut |state, now| {
            *fuel = fuel.saturating_sub(cost);
            look(state, now)
        })?;
        let script = self.instance.effects.as_ref().map(|effects| Rc::new(effects.cut()));
        self.history.push(Entry::Wait(self.now() - start, script));
        self.enter(phase);
        Ok(())
    }

    /// Whether to run an experiment now. Rebuilding costs as much as the case so far, so long cases get fewer.
    pub(crate) fn affords_experiment(&self) -> bool {
        let length = self.history.len() as u64;
        // Under tokio it also takes a runtime, and a repeat takes up to four rebuilds.
        let turns = if self.plan().settings.tokio && length > 6 { 1 } else { 6 };
        let has_turn = |seed| hash::combine(seed, length) % length < turns;
        !self.effort.is_retracing && (self.copies_are_cheap() || self.effort.sampling.is_none_or(has_turn))
    }

    /// Evidence, if anybody will read it.
    pub(crate) fn words<T: Default>(&self, make: impl FnOnce() -> T) -> T {
        if self.effort.verbose { make() } else { T::default() }
    }
}
