//! What has happened to a state, and making that happen again in another instance.

use super::overlap::{Member, Overlap, Timeouts};
use super::{Failure, FailureKind, Instance, Verdict};
use crate::draw::Mismatch;
use crate::draw::effects::{Act, Effects, Script};
use crate::host::runtime;
use crate::plan::{Answer, Arguments, Operation, Reply};
use crate::tape::{Choice, Kind, subtree};
use std::any::Any;
use std::rc::Rc;
use std::time::Duration;

/// A call that has been made.
#[derive(Debug, Clone)]
pub(crate) struct Call {
    pub operation: usize,
    /// Its place among the choices of the tape, and among the calls.
    pub at: usize,
    pub position: usize,
    /// What happened during it, if anything did.
    pub script: Option<Rc<Script>>,
}

impl Call {
    /// The same call with only some of what happened during it.
    pub(crate) fn keeping(&self, wanted: impl Fn(Act) -> bool) -> Self {
        Self { script: self.script.as_ref().map(|script| Rc::new(script.keeping(wanted))), ..*self }
    }

    /// The same call alone and without faults, with the values that it chose.
    pub(crate) fn clean(&self) -> Self {
        self.keeping(|act| act == Act::Choose)
    }

    pub(crate) fn has(&self, act: Act) -> bool {
        self.script.as_ref().is_some_and(|script| script.has(act))
    }

    pub(crate) fn met_a_fault(&self) -> bool {
        self.script.as_ref().is_some_and(|script| script.has_faults())
    }

    /// Whether both are of one operation, with the same choices for their arguments.
    pub(crate) fn is_twin_of(&self, other: &Self, tape: &[Choice]) -> bool {
        self.operation == other.operation
            && crate::tape::digest(self.arguments(tape)) == crate::tape::digest(other.arguments(tape))
    }

    fn arguments<'a>(&self, tape: &'a [Choice]) -> &'a [Choice] {
        &tape[self.at + 1..crate::tape::effects_of(tape, self.at).unwrap_or(crate::tape::end_of(tape, self.at))]
    }
}

/// One thing that happened to the state.
#[derive(Debug, Clone)]
pub(crate) enum Entry {
    Start(Call),
    Call(Call),
    /// A call that consumed the state, so the case went on as if it had not been made.
    Undone(Call),
    Group(Rc<[Call]>),
    /// A wait on the tape may have passed in several of these.
    Wait(Duration, Option<Rc<Script>>),
}

impl Entry {
    /// The calls of operations in it.
    pub(crate) fn calls(&self) -> &[Call] {
        match self {
            Self::Call(call) | Self::Undone(call) => std::slice::from_ref(call),
            Self::Group(calls) => calls,
            Self::Start(_) | Self::Wait(..) => &[],
        }
    }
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

    /// The arguments of a recorded call, as the present state gives them.
    pub(crate) fn arguments_of(&mut self, call: &Call, tape: &[Choice]) -> Option<Arguments> {
        let plan = self.plan.clone();
        self.redraw(&plan.operations.all[call.operation], subtree(tape, call.at), None)
    }

    fn effects_of(&self, script: Option<&Script>) -> Option<Effects> {
        script.map(|script| Effects::new(script.clone(), self.plan.constants.clone()))
    }

    /// Makes a call that has been made before. `None` if it leaves no state.
    fn call_again(&mut self, operation: &Operation, call: &Call, arguments: &mut dyn Any) -> Verdict<Option<Answer>> {
        let spare = self.spare_for(operation);
        self.context.source.handles.position = (call.position, call.position);
        let answer =
            self.with_effects(self.effects_of(call.script.as_deref()), |instance| instance.call(operation, arguments))?;
        if self.slot.is_empty() {
            self.slot.0 = spare;
        }
        Ok((!self.slot.is_empty()).then_some(answer))
    }

    /// Makes a recorded call out of its place, unless this state rules it out. `basis` is the state that it was drawn in.
    pub(crate) fn attempt(&mut self, call: &Call, tape: &[Choice], basis: Option<&dyn Any>) -> Verdict<Option<Answer>> {
        self.attempt_altered(call, tape, basis, &mut |_| true)
    }

