//! A second instance, which goes through a case's history or departs from it.

use super::instance::{Instance, Look};
use super::overlap::{Member, Overlap, Pace};
use super::{Call, Case, Record, built};
use crate::draw::effects::{Effects, Script};
use crate::draw::{Mismatch, Source};
use crate::host::Skip;
use crate::host::labels::mute_labels;
use crate::host::threads::Timeouts;
use crate::plan::{Arguments, Detail, Operation, Output, Reply, Request, Slot, Stop, Verdict};
use crate::tape::{Choice, Kind, subtree};
use crate::world::files::Shutdown;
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
    Restart(Shutdown),
    Foresight(Call),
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
    /// For each call that it has relived whose arguments come from the state, its position and a second set of them.
    own_arguments: Vec<(usize, Arguments)>,
    /// It has been given arguments that come from the state of another instance.
    pub has_foreign_arguments: bool,
}

impl Lineage {
    /// That of the case's own state, when its history had the length `at`.
    pub(super) const fn original(at: usize) -> Self {
        Self { at, is_rebuilt: false, deviations: Vec::new() }
    }

    pub(super) fn present(case: &Case) -> Self {
        Self::original(case.history.len())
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
                Deviation::Restart(shutdown) => fork.restart(*shutdown)?,
                Deviation::Foresight(call) => fork.foresee(case, call),
            }
        }
        Ok(true)
    }
}

impl Fork {
    /// One that is yet to start.
    pub(super) fn empty(case: &Case) -> Verdict<Self> {
        let original = &case.instance.surroundings;
        let mut instance =
            Instance::new(case.instance.plan.clone(), original.heartbeat.clone(), original.disk.sibling());
        instance.surroundings.set_world(original.world.as_ref().map(|world| world.sibling()));
        instance.surroundings.is_apart = instance.surroundings.world.is_some();
        instance.is_rerun = true;
        if case.plan().settings.tokio {
            instance.surroundings.boot()?;
        }
        let mut source = built::source_for(case.plan(), &instance.surroundings.disk);
        source.handles.by_recorded_position = true;
        let lineage = Lineage { is_rebuilt: true, ..Lineage::default() };
        Ok(Self { instance, source, lineage, own_arguments: Vec::new(), has_foreign_arguments: false })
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
        fork.instance.surroundings.set_world(case.instance.surroundings.world.as_ref().map(|world| world.copy_at(now)));
        fork.source.handles = case.source.handles.copy_before(position);
        fork.lineage = Lineage::original(at);
        Ok(fork)
    }

