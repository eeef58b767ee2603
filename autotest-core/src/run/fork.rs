//! A second instance, which goes through a case's history or departs from it.

use super::instance::{Instance, Look};
use super::overlap::Member;
use super::{Call, Case, Record, built};
use crate::draw::effects::{Act, Effects, Script};
use crate::draw::{Mismatch, Source};
use crate::host::threads::Timeouts;
use crate::plan::{Arguments, Detail, Failure, FailureKind, Operation, Output, Reply, Request, Slot, Verdict};
use crate::tape::{Choice, Kind, subtree};
use std::any::Any;
use std::rc::Rc;
use std::time::Duration;

/// Changes the arguments of a call, and says whether it is to be made with them.
pub(crate) type Alteration = Rc<dyn Fn(&mut dyn Any) -> bool>;

/// Something that was done to a fork, and not to the case.
#[derive(Clone)]
enum Deviation {
    Call(Call, Option<Alteration>),
    Wait(Duration),
    Restart,
}

/// How a state came about, which is all that it takes to make it again.
#[derive(Clone, Default)]
pub(crate) struct Lineage {
    /// How many records of the history it shares with the case.
    pub(super) at: usize,
    /// It got there by making the calls again, and is neither the case's own state nor a clone of that.
    pub(super) is_rebuilt: bool,
    deviations: Vec<Deviation>,
}

/// A state that knows its lineage.
#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    pub state: &'a dyn Any,
    pub(super) lineage: &'a Lineage,
}

pub(crate) struct Fork {
    pub instance: Instance,
    /// Draws recorded calls again, and keeps what they return.
    pub(super) source: Source,
    lineage: Lineage,
}

impl Lineage {
    /// That of the case's own state, when its history had the length `at`.
    pub(super) const fn original(at: usize) -> Self {
        Self { at, is_rebuilt: false, deviations: Vec::new() }
    }

    pub(super) fn is_of_the_case(&self) -> bool {
        self.deviations.is_empty()
    }

    /// Does to a `fork` at the same place what was done here. False if the state rules a call out this time.
    pub(super) fn retrace(&self, case: &Case, fork: &mut Fork) -> Verdict<bool> {
        for deviation in &self.deviations {
            match deviation {
                Deviation::Call(call, alter) => {
                    if fork.attempt_altered(case, call, alter.clone(), &Request::default())?.is_none() {
                        return Ok(false);
                    }
                }
                Deviation::Wait(duration) => fork.wait(*duration, &mut |_, _| true)?,
                Deviation::Restart => fork.restart()?,
            }
        }
        Ok(true)
    }
}

impl Fork {
    /// One that is yet to start.
    pub(super) fn empty(case: &Case) -> Verdict<Self> {
        let mut instance = Instance::new(case.instance.plan.clone(), case.instance.surroundings.heartbeat.clone());
        if case.plan().settings.tokio {
            instance.surroundings.boot(case.knowledge.holds_instants.get())?;
        }
        let mut source = built::source_for(case.plan());
        source.handles.by_recorded_position = true;
        Ok(Self { instance, source, lineage: Lineage { is_rebuilt: true, ..Lineage::default() } })
    }

    /// One with a clone of the state from before the call at `position`.
    pub(super) fn holding(
        case: &Case,
        clone: Box<dyn Any>,
        at: usize,
        position: usize,
        now: Duration,
    ) -> Verdict<Self> {
        let mut fork = Self::empty(case)?;
        fork.instance.slot = Slot(Some(clone));
        fork.instance.surroundings.now = now;
        fork.source.handles = case.source.handles.copy_before(position);
        fork.lineage = Lineage::original(at);
        Ok(fork)
    }

    pub(crate) fn state(&self) -> &dyn Any {
        self.instance.state()
    }

