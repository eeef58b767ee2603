//! The ways back to a case's earlier states: clones where they can be trusted, and otherwise the same calls made again.

use super::fork::{Lineage, Version};
use super::{Case, Fork, Step};
use crate::draw::Cloner;
use crate::host::labels::mute_labels;
use crate::host::{debug_text, panics};
use crate::plan::{Lens, Stop, Verdict};
use std::any::Any;
use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

/// A clone of the state as it was when the history had the length `at`.
pub(crate) struct Checkpoint {
    lineage: Lineage,
    /// The position of the next call, and the time.
    position: usize,
    now: Duration,
    state: Box<dyn Any>,
    noted: Option<String>,
}

/// A state that the case once had.
pub(crate) enum Earlier {
    Cloned(Checkpoint),
    Rebuilt(Box<Fork>),
}

/// The earlier states that a case holds on to.
pub(super) struct Archive {
    checkpoints: VecDeque<Rc<Earlier>>,
    /// A rebuilt state that trails the case's own, so that asking for each state in turn takes linear time.
    trailing: Cell<Option<Rc<Earlier>>>,
    /// What the law compares. A clone that shares may show it only there.
    part: Option<Lens>,
}

/// A case's earlier states. Any of them can be asked for at any time.
#[derive(Clone, Copy)]
pub(crate) struct Past<'a> {
    case: &'a Case,
}

impl Earlier {
    pub(crate) fn version(&self) -> Version<'_> {
        match self {
            Self::Cloned(checkpoint) => Version { state: &*checkpoint.state, lineage: &checkpoint.lineage },
            Self::Rebuilt(fork) => fork.version(),
        }
    }

    pub(crate) fn state(&self) -> &dyn Any {
        self.version().state
    }

    fn at(&self) -> usize {
        self.version().lineage.at
    }
}

impl Archive {
    pub(super) fn new(part: Option<Lens>) -> Self {
        Self { checkpoints: VecDeque::new(), trailing: Cell::new(None), part }
    }

    pub(super) fn clear(&mut self) {
        self.trailing.take();
        self.checkpoints.clear();
    }

    /// Keeps a clone of the present state, if there can be one, and no more than `depth` of them.
    pub(super) fn keep_present(case: &mut Case, depth: usize) {
        let Some(checkpoint) = case.past().clone_of(case.state(), case.history.len(), case.made, case.now()) else {
            return;
        };
        let checkpoints = &mut case.archive.checkpoints;
        if checkpoints.len() >= depth {
            checkpoints.pop_front();
        }
        checkpoints.push_back(Rc::new(Earlier::Cloned(checkpoint)));
    }
}

impl<'a> Past<'a> {
    pub(super) fn of(case: &'a Case) -> Self {
        Self { case }
    }

    /// The state before a step.
    pub(crate) fn before(self, step: &Step) -> Verdict<Rc<Earlier>> {
        self.at(step.since)
    }

    /// The same by making the calls again, for a check that can do without it where they do not go as they went.
    pub(crate) fn rebuilt_before(self, step: &Step) -> Option<Rc<Earlier>> {
        panics::catch(|| self.trailing(step.since)).ok()?.ok()
    }

    /// An instance to make calls on, as the case's was when its history had the length `at`. Use it in [`Self::experiment`].
    pub(crate) fn fork(self, at: usize) -> Verdict<Fork> {
        match self.checkpoint(at) {
            Some(earlier) => self.fork_of(earlier),
            None if at == self.case.history.len() => {
                self.fork_by_cloning(self.case.state(), at, usize::MAX, self.case.now())
            }
            None => self.rebuild(at),
        }
    }

    /// A fork that is made as `earlier` was.
    pub(crate) fn fork_of(self, earlier: &Earlier) -> Verdict<Fork> {
        let Earlier::Cloned(Checkpoint { state, noted, position, now, .. }) = earlier else {
            return self.rebuild(earlier.at());
        };
        self.verify(&**state, noted)?;
        self.fork_by_cloning(&**state, earlier.at(), *position, *now)
    }

    /// A fork that goes through the first `at` records of the history again.
    pub(crate) fn rebuild(self, at: usize) -> Verdict<Fork> {
        let mut fork = Fork::empty(self.case)?;
        fork.catch_up(self.case, at)?;
        Ok(fork)
    }

    /// Makes a state with this `lineage` once more, from a copy of the case's state after `shared` records or else from
    /// nothing. `None` if the calls do not go as they went.
    pub(super) fn remake(self, lineage: &Lineage, shared: usize) -> Verdict<Option<Fork>> {
        let remade = || {
            let mut fork = (if shared == 0 { Fork::empty(self.case)? } else { self.fork(shared)? }).for_noise();
            fork.catch_up(self.case, lineage.at)?;
            Ok(lineage.retrace(self.case, &mut fork)?.then_some(fork))
        };
        Self::optional(remade)
    }

    /// For making calls once more than the case did. If that goes wrong, it is no fault of theirs.
    pub(crate) fn optional<T>(work: impl FnOnce() -> Verdict<Option<T>>) -> Verdict<Option<T>> {
        match panics::catch(work) {
            Ok(Ok(outcome)) => Ok(outcome),
            Ok(Err(stop)) if matches!(*stop, Stop::Again) => Err(stop),
            _ => Ok(None),
        }
    }

    /// Runs calls on forks. If they reach the original through a clone, their outcome is void and the case starts again.
    pub(crate) fn experiment<T>(self, run: impl FnOnce() -> Verdict<T>) -> Verdict<T> {
        let noted = if self.forks_are_clones() { self.note(self.case.state()) } else { None };
        let _muted = mute_labels();
        let outer = self.case.is_experimenting.replace(true);
        let outcome = run();
        self.case.is_experimenting.set(outer);
        self.verify(self.case.state(), &noted)?;
        outcome
    }