    /// Makes it one whose times differ from the case's, as those of a real rerun would.
    pub(crate) fn for_noise(self) -> Self {
        self.instance.surroundings.world.iter().for_each(|world| world.run_ahead());
        self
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
        let _muted = mute_labels();
        for record in &case.history[self.lineage.at..at] {
            let is_repeated = match record {
                Record::Start(call) => self.relive(&case.plan().starts.all[call.operation], call, case.tape())?,
                Record::Call(call) => self.relive(case.operation(call), call, case.tape())?,
                Record::Undone(_) => true,
                Record::Group(calls, handovers) => self.overlap_again(case, calls, handovers)?.is_some(),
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
        let Some(mut arguments) = self.arguments_as_they_were(case, call)? else { return Ok(None) };
        if alter.as_ref().is_some_and(|alter| !alter(&mut *arguments)) {
            return Ok(None);
        }
        self.lineage.deviations.push(Deviation::Call(call.clone(), alter));
        self.call_if_allowed(call, &mut *arguments, request)
    }

    /// Draws the arguments of a later call from the present state, to make it with when it comes.
    pub(crate) fn foresee(&mut self, case: &Case, call: &Call) {
        self.lineage.deviations.push(Deviation::Foresight(call.clone()));
        let own = self.arguments_of(call, case.tape());
        self.own_arguments.extend(own.map(|own| (call.position, own)));
    }

    /// An id that was drawn from the state means nothing to an instance with other ids, so its own are preferred.
    fn arguments_as_they_were(&mut self, case: &Case, call: &Call) -> Verdict<Option<Arguments>> {
        let has_called = self.lineage.deviations.iter().any(|deviation| matches!(deviation, Deviation::Call(..)));
        if !case.operation(call).reads_state || (!has_called && self.lineage.at == call.since) {
            return Ok(self.arguments_out_of_place(call, case.tape(), None));
        }
        if let Some(at) = self.own_arguments.iter().position(|(position, _)| *position == call.position) {
            let (_, own) = self.own_arguments.swap_remove(at);
            return Ok(self.is_in_range(call, case.tape()).then_some(own));
        }
        let earlier = (call.since < case.history.len()).then(|| case.past().at(call.since)).transpose()?;
        self.has_foreign_arguments |=
            self.lineage.is_rebuilt || earlier.as_ref().is_some_and(|earlier| earlier.version().lineage.is_rebuilt);
        let basis = earlier.as_ref().map_or(case.state(), |earlier| earlier.state());
        Ok(self.arguments_out_of_place(call, case.tape(), Some(basis)))
    }

    /// Makes a call that lies on another `tape`, with the arguments that this state gives. No lineage can tell of that.
    pub(crate) fn improvise(&mut self, call: &Call, tape: &[Choice]) -> Verdict<Option<Output>> {
        let Some(mut arguments) = self.arguments_out_of_place(call, tape, None) else { return Ok(None) };
        self.call_if_allowed(call, &mut *arguments, &Request::default())
    }

    /// Goes through the next record of the history, and gives the replies of its calls. `None` if it cannot. Those of a
    /// group are made one at a time if an `order` is given, and otherwise as they were.
    pub(crate) fn next_replies(
        &mut self,
        case: &Case,
        order: Option<&[usize]>,
        timeouts: Timeouts,
    ) -> Verdict<Option<Vec<Reply>>> {
        let replies = match (&case.history[self.lineage.at], order) {
            (Record::Call(call), _) => {
                let Some(mut arguments) = self.arguments_of(call, case.tape()) else { return Ok(None) };
                let request = Request { detail: Detail::Comparable, ..Request::default() };
                self.call_if_allowed(call, &mut *arguments, &request)?.map(|output| vec![output.reply()])
            }
            (Record::Group(calls, handovers), None) => self.overlap_again(case, calls, handovers)?,
            (Record::Group(calls, _), Some(order)) => {
                let alone = calls.iter().map(|call| call.keeping(|act| !act.is_of_a_schedule()));
                let overlap = self.overlap(case, &Vec::from_iter(alone), Pace::InTurn(order), timeouts)?;
                overlap.filter(|overlap| !overlap.stints.did_overlap()).and_then(Overlap::into_replies)
            }
            _ => return self.catch_up(case, self.lineage.at + 1).map(|()| Some(Vec::new())),
        };
        self.lineage.at += 1;
        Ok(replies)
    }

    pub(crate) fn wait(&mut self, duration: Duration, look: Look<'_>) -> Verdict {
        let _muted = mute_labels();
        let start = self.now();
        self.instance.wait(duration, &mut self.source, look)?;
        self.lineage.deviations.push(Deviation::Wait(self.now() - start));
        Ok(())
    }

    pub(crate) fn restart(&mut self, shutdown: Shutdown) -> Verdict {
        let _muted = mute_labels();
        self.lineage.deviations.push(Deviation::Restart(shutdown));
        self.instance.restart(shutdown, &mut self.source, &Request::default()).map(drop)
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
        if operation.reads_state && !self.is_in_range(call, tape) {
            return None;
        }
        self.redraw(operation, call, tape, basis)
    }

    /// A range drawn from the state is a precondition. A list drawn from it is only a supply of values.
    fn is_in_range(&mut self, call: &Call, tape: &[Choice]) -> bool {
        self.arguments_of(call, tape);
        self.source.cursor.mismatch != Some(Mismatch::OutOfRange)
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
        self.source.folders.begin_call(call.position);
        self.source.open(Choice::new(Kind::Call, 0, 0, 0));
        let state = basis.unwrap_or(self.instance.state());
        let draw = || operation.body.draw(state, &mut self.source, &mut *arguments, false);
        let is_drawn = self.instance.surroundings.entrance().enter(draw);
        (is_drawn && self.source.cursor.mismatch != Some(Mismatch::NoHandle)).then_some(arguments)
    }

    /// Makes a call in its place. False if it does not go as it went.
    fn relive(&mut self, operation: &Operation, call: &Call, tape: &[Choice]) -> Verdict<bool> {
        let Some(mut arguments) = self.redraw(operation, call, tape, None) else { return Ok(false) };
        if operation.reads_state {
            let own = self.redraw(operation, call, tape, None);
            self.own_arguments.extend(own.map(|own| (call.position, own)));
        }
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
        let _muted = mute_labels();
        let spare = self.instance.spare_for(operation);
        let effects = self.effects_of(call.script.as_deref());
        self.source.handles.position = (call.position, call.position);
        let output = self.instance.meeting(effects, |it| it.call(operation, arguments, &mut self.source, request))?;
        if self.instance.slot.is_empty() {
            self.instance.slot.0 = spare;
        }
        Ok((!self.instance.slot.is_empty()).then_some(output))
    }

    /// Makes the calls of a group as the case did, and gives their replies. `None` if they take other turns.
    fn overlap_again(&mut self, case: &Case, calls: &[Call], handovers: &[usize]) -> Verdict<Option<Vec<Reply>>> {
        let overlap = self.overlap(case, calls, case.pace, Timeouts::THOROUGH)?;
        Ok(overlap.filter(|overlap| overlap.handovers == handovers).and_then(Overlap::into_replies))
    }

    /// Makes the calls of a group, unless this state rules one out.
    fn overlap(&mut self, case: &Case, calls: &[Call], pace: Pace<'_>, timeouts: Timeouts) -> Verdict<Option<Overlap>> {
        let _muted = mute_labels();
        let members: Option<Vec<Member>> = calls.iter().map(|call| self.member(call, case.tape())).collect();
        let is_allowed =
            |member: &Member| case.plan().operations.all[member.operation].may_begin(self.state(), &*member.arguments);
        let members =
            self.instance.surroundings.entrance().enter(|| members.filter(|members| members.iter().all(is_allowed)));
        let Some(members) = members else { return Ok(None) };
        let mut overlap = self.instance.overlap(members, pace, timeouts, false);
        std::mem::replace(&mut overlap.verdict, Ok(())).map(|()| Some(overlap))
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
        let _muted = mute_labels();
        self.instance.clear(|| {
            self.own_arguments.clear();
            self.source.handles.clear();
        });
    }
}

pub(super) fn unrepeatable<T>() -> Verdict<T> {
    Stop::Discarded(Skip::Unrepeatable).raise()
}