    pub(crate) fn version(&self) -> Version<'_> {
        Version { state: self.state(), lineage: &self.lineage }
    }

    pub(crate) fn now(&self) -> Duration {
        self.instance.surroundings.now
    }

    /// Goes on through the history as the case did, until it has seen `at` records.
    pub(crate) fn catch_up(&mut self, case: &Case, at: usize) -> Verdict {
        for record in &case.history[self.lineage.at..at] {
            let is_repeated = match record {
                Record::Start(call) => self.relive(&case.plan().starts.all[call.operation], call, case.tape())?,
                Record::Call(call) => self.relive(case.operation(call), call, case.tape())?,
                Record::Undone(_) => true,
                Record::Group(calls) => self.overlap(calls, case.tape())?,
                Record::Wait(duration, script) => {
                    let effects = self.effects_of(script.as_deref());
                    self.instance.meeting(effects, |it| it.wait(*duration, &mut self.source, &mut |_, _| true))?;
                    true
                }
            };
            if !is_repeated {
                return unrepeatable();
            }
            self.lineage.at += 1;
        }
        Ok(())
    }

    /// Makes a recorded call, in its place or out of it, unless this state rules it out.
    pub(crate) fn attempt(&mut self, case: &Case, call: &Call) -> Verdict<Option<Output>> {
        self.attempt_altered(case, call, None, &Request::default())
    }

    /// Makes it once its arguments have been altered. Arguments that come from the state are those that the call had.
    pub(crate) fn attempt_altered(
        &mut self,
        case: &Case,
        call: &Call,
        alter: Option<Alteration>,
        request: &Request,
    ) -> Verdict<Option<Output>> {
        let has_called = self.lineage.deviations.iter().any(|deviation| matches!(deviation, Deviation::Call(..)));
        let needs_basis = case.operation(call).reads_state && (has_called || self.lineage.at != call.since);
        let earlier =
            (needs_basis && call.since < case.history.len()).then(|| case.past().at(call.since)).transpose()?;
        let basis = needs_basis.then(|| earlier.as_ref().map_or(case.state(), |earlier| earlier.state()));
        let Some(mut arguments) = self.arguments_out_of_place(call, case.tape(), basis) else { return Ok(None) };
        if alter.as_ref().is_some_and(|alter| !alter(&mut *arguments)) {
            return Ok(None);
        }
        self.lineage.deviations.push(Deviation::Call(call.clone(), alter));
        self.call_if_allowed(call, &mut *arguments, request)
    }

    /// Makes a call that lies on another `tape`, with the arguments that this state gives. No lineage can tell of that.
    pub(crate) fn improvise(&mut self, call: &Call, tape: &[Choice]) -> Verdict<Option<Output>> {
        let Some(mut arguments) = self.arguments_out_of_place(call, tape, None) else { return Ok(None) };
        self.call_if_allowed(call, &mut *arguments, &Request::default())
    }

    /// Goes through the next record of the history with its calls one at a time, in this `order`, and gives their
    /// replies in their own. `None` if the state rules one out.
    pub(crate) fn in_turn(&mut self, case: &Case, order: &[usize]) -> Verdict<Option<Vec<Reply>>> {
        let record = &case.history[self.lineage.at];
        self.lineage.at += 1;
        let arguments = record.calls().iter().map(|call| self.arguments_of(call, case.tape()));
        let Some(mut arguments) = arguments.collect::<Option<Vec<_>>>() else { return Ok(None) };
        // The calls of a group hand out no handles, and what they return is dropped at once.
        let wanted = matches!(record, Record::Group(_)).then(|| std::mem::take(&mut self.source.handles.wanted));
        let mut replies = vec![None; arguments.len()];
        for &member in order {
            let call = record.calls()[member].keeping(|act| !matches!(act, Act::Join | Act::Switch));
            let request = Request { detail: Detail::Whole, ..Request::default() };
            replies[member] =
                self.call_if_allowed(&call, &mut *arguments[member], &request)?.map(|output| output.reply());
        }
        if let Some(wanted) = wanted {
            self.source.handles.wanted = wanted;
        }
        Ok(replies.into_iter().collect())
    }

    pub(crate) fn wait(&mut self, duration: Duration, look: Look<'_>) -> Verdict {
        let start = self.now();
        self.instance.wait(duration, &mut self.source, look)?;
        self.lineage.deviations.push(Deviation::Wait(self.now() - start));
        Ok(())
    }

    pub(crate) fn restart(&mut self) -> Verdict {
        self.lineage.deviations.push(Deviation::Restart);
        self.instance.restart(&mut self.source, &Request::default()).map(drop)
    }

    /// The arguments of a recorded call, as the present state gives them.
    pub(crate) fn arguments_of(&mut self, call: &Call, tape: &[Choice]) -> Option<Arguments> {
        let plan = self.instance.plan.clone();
        self.redraw(&plan.operations.all[call.operation], call, tape, None)
    }

    /// The arguments of a recorded call as `basis` gives them, unless the present state rules them out.
    fn arguments_out_of_place(&mut self, call: &Call, tape: &[Choice], basis: Option<&dyn Any>) -> Option<Arguments> {
        let plan = self.instance.plan.clone();
        let operation = &plan.operations.all[call.operation];
        if operation.reads_state {
            // A range drawn from the state is a precondition. A list drawn from it is only a supply of values.
            self.redraw(operation, call, tape, None);
            if self.source.cursor.mismatch == Some(Mismatch::OutOfRange) {
                return None;
            }
        }
        self.redraw(operation, call, tape, basis)
    }

    fn redraw(
        &mut self,
        operation: &Operation,
        call: &Call,
        tape: &[Choice],
        basis: Option<&dyn Any>,
    ) -> Option<Arguments> {
        let mut arguments = operation.body.no_arguments();
        self.source.follow(subtree(tape, call.at));
        self.source.open(Choice::new(Kind::Call, 0, 0, 0));
        let state = basis.unwrap_or(self.instance.state());
        let draw = || operation.body.draw(state, &mut self.source, &mut *arguments, false);
        let is_drawn = self.instance.surroundings.entrance().enter(draw);
        (is_drawn && self.source.cursor.mismatch != Some(Mismatch::NoHandle)).then_some(arguments)
    }

    /// Makes a call in its place. False if it does not go as it went.
    fn relive(&mut self, operation: &Operation, call: &Call, tape: &[Choice]) -> Verdict<bool> {
        let Some(mut arguments) = self.redraw(operation, call, tape, None) else { return Ok(false) };
        Ok(self.call(operation, call, &mut *arguments, &Request::default())?.is_some())
    }

    fn call_if_allowed(&mut self, call: &Call, arguments: &mut dyn Any, request: &Request) -> Verdict<Option<Output>> {
        let plan = self.instance.plan.clone();
        let operation = &plan.operations.all[call.operation];
        let is_allowed = self.instance.surroundings.entrance().enter(|| operation.body.allows(self.state(), arguments));
        if is_allowed { self.call(operation, call, arguments, request) } else { Ok(None) }
    }

    /// Makes a call with the faults that it met. `None` if it leaves no state.
    fn call(
        &mut self,
        operation: &Operation,
        call: &Call,
        arguments: &mut dyn Any,
        request: &Request,
    ) -> Verdict<Option<Output>> {
        let spare = self.instance.spare_for(operation);
        let effects = self.effects_of(call.script.as_deref());
        self.source.handles.position = (call.position, call.position);
        let output = self.instance.meeting(effects, |it| it.call(operation, arguments, &mut self.source, request))?;
        if self.instance.slot.is_empty() {
            self.instance.slot.0 = spare;
        }
        Ok((!self.instance.slot.is_empty()).then_some(output))
    }

    /// Makes the calls of a group with the switches that they had. False if they do not go as they went.
    fn overlap(&mut self, calls: &[Call], tape: &[Choice]) -> Verdict<bool> {
        let Some(members) = calls.iter().map(|call| self.member(call, tape)).collect() else { return Ok(false) };
        let overlap = self.instance.overlap(members, Timeouts::THOROUGH, false);
        overlap.verdict.map(|()| overlap.stuck.is_empty())
    }

    pub(super) fn member(&mut self, call: &Call, tape: &[Choice]) -> Option<Member> {
        let effects = self.effects_of(Some(call.script.as_deref().unwrap_or(&Script::default())))?;
        Some(Member { operation: call.operation, arguments: self.arguments_of(call, tape)?, effects })
    }

    fn effects_of(&self, script: Option<&Script>) -> Option<Effects> {
        script.map(|script| Effects::new(script.clone(), self.instance.plan.constants.clone()))
    }
}

impl Drop for Fork {
    fn drop(&mut self) {
        self.instance.clear(|| self.source.handles.clear());
    }
}

pub(super) fn unrepeatable<T>() -> Verdict<T> {
    let detail = "making the same calls again gave another state, so an earlier state cannot be rebuilt".to_owned();
    Failure::new(FailureKind::Unrepeatable, detail).raise()
}
