//! A case in progress, as a law sees it: the present state, the call being judged, and ways back to earlier states.

use super::{Answer, Arguments, Audit, Lens, Operation, Plan, World};
use crate::debug_text;
use crate::laws::Predicate;
use crate::trial::{Phase, Stop, Verdict};
use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// One thing that happened to the state.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Past {
    Start {
        start: usize,
    },
    Call {
        operation: usize,
        /// Its place among the choices of the tape, and among the calls.
        at: usize,
        position: usize,
        /// It consumed the state, so the case went on as if it had not been made.
        undone: bool,
    },
    /// A wait on the tape may have passed in several of these.
    Wait(Duration),
}

/// The latest call or wait.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step {
    pub operation: usize,
    pub is_wait: bool,
    /// It lies in the law's scope, and meets its `when`.
    pub judged: bool,
    pub answer: Answer,
    /// It was watched, and seen to change the state.
    pub changed: bool,
    /// The length of the history before it, or what that would be in a sprint.
    pub since: usize,
    /// How long a law that repeats the call should wait first.
    pub delay: Duration,
}

impl Step {
    pub(super) const NONE: Self = Self {
        operation: 0,
        is_wait: false,
        judged: false,
        answer: Answer::Done,
        changed: false,
        since: 0,
        delay: Duration::ZERO,
    };

    #[inline(always)]
    pub(crate) fn is_refused(&self) -> bool {
        match self.answer {
            Answer::Err => true,
            Answer::None => !self.changed,
            Answer::Done | Answer::Some => false,
        }
    }
}

/// A clone of the state from before a call.
struct Checkpoint<S> {
    since: usize,
    position: usize,
    now: Duration,
    state: S,
    text: Option<String>,
}

pub struct Case<S: 'static> {
    pub(crate) plan: Arc<Plan<S>>,
    pub(crate) lens: Arc<dyn Lens<S>>,
    pub(crate) world: World<S>,
    pub(crate) history: Vec<Past>,
    /// False in a sprint. A law that then needs the history has the case start again.
    pub(super) has_history: bool,
    pub(crate) step: Step,
    /// For clones of the state, and for the values that laws compute from it. Either may share when the other does not.
    pub(crate) clones: Audit,
    pub(crate) snapshots: Audit,
    pub(crate) phase: Phase,
    /// A second set of the call's arguments, if the law asked for one.
    pub(crate) spare: Option<Arguments>,
    /// The number of the step in the report, if this run is being put into words.
    pub(crate) line: Option<usize>,
    /// Whether a failure's evidence will be read. While shrinking it will not.
    pub(crate) verbose: bool,
    /// Whether vacancy is still in doubt.
    pub(crate) careful: bool,
    /// In a search, a seed for choosing which costly checks to make. Other runs make them all.
    pub(crate) sampling: Option<u64>,
    /// How much more work the waits of this case may take, in instants visited.
    pub(crate) patience: usize,
    /// The law speaks of every value of the type, and not of what some methods leave behind.
    pub(crate) is_about_the_type: bool,
    /// The law's `when`, if it depends on the state alone.
    when: Option<Predicate<S>>,
    checkpoints: VecDeque<Checkpoint<S>>,
    /// A rebuilt world that trails this one, and how much of the history it has seen.
    trailing: Option<(World<S>, usize)>,
}

impl<S> Case<S> {
    pub(super) fn new(plan: Arc<Plan<S>>, world: World<S>, when: Option<Predicate<S>>) -> Self {
        Self {
            when,
            lens: plan.lens(),
            plan,
            world,
            history: Vec::new(),
            has_history: true,
            step: Step::NONE,
            clones: Audit::default(),
            snapshots: Audit::default(),
            phase: Phase::Call,
            spare: None,
            line: None,
            verbose: false,
            careful: false,
            sampling: None,
            patience: 0,
            is_about_the_type: false,
            checkpoints: VecDeque::new(),
            trailing: None,
        }
    }