    /// The same, once `alter` has changed the arguments and agreed.
    pub(crate) fn attempt_altered(
        &mut self,
        call: &Call,
        tape: &[Choice],
        basis: Option<&dyn Any>,
        alter: &mut dyn FnMut(&mut dyn Any) -> bool,
    ) -> Verdict<Option<Answer>> {
        let (plan, choices) = (self.plan.clone(), subtree(tape, call.at));
        let operation = &plan.operations.all[call.operation];
        if operation.reads_state {
            // A range drawn from the state is a precondition. A list drawn from it is only a supply of values.
            self.redraw(operation, choices, None);
            if self.context.source.cursor.mismatch == Some(Mismatch::OutOfRange) {
                return Ok(None);
            }
        }
        let Some(mut arguments) = self.redraw(operation, choices, basis) else { return Ok(None) };
        if alter(&mut *arguments) { self.attempt_with(call, &mut *arguments) } else { Ok(None) }
    }

    fn attempt_with(&mut self, call: &Call, arguments: &mut dyn Any) -> Verdict<Option<Answer>> {
        let (plan, current) = (self.plan.clone(), runtime::enter(&self.runtime));
        let operation = &plan.operations.all[call.operation];
        let is_allowed = operation.body.allows(self.state(), arguments);
        drop(current);
        if is_allowed { self.call_again(operation, call, arguments) } else { Ok(None) }
    }

    /// Makes the calls of an entry one at a time, in this `order`, and gives their replies in their own. `None` if the
    /// state rules one out.
    pub(crate) fn in_turn(&mut self, entry: &Entry, order: &[usize], tape: &[Choice]) -> Verdict<Option<Vec<Reply>>> {
        let Some(mut arguments) =
            entry.calls().iter().map(|call| self.arguments_of(call, tape)).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        // The calls of a group hand out no handles, and what they return is dropped at once.
        let wanted = matches!(entry, Entry::Group(_)).then(|| std::mem::take(&mut self.context.source.handles.wanted));
        let mut replies = vec![None; arguments.len()];
        for &member in order {
            self.context.wants.reply = true;
            let call = entry.calls()[member].keeping(|act| !matches!(act, Act::Join | Act::Switch));
            let answer = self.attempt_with(&call, &mut *arguments[member])?;
            replies[member] = answer.map(|answer| self.context.take_reply(answer));
        }
        wanted.into_iter().for_each(|wanted| self.context.source.handles.wanted = wanted);
        Ok(replies.into_iter().collect())
    }

    /// Goes through `history` as the instance that recorded it did.
    pub(crate) fn relive(&mut self, history: &[Entry], tape: &[Choice]) -> Verdict {
        let plan = self.plan.clone();
        for entry in history {
            let (operation, call) = match entry {
                Entry::Start(call) => (&plan.starts.all[call.operation], call),
                Entry::Call(call) => (&plan.operations.all[call.operation], call),
                Entry::Undone(_) => continue,
                Entry::Group(calls) => {
                    self.overlap_again(calls, tape)?;
                    continue;
                }
                Entry::Wait(duration, script) => {
                    self.with_effects(self.effects_of(script.as_deref()), |instance| {
                        instance.wait(*duration, &mut |_, _| true)
                    })?;
                    continue;
                }
            };
            let Some(mut arguments) = self.redraw(operation, subtree(tape, call.at), None) else {
                return unrepeatable();
            };
            if self.call_again(operation, call, &mut *arguments)?.is_none() {
                return unrepeatable();
            }
        }
        Ok(())
    }

    fn overlap_again(&mut self, calls: &[Call], tape: &[Choice]) -> Verdict {
        let member = |call: &Call| {
            let effects =
                Effects::new(call.script.as_deref().cloned().unwrap_or_default(), self.plan.constants.clone());
            Some(Member { operation: call.operation, arguments: self.arguments_of(call, tape)?, effects })
        };
        let (Some(members), mut overlap) = (calls.iter().map(member).collect(), Overlap::default()) else {
            return unrepeatable();
        };
        self.overlap(members, Timeouts::THOROUGH, false, &mut overlap)?;
        if overlap.stuck.is_empty() { Ok(()) } else { unrepeatable() }
    }
}

pub(super) fn unrepeatable<T>() -> Verdict<T> {
    let detail = "making the same calls again gave another state, so an earlier state cannot be rebuilt".to_owned();
    Failure::new(FailureKind::Unrepeatable, detail).raise()
}
