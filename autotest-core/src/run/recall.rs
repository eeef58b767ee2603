//! The ways back to a case's earlier states: clones where they can be trusted, and otherwise the same calls made again.

use super::{Call, Case, Entry, Instance, Verdict};
use crate::draw::Cloner;
use crate::host::{debug_text, panics};
use crate::plan::Phase;
use std::any::Any;
use std::collections::VecDeque;
use std::time::Duration;

/// A clone of the state from before a call.
struct Checkpoint {
    since: usize,
    position: usize,
    now: Duration,
    state: Box<dyn Any>,
    text: Option<String>,
}

#[derive(Default)]
pub(super) struct Recall {
    checkpoints: VecDeque<Checkpoint>,
    /// A rebuilt instance that trails the case's own, and how much of the history it has seen.
    trailing: Option<(Instance, usize)>,
}

impl Recall {
    pub(super) fn clear(&mut self) {
        self.trailing = None;
        self.checkpoints.clear();
    }
}

impl Case {
    /// Whether a clone can stand in for the state in an experiment. A clone would have no tasks and no unique handles.
    pub(crate) fn copies_are_cheap(&self) -> bool {
        self.cloner().is_some() && !self.plan().settings.tokio && !self.instance.context.source.handles.are_unique()
    }

    pub(crate) fn cloner(&self) -> Option<Cloner> {
        self.plan().traits.clone.filter(|_| !self.audits.clones.shares())
    }

    /// All the text that there is of `state`, for telling whether it changed.
    fn describe(&self, state: &dyn Any) -> String {
        debug_text::written(&|out| {
            self.plan().traits.write(state, out)?;
            self.plan().view.iter().chain(&self.interest.part).try_for_each(|lens| lens.write(state, &(), out))
        })
    }

    fn note(&self, state: &dyn Any) -> Option<String> {
        self.audits.clones.note(&self.effort, self.plan().traits.may_share, || self.describe(state))
    }

    fn verify(&self, state: &dyn Any, noted: &Option<String>) -> Verdict {
        self.audits.clones.verify(noted, || self.describe(state))
    }

    /// Keeps a clone of the state before the coming step, and of no more than `depth` such states.
    pub(crate) fn checkpoint(&mut self, depth: usize) {
        let Some(clone) = self.cloner() else { return };
        if self.recall.checkpoints.len() >= depth {
            self.recall.checkpoints.pop_front();
        }
        let state = clone(self.state());
        let (text, since, position) = (self.note(&*state), self.step.since, self.step.position);
        self.recall.checkpoints.push_back(Checkpoint { since, position, now: self.now(), state, text });
    }

    fn latest_checkpoint(&self) -> Option<&Checkpoint> {
        self.recall.checkpoints.back().filter(|checkpoint| checkpoint.since == self.step.since)
    }

    /// Makes [`Self::old`] available for the latest step.
    pub(crate) fn recall(&mut self) -> Verdict {
        match self.latest_checkpoint() {
            Some(checkpoint) => self.verify(&*checkpoint.state, &checkpoint.text),
            None => self.recall_rebuilt(),
        }
    }

    /// Makes [`Self::rebuilt_old`] available for it.
    fn recall_rebuilt(&mut self) -> Verdict {
        let (mut instance, seen) = match self.recall.trailing.take() {
            Some(trailing) => trailing,
            None => (self.instance.sibling()?, 0),
        };
        instance.relive(&self.history[seen..self.step.since], self.tape())?;
        self.recall.trailing = Some((instance, self.step.since));
        Ok(())
    }

    /// The same for a check that can do without it, where the calls do not go as they went.
    pub(crate) fn try_to_rebuild_old(&mut self) -> bool {
        matches!(panics::catch(|| self.recall_rebuilt()), Ok(Ok(())))
    }

    /// The state before the latest step. Call [`Self::recall`] first.
    pub(crate) fn old(&self) -> &dyn Any {
        self.latest_checkpoint().map_or_else(|| self.rebuilt_old(), |checkpoint| &*checkpoint.state)
    }

    pub(crate) fn rebuilt_old(&self) -> &dyn Any {
        self.recall.trailing.as_ref().expect("a state is recalled before it is read").0.state()
    }

    /// Whether [`Self::old`] came from making the calls again.
    pub(crate) fn old_is_rebuilt(&self) -> bool {
        self.latest_checkpoint().is_none()
    }

    /// An instance of its own, made by going through the first `length` entries of the history again.
    pub(crate) fn rebuilt(&self, length: usize) -> Verdict<Instance> {
        let mut instance = self.instance.sibling()?;
        instance.relive(&self.history[..length], self.tape())?;
        Ok(instance)
    }

    /// An instance as the case's was when its history had this length. Use it inside [`Self::experiment`].
    pub(crate) fn copy(&self, length: usize) -> Verdict<Instance> {
        let Some(clone) = self.cloner().filter(|_| self.copies_are_cheap()) else { return self.rebuilt(length) };
        let (state, position, now) = match self.recall.checkpoints.iter().find(|checkpoint| checkpoint.since == length)
        {
            Some(checkpoint) => {
                self.verify(&*checkpoint.state, &checkpoint.text)?;
                (&*checkpoint.state, checkpoint.position, checkpoint.now)
            }
            None if length == self.history.len() => (self.state(), usize::MAX, self.now()),
            None => return self.rebuilt(length),
        };
        let mut copy = self.instance.sibling()?;
        (copy.slot.0, copy.now) = (Some(clone(state)), now);
        copy.context.source.handles = self.instance.context.source.handles.copy_before(position);
        Ok(copy)
    }

    /// Runs calls on copies. If they reach the original through a clone, their outcome is void and the case starts again.
    pub(crate) fn experiment<T>(&mut self, run: impl FnOnce(&Self) -> Verdict<T>) -> Verdict<T> {
        let noted = if self.copies_are_cheap() { self.note(self.state()) } else { None };
        let phase = self.enter(Phase::Experiment);
        let outcome = run(self);
        self.enter(phase);
        self.verify(self.state(), &noted)?;
        outcome
    }

    /// Puts back the state that the latest call consumed.
    pub(super) fn restore(&mut self, call: Call, spare: Option<Box<dyn Any>>) -> Verdict {
        if spare.is_some() {
            self.instance.slot.0 = spare;
            self.history.push(Entry::Call(call));
            return Ok(());
        }
        let has_next = std::mem::take(&mut self.instance.context.record.holds_next);
        self.history.push(if has_next { Entry::Call(call) } else { Entry::Undone(call) });
        let mut rebuilt = self.rebuilt(self.history.len())?;
        let (ours, theirs) = (&mut self.instance, &mut rebuilt);
        std::mem::swap(&mut ours.slot, &mut theirs.slot);
        std::mem::swap(&mut ours.runtime, &mut theirs.runtime);
        ours.context.source.handles.exchange(&mut theirs.context.source.handles);
        ours.now = theirs.now;
        Ok(())
    }
}