    pub(super) fn clear(&mut self) {
        self.history.clear();
        self.trailing = None;
        let current = self.world.enter();
        self.spare = None;
        self.checkpoints.clear();
        drop(current);
        self.world.clear();
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &S {
        self.world.state()
    }

    #[inline(always)]
    pub(crate) fn arguments(&self) -> &dyn Any {
        match &self.spare {
            Some(spare) => &**spare,
            None => &(),
        }
    }

    pub(crate) fn operation(&self) -> &Operation<S> {
        &self.plan.operations[self.step.operation]
    }

    /// Whether the law would judge a call made in `state`.
    pub(crate) fn meets_when(&self, state: &S) -> bool {
        self.when.as_ref().is_none_or(|when| when(state, &()))
    }

    /// Has the other values of the type that calls return or change checked, before they are dropped.
    pub(crate) fn inspect_others(&mut self, holds: Predicate<S>) {
        let (when, lens) = (self.when.clone(), self.lens.clone());
        self.world.context.inspector = Some(Box::new(move |value| {
            let value = value.downcast_ref::<S>().filter(|value| when.as_ref().is_none_or(|when| when(value, &())))?;
            (!holds(value, &())).then(|| lens.text(value, &()))
        }));
    }

    /// Lets time pass in the case itself. `look` may end the wait early under tokio.
    pub(crate) fn wait(&mut self, duration: Duration, look: &mut dyn FnMut(&S, Duration) -> bool) -> Verdict {
        let (start, phase, patience) =
            (self.world.now, std::mem::replace(&mut self.phase, Phase::Call), &mut self.patience);
        let counts = self.plan.settings.tokio;
        self.world.wait(duration, &mut |state, now| {
            *patience = patience.saturating_sub(counts.into());
            look(state, now)
        })?;
        self.history.push(Past::Wait(self.world.now - start));
        self.phase = phase;
        Ok(())
    }

    /// Whether a clone can stand in for the state in an experiment. A clone would have no tasks and no unique handles.
    pub(crate) fn copies_are_cheap(&self) -> bool {
        self.cloner().is_some() && !self.plan.settings.tokio && !self.world.context.source.handles.are_unique()
    }

    fn cloner(&self) -> Option<fn(&S) -> S> {
        self.plan.traits.clone.filter(|_| !self.clones.shares())
    }

    /// Says whether the next call only leads back to where an earlier case has been. Costly checks pass over such calls.
    #[inline(always)]
    pub(super) fn set_retracing(&mut self, is_retracing: bool) {
        (self.clones.is_resting, self.snapshots.is_resting) = (is_retracing, is_retracing);
    }

    /// Whether to run an experiment now. Rebuilding costs as much as the case so far, so long cases get fewer.
    pub(crate) fn affords_experiment(&self) -> bool {
        let length = self.history.len() as u64;
        let has_turn = |seed| crate::hash::combine(seed, length) % length < 6;
        !self.clones.is_resting && (self.copies_are_cheap() || self.sampling.is_none_or(has_turn))
    }

    /// All the text that there is of `state`, for telling whether it changed.
    fn describe(&self, state: &S) -> String {
        debug_text::written(&|out| {
            let whole = self.plan.traits.write(state, out);
            self.plan.view.as_ref().map_or(whole, |view| view.write(state, &(), out))
        })
    }

    fn note(&self, state: &S) -> Option<String> {
        self.clones.note(std::mem::needs_drop::<S>(), || self.describe(state))
    }

    fn verify(&self, state: &S, noted: &Option<String>) -> Verdict {
        self.clones.verify(noted, || self.describe(state))
    }

    fn past(&self) -> Verdict<&[Past]> {
        if self.has_history { Ok(&self.history) } else { Err(Box::new(Stop::Again)) }
    }

    /// Keeps a clone of the state before the call at `position`, and of no more than `depth` such states.
    pub(super) fn checkpoint(&mut self, position: usize, depth: usize) {
        let Some(clone) = self.cloner() else { return };
        if self.checkpoints.len() >= depth {
            self.checkpoints.pop_front();
        }
        let (state, since) = (clone(self.state()), self.history.len());
        let text = self.note(&state);
        self.checkpoints.push_back(Checkpoint { since, position, now: self.world.now, state, text });
    }

    /// Makes [`Self::old`] available for the latest step.
    pub(crate) fn recall(&mut self) -> Verdict {
        if let Some(checkpoint) = self.checkpoints.back().filter(|checkpoint| checkpoint.since == self.step.since) {
            return self.verify(&checkpoint.state, &checkpoint.text);
        }
        self.recall_rebuilt()
    }

    /// Makes [`Self::rebuilt_old`] available for the latest step.
    pub(super) fn recall_rebuilt(&mut self) -> Verdict {
        let (mut world, seen) = match self.trailing.take() {
            Some(trailing) => trailing,
            None => (self.world.sibling()?, 0),
        };
        world.relive(&self.past()?[seen..self.step.since], &self.world.context.source.tape)?;
        self.trailing = Some((world, self.step.since));
        Ok(())
    }

    /// The state before the latest step. Call [`Self::recall`] first.
    pub(crate) fn old(&self) -> &S {
        let checkpoint = self.checkpoints.back().filter(|checkpoint| checkpoint.since == self.step.since);
        checkpoint.map_or_else(|| self.rebuilt_old(), |checkpoint| &checkpoint.state)
    }

    pub(super) fn rebuilt_old(&self) -> &S {
        self.trailing.as_ref().expect("a state is recalled before it is read").0.state()
    }

    /// Whether [`Self::old`] came from making the calls again.
    pub(crate) fn old_is_rebuilt(&self) -> bool {
        self.checkpoints.back().is_none_or(|checkpoint| checkpoint.since != self.step.since)
    }

    /// A world of its own, made by going through the first `length` entries of the history again.
    pub(crate) fn rebuilt(&self, length: usize) -> Verdict<World<S>> {
        let mut world = self.world.sibling()?;
        world.relive(&self.past()?[..length], &self.world.context.source.tape)?;
        Ok(world)
    }

    /// A world as this one was when its history had this length. Use it inside [`Self::experiment`].
    pub(crate) fn copy(&self, length: usize) -> Verdict<World<S>> {
        let Some(clone) = self.cloner().filter(|_| self.copies_are_cheap()) else { return self.rebuilt(length) };
        let (state, position, now) = match self.checkpoints.iter().find(|checkpoint| checkpoint.since == length) {
            Some(checkpoint) => {
                self.verify(&checkpoint.state, &checkpoint.text)?;
                (&checkpoint.state, checkpoint.position, checkpoint.now)
            }
            None if length == self.history.len() => (self.state(), usize::MAX, self.world.now),
            None => return self.rebuilt(length),
        };
        let mut world = self.world.sibling()?;
        (world.state, world.now) = (Some(clone(state)), now);
        world.context.source.handles = self.world.context.source.handles.copy_before(position);
        Ok(world)
    }

    /// Runs calls on copies. If they reach the original through a clone, their outcome is void and the case starts again.
    pub(crate) fn experiment<T>(&mut self, run: impl FnOnce(&Self) -> Verdict<T>) -> Verdict<T> {
        let noted = if self.copies_are_cheap() { self.note(self.state()) } else { None };
        let phase = std::mem::replace(&mut self.phase, Phase::Experiment);
        let outcome = run(self);
        self.phase = phase;
        self.verify(self.state(), &noted)?;
        outcome
    }

    /// Puts back the state that the latest call consumed.
    pub(super) fn restore(&mut self, spare: Option<S>) -> Verdict {
        if spare.is_some() {
            self.world.state = spare;
            return Ok(());
        }
        if let Some(Past::Call { undone, .. }) = self.history.last_mut() {
            *undone = true;
        }
        let mut rebuilt = self.rebuilt(self.history.len())?;
        let (ours, theirs) = (&mut self.world, &mut rebuilt);
        std::mem::swap(&mut ours.state, &mut theirs.state);
        std::mem::swap(&mut ours.context.runtime, &mut theirs.context.runtime);
        ours.context.source.handles.exchange(&mut theirs.context.source.handles);
        ours.now = theirs.now;
        Ok(())
    }
}
