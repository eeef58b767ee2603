//! What has happened to a state, and making that happen again in another instance.

use super::{Failure, FailureKind, Instance, Verdict};
use crate::draw::Mismatch;
use crate::host::runtime;
use crate::plan::{Answer, Arguments, Operation};
use crate::tape::{Choice, Kind, subtree};
use std::any::Any;
use std::time::Duration;

/// One thing that happened to the state.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Entry {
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

impl Instance {
    fn redraw(&mut self, operation: &Operation, call: &[Choice], basis: Option<&dyn Any>) -> Option<Arguments> {
        let _current = runtime::enter(&self.runtime);
        let (source, mut arguments) = (&mut self.context.source, operation.body.no_arguments());
        source.follow(call);
        source.open(Choice::new(Kind::Call, 0, 0, 0));
        let drawn = operation.body.draw(basis.unwrap_or(self.slot.value()), source, &mut *arguments, false);
        (drawn && source.cursor.mismatch != Some(Mismatch::NoHandle)).then_some(arguments)
    }

    /// Makes a call that has been made before. `None` if it leaves no state.
    fn call_again(
        &mut self,
        operation: &Operation,
        arguments: &mut dyn Any,
        position: usize,
    ) -> Verdict<Option<Answer>> {
        let spare = self.spare_for(operation);
        self.context.source.handles.position = (position, position);
        let answer = self.call(operation, arguments)?;
        if self.slot.is_empty() {
            self.slot.0 = spare;
        }
        Ok((!self.slot.is_empty()).then_some(answer))
    }

    /// Makes a recorded call out of its place, unless this state rules it out. `basis` is the state that it was drawn in.
    pub(crate) fn attempt(
        &mut self,
        entry: &Entry,
        tape: &[Choice],
        basis: Option<&dyn Any>,
    ) -> Verdict<Option<Answer>> {
        self.attempt_altered(entry, tape, basis, &mut |_| true)
    }

    /// The same, once `alter` has changed the arguments and agreed.
    pub(crate) fn attempt_altered(
        &mut self,
        entry: &Entry,
        tape: &[Choice],
        basis: Option<&dyn Any>,
        alter: &mut dyn FnMut(&mut dyn Any) -> bool,
    ) -> Verdict<Option<Answer>> {
        let (plan, &Entry::Call { operation, at, position, .. }) = (self.plan.clone(), entry) else { return Ok(None) };
        let (operation, call, runtime) = (&plan.operations.all[operation], subtree(tape, at), self.runtime.clone());
        let _current = runtime::enter(&runtime);
        if operation.reads_state {
            // A range drawn from the state is a precondition. A list drawn from it is only a supply of values.
            self.redraw(operation, call, None);
            if self.context.source.cursor.mismatch == Some(Mismatch::OutOfRange) {
                return Ok(None);
            }
        }
        let Some(mut arguments) = self.redraw(operation, call, basis) else { return Ok(None) };
        if !alter(&mut *arguments) || !operation.body.allows(self.state(), &*arguments) {
            return Ok(None);
        }
        self.call_again(operation, &mut *arguments, position)
    }

    /// Goes through `history` as the instance that recorded it did.
    pub(crate) fn relive(&mut self, history: &[Entry], tape: &[Choice]) -> Verdict {
        let plan = self.plan.clone();
        for entry in history {
            let (operation, at, position) = match *entry {
                Entry::Start { start } => (&plan.starts.all[start], 0, 0),
                Entry::Call { undone: true, .. } => continue,
                Entry::Call { operation, at, position, .. } => (&plan.operations.all[operation], at, position),
                Entry::Wait(duration) => {
                    self.wait(duration, &mut |_, _| true)?;
                    continue;
                }
            };
            let Some(mut arguments) = self.redraw(operation, subtree(tape, at), None) else { return unrepeatable() };
            if self.call_again(operation, &mut *arguments, position)?.is_none() {
                return unrepeatable();
            }
        }
        Ok(())
    }
}

pub(super) fn unrepeatable<T>() -> Verdict<T> {
    let detail = "making the same calls again gave another state, so an earlier state cannot be rebuilt".to_owned();
    Failure::new(FailureKind::Unrepeatable, detail).raise()
}