    /// Asks whether something `holds` between the state before a step and the present. A clone is asked only
    /// where it is a true stand-in for that state. `None` is no answer.
    pub(crate) fn ask(self, step: &Step, holds: &dyn Fn(&Earlier) -> Verdict<Option<bool>>) -> Verdict<Option<bool>> {
        let before = self.before(step)?;
        let Some(answer) = holds(&before)? else { return Ok(None) };
        let is_audited = !answer || (self.case.is_watched() && !self.case.is_retracing());
        if matches!(*before, Earlier::Cloned(_)) && is_audited && self.clones_mislead(step, holds, answer) {
            return self.case.knowledge.clones.distrust();
        }
        Ok(Some(answer))
    }

    /// A clone may lose what a law reads, such as a capacity, or share it with the state where `Debug` does not show
    /// that. So its `answer` is checked against a rebuilt state. Where they differ and a clone of that one goes the way
    /// of the first, clones are at fault. Otherwise it is the rebuilding, as with an id drawn at random.
    fn clones_mislead(self, step: &Step, holds: &dyn Fn(&Earlier) -> Verdict<Option<bool>>, answer: bool) -> bool {
        let agrees = |earlier: &Earlier| holds(earlier).is_ok_and(|again| again == Some(answer));
        let misleads = || {
            if agrees(&*self.trailing(step.since).ok()?) {
                return None;
            }
            let original = Earlier::Rebuilt(Box::new(self.rebuild(step.since).ok()?));
            let checkpoint = self.clone_of(original.state(), step.since, step.call.position, self.case.now())?;
            let clone = Earlier::Cloned(Checkpoint { noted: None, ..checkpoint });
            let is_lossy = agrees(&clone);
            let (false, Earlier::Rebuilt(mut original)) = (agrees(&original), original) else { return None };
            original.catch_up(self.case, self.case.history.len()).ok()?;
            Some(is_lossy || agrees(&clone))
        };
        // Calls that do not go as they went say nothing against clones.
        matches!(panics::catch(misleads), Ok(Some(true)))
    }

    /// Whether two runs of the calls so far differ anywhere in the state, whatever a view shows of it.
    pub(crate) fn is_noisy(self) -> Verdict<bool> {
        let again = self.remake(&Lineage::present(self.case), 0)?;
        let text = self.describe(self.case.state());
        Ok(again.is_none_or(|again| !debug_text::is_same(&self.describe(again.state()), &text)))
    }

    /// Whether a clone can stand in for the state in an experiment. It would have no tasks, no threads and no unique handles.
    pub(super) fn forks_are_clones(self) -> bool {
        self.cloner().is_some()
            && !self.case.instance.surroundings.has_background()
            && !self.case.source.handles.are_unique()
    }

    /// The state when the history had the length `at`.
    pub(super) fn at(self, at: usize) -> Verdict<Rc<Earlier>> {
        let Some(earlier) = self.checkpoint(at) else { return self.trailing(at) };
        if let Earlier::Cloned(checkpoint) = &**earlier {
            self.verify(&*checkpoint.state, &checkpoint.noted)?;
        }
        Ok(earlier.clone())
    }

    fn checkpoint(self, at: usize) -> Option<&'a Rc<Earlier>> {
        self.case.archive.checkpoints.iter().rfind(|earlier| earlier.at() == at)
    }

    fn trailing(self, at: usize) -> Verdict<Rc<Earlier>> {
        let trailing = match self.case.archive.trailing.take().filter(|trailing| trailing.at() <= at) {
            Some(trailing) if trailing.at() == at => trailing,
            behind => {
                let mut fork = match behind.and_then(Rc::into_inner) {
                    Some(Earlier::Rebuilt(fork)) => fork,
                    _ => Box::new(Fork::empty(self.case)?),
                };
                fork.catch_up(self.case, at)?;
                Rc::new(Earlier::Rebuilt(fork))
            }
        };
        self.case.archive.trailing.set(Some(trailing.clone()));
        Ok(trailing)
    }

    /// A clone would share the files, and could not be restarted by a constructor.
    fn cloner(self) -> Option<Cloner> {
        let Case { instance, knowledge, .. } = self.case;
        let is_whole = !instance.has_files() && instance.first_call.is_none();
        instance.plan.traits.clone.filter(|_| is_whole && !knowledge.clones.is_distrusted())
    }

    fn clone_of(self, state: &dyn Any, at: usize, position: usize, now: Duration) -> Option<Checkpoint> {
        let state = self.cloner()?(state);
        Some(Checkpoint { lineage: Lineage::original(at), position, now, noted: self.note(&*state), state })
    }

    fn fork_by_cloning(self, state: &dyn Any, at: usize, position: usize, now: Duration) -> Verdict<Fork> {
        match self.cloner().filter(|_| self.forks_are_clones()) {
            Some(clone) => Fork::holding(self.case, clone(state), at, position, now),
            None => self.rebuild(at),
        }
    }

    /// All the text that there is of `state`, for telling whether it changed.
    fn describe(self, state: &dyn Any) -> String {
        let plan = self.case.plan();
        debug_text::written(&|out| {
            plan.traits.write(state, out)?;
            plan.view.iter().chain(&self.case.archive.part).try_for_each(|lens| lens.write(state, &(), out))
        })
    }

    fn note(self, state: &dyn Any) -> Option<String> {
        self.case.knowledge.clones.note(self.case, self.case.plan().traits.may_share, || self.describe(state))
    }

    fn verify(self, state: &dyn Any, noted: &Option<String>) -> Verdict {
        self.case.knowledge.clones.verify(noted, || self.describe(state))
    }
}
