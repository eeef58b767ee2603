//! A step of a case: as it is drawn, as it turned out, and as the history keeps it.

use crate::draw::effects::{Act, Script};
use crate::host::threads::Stint;
use crate::plan::{Answer, Arguments, Output, Reply};
use crate::tape::{self, Choice, Kind};
use std::any::Any;
use std::rc::Rc;
use std::time::Duration;

/// A call of a case, which can be made again from the tape.
#[derive(Debug, Clone, Default)]
pub(crate) struct Call {
    pub operation: usize,
    /// Its place among the choices of the tape, and among the calls.
    pub at: usize,
    pub position: usize,
    /// The length of the history before it.
    pub since: usize,
    /// Its number in the report, if this run is being put into words.
    pub line: Option<usize>,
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

    /// Whether the next step comes before the tasks that this call left have run.
    #[inline(always)]
    pub(crate) fn defers_tasks(&self) -> bool {
        matches!(&self.script, Some(script) if script.has(Act::DeferTasks) && !script.has(Act::Crash))
    }

    /// Whether both are of one operation, with the same choices for their arguments.
    pub(crate) fn is_twin_of(&self, other: &Self, tape: &[Choice]) -> bool {
        self.operation == other.operation && self.digest_of_arguments(tape) == other.digest_of_arguments(tape)
    }

    pub(crate) fn digest_of_arguments(&self, tape: &[Choice]) -> u64 {
        tape::digest(self.arguments(tape))
    }

    /// Whether one of its arguments is what an earlier call returned.
    pub(crate) fn takes_a_handle(&self, tape: &[Choice]) -> bool {
        self.arguments(tape).iter().any(|choice| choice.kind == Kind::Handle)
    }

    fn arguments<'a>(&self, tape: &'a [Choice]) -> &'a [Choice] {
        &tape[self.at + 1..tape::effects_of(tape, self.at).unwrap_or(tape::end_of(tape, self.at))]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum StepKind {
    #[default]
    Start,
    Call,
    Wait(Duration),
    /// The calls of `twins` are all the same.
    Group {
        are_twins: bool,
    },
}

/// A step that has been drawn, as a law sees it.
#[derive(Default)]
pub(crate) struct Step {
    pub kind: StepKind,
    /// Its call, or the first of its group.
    pub call: Call,
    /// How many calls it stands for, and the length of the history before the first. Calls whose tasks have yet to run
    /// count as part of the step after them.
    pub calls: usize,
    pub since: usize,
    /// Its script has a fault, which may or may not come about.
    pub may_meet_a_fault: bool,
    /// A second set of the call's arguments, if the law reads them.
    pub arguments: Option<Arguments>,
}

impl Step {
    #[inline(always)]
    pub(crate) fn arguments(&self) -> &dyn Any {
        if let Some(arguments) = &self.arguments { &**arguments } else { &() }
    }

    #[inline(always)]
    pub(crate) fn is_wait(&self) -> bool {
        matches!(self.kind, StepKind::Wait(_))
    }

    /// Its call, if it is one call of an operation.
    pub(crate) fn lone_call(&self) -> Option<&Call> {
        (self.kind == StepKind::Call && self.calls == 1).then_some(&self.call)
    }

    /// Whether it was one call, which was cancelled or crashed.
    #[inline(always)]
    pub(crate) fn is_halted(&self) -> bool {
        let Some(script) = &self.call.script else { return false };
        self.kind == StepKind::Call && (script.has(Act::Cancel) || script.has(Act::Crash))
    }
}

/// What came of a step.
pub(crate) struct StepResult<'a> {
    /// A group is accepted if any of its calls is.
    pub answer: Answer,
    /// It was watched, and seen to change the state.
    pub changed: bool,
    pub is_judged: bool,
    /// Its call consumed the value and gave none back, so the case goes on with the one from before.
    pub left_no_value: bool,
    /// It is a wait in which the process crashed, and the law is about restarts.
    pub hides_a_restart: bool,
    /// What was asked of its lone call.
    pub output: &'a Output,
    /// What each of its calls gave, if the law keeps that.
    pub replies: &'a [Reply],
    /// When each call of its group was made, and when it dropped a result that it held.
    pub stints: &'a [Stint],
}

impl StepResult<'_> {
    /// What its call returned, if the law needs that.
    pub(crate) fn value(&self) -> Option<&dyn Any> {
        self.output.result()
    }

    /// Whether it is refused, if it has changed nothing that matters.
    pub(crate) fn may_be_refused(&self) -> bool {
        self.answer.may_be_refusal()
    }

    pub(crate) fn is_refused(&self) -> bool {
        match self.answer {
            Answer::Err => true,
            Answer::None => !self.changed,
            Answer::Done | Answer::Some => false,
        }
    }
}

/// One thing that happened to the state.
#[derive(Debug, Clone)]
pub(crate) enum Record {
    Start(Call),
    Call(Call),
    /// A call that consumed the state, so the case went on as if it had not been made.
    Undone(Call),
    /// The calls, and the order in which those on threads took over from each other.
    Group(Rc<[Call]>, Vec<usize>),
    /// A wait on the tape may have passed in several of these.
    Wait(Duration, Option<Rc<Script>>),
}

impl Record {
    /// The calls of operations in it.
    pub(crate) fn calls(&self) -> &[Call] {
        match self {
            Self::Call(call) | Self::Undone(call) => std::slice::from_ref(call),
            Self::Group(calls, _) => calls,
            Self::Start(_) | Self::Wait(..) => &[],
        }
    }
}
