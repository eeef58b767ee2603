//! Takes a step that has been drawn, adds it to the history, and says what happened.

use super::drawer::Drawn;
use super::overlap::{Member, Overlap};
use super::{Call, Case, Exposure, Law, Record, StepKind, blocking};
use crate::draw::effects::{Act, Effects, Played, Script};
use crate::plan::{Answer, Operation, Output, Phase, Plan, Request, Role, Verdict};
use crate::tape::end_of;
use crate::world::{Jumps, Usage};
use std::rc::Rc;
use std::time::Duration;

/// What happened in a step. Even one that failed has met its effects.
pub(super) struct Execution {
    pub output: Verdict<Output>,
    /// Whether the value was used up, or a start gave none.
    pub left_no_value: bool,
    /// Absent where it was a lone call without a script, as most are.
    pub scripted: Option<Box<Scripted>>,
}

/// What came of the scripts of a step.
pub(super) struct Scripted {
    /// For each of its calls.
    pub played: Vec<(Call, Played)>,
    pub overlap: Option<Overlap>,
}

impl Execution {
    pub(super) fn overlap(&self) -> Option<&Overlap> {
        self.scripted.as_ref()?.overlap.as_ref()
    }
}

/// `law` has a say in how a wait passes, and in what may happen to a group.
#[inline(always)]
pub(super) fn execute(
    case: &mut Case,
    plan: &Plan,
    drawn: &mut Drawn,
    request: &Request,
    law: &mut dyn Law,
) -> Execution {
    if let StepKind::Group { .. } = drawn.step.kind {
        return overlap(case, drawn, law.exposure() == Exposure::All);
    }
    let may_block = plan.overlapping.most > 0 && drawn.step.kind == StepKind::Call && law.exposure() != Exposure::None;
    if may_block && let Err(stop) = blocking::rehearse(case, &drawn.step.call) {
        return Execution { output: Err(stop), left_no_value: false, scripted: None };
    }
    let operation = &(if case.made == 0 { &plan.starts } else { &plan.operations }).all[drawn.step.call.operation];
    let spare = case.instance.spare_for(operation);
    let mut scripted = None;
    let output = if let Some(script) = &drawn.script {
        let effects = Effects::new(
            script.keeping(|act| !matches!(act, Act::Switch | Act::Stall | Act::OnThreads | Act::WakeEarly)),
            plan.constants.clone(),
        );
        case.source.is_narrated().then(|| effects.trace_atomics());
        case.instance.surroundings.effects = Some(effects.clone());
        let output = case.catching(|case| take(case, operation, drawn, request, law));
        case.instance.surroundings.effects = None;
        let played = close(case, &mut drawn.step.call, effects, operation.role == Role::Method);
        scripted = Some(Box::new(Scripted { played: vec![(drawn.step.call.clone(), played)], overlap: None }));
        output
    } else {
        take(case, operation, drawn, request, law)
    };
    let call = &drawn.step.call;
    let mut left_no_value = false;
    match (&output, drawn.step.kind, &case.instance.slot.0) {
        (Err(_), ..) => return Execution { output, left_no_value, scripted },
        (_, StepKind::Start, _) => left_no_value = !start(case, operation.role, call),
        (_, StepKind::Call, Some(_)) => case.history.push(Record::Call(call.clone())),
        (Ok(output), StepKind::Call, None) => {
            left_no_value = !output.extras.as_ref().is_some_and(|extras| extras.holds_next);
            let is_undone = left_no_value && spare.is_none();
            case.history.push(if is_undone { Record::Undone(call.clone()) } else { Record::Call(call.clone()) });
            case.instance.slot.0 = spare;
        }
        // A wait adds its pieces to the history as they pass.
        _ => {}
    }
    case.made += usize::from(case.made > 0 || !left_no_value);
    Execution { output, left_no_value, scripted }
}

#[inline(always)]
fn take(
    case: &mut Case,
    operation: &Operation,
    drawn: &mut Drawn,
    request: &Request,
    law: &mut dyn Law,
) -> Verdict<Output> {
    if let StepKind::Wait(wait) = drawn.step.kind {
        return pass_time(case, &drawn.step.call, wait, request.is_judged, law);
    }
    case.phase = Phase::Call;
    case.instance.call(operation, &mut *drawn.arguments, &mut case.source, request)
}

/// Puts back a state without `Clone` that the latest call consumed, by making the calls again.
pub(super) fn restore(case: &mut Case) -> Verdict {
    let mut rebuilt = case.past().rebuild(case.history.len())?;
    std::mem::swap(&mut case.instance, &mut rebuilt.instance);
    case.instance.is_rerun = false;
    rebuilt.instance.surroundings.is_apart = case.instance.surroundings.is_apart;
    case.move_in();
    case.source.handles.exchange(&mut rebuilt.source.handles);
    std::mem::swap(&mut case.source.folders, &mut rebuilt.source.folders);
    Ok(())
}

/// Whether the start that has just been called gave a valid value. If so, the history begins with it.
fn start(case: &mut Case, role: Role, call: &Call) -> bool {
    case.phase = Phase::Law;
    let instance = &mut case.instance;
    let is_invalid = |state: &mut Box<dyn std::any::Any>| role == Role::Generated && !instance.plan.is_valid(&**state);
    instance.surroundings.entrance().enter(|| drop(instance.slot.0.take_if(is_invalid)));
    let has_started = role == Role::Function || !instance.slot.is_empty();
    if has_started {
        case.history.push(Record::Start(call.clone()));
    }
    has_started
}

fn pass_time(case: &mut Case, call: &Call, wait: Duration, is_judged: bool, law: &mut dyn Law) -> Verdict<Output> {
    let start = case.now();
    case.phase = Phase::Law;
    Jumps::Barred.set();
    law.wait(case, call.line, is_judged, wait)?;
    // A search cuts short a wait that is too much work, and the tape must say what really happened.
    let passed = (case.now() - start).min(wait);
    case.source.amend(call.at + 1, passed.as_millis() as i128);
    Ok(Output::of(Answer::Done))
}

/// Has the tape and the `call` say what it met, so that both repeat just that.
fn close(case: &mut Case, call: &mut Call, effects: Effects, is_method: bool) -> Played {
    let mut played = effects.close(call.operation, is_method, &mut case.knowledge.code);
    case.source.record_effects(call.at, &played.script.effects);
    call.script = (!played.met.is_empty()).then(|| Rc::new(std::mem::take(&mut played.script)));
    played
}

fn overlap(case: &mut Case, drawn: &mut Drawn, with_faults: bool) -> Execution {
    let is_on_threads = drawn.script.as_ref().is_some_and(|script| script.has(Act::OnThreads));
    let is_allowed = |act: Act| match act {
        Act::DeferTasks => false,
        _ if act.is_of_a_restart() => false,
        Act::Cancel => with_faults && !is_on_threads,
        _ => with_faults || !act.is_fault(),
    };
    let start = case.now();
    let mut staged = Vec::new();
    let mut members = Vec::new();
    let mut partners = drawn.partners.take().unwrap_or_default();
    for drawn in [&mut *drawn].into_iter().chain(&mut partners) {
        let call = &drawn.step.call;
        let script = drawn.script.take().map_or_else(Script::default, |script| script.into_only(is_allowed));
        let effects = Effects::new(script, case.plan().constants.clone());
        let arguments = std::mem::replace(&mut drawn.arguments, case.operation(call).body.no_arguments());
        staged.push((call.clone(), effects.clone()));
        members.push(Member { operation: call.operation, arguments, effects });
    }
    case.phase = Phase::Call;
    let mut overlap = case.instance.overlap(members, case.pace, blocking::timeouts(case), case.source.is_narrated());
    if case.now() > start {
        case.knowledge.code.has_slow_groups = true;
        Usage::SlowCall.note();
    }
    // Recording what a call met moves the calls after it on the tape.
    let mut at = drawn.step.call.at;
    let mut played = Vec::new();
    for (mut call, effects) in staged {
        call.at = at;
        let closed = close(case, &mut call, effects, true);
        at = end_of(case.tape(), at);
        played.push((call, closed));
    }
    drawn.step.call = played[0].0.clone();
    let verdict = std::mem::replace(&mut overlap.verdict, Ok(()));
    let verdict = verdict.and_then(|()| blocking::require_progress(case, &drawn.step.call, &overlap));
    if verdict.is_ok() {
        case.made += played.len();
        let calls = played.iter().map(|(call, _)| call.clone()).collect();
        case.history.push(Record::Group(calls, overlap.handovers.clone()));
    }
    let output = verdict.map(|()| Output::of(overlap.answer()));
    Execution { output, left_no_value: false, scripted: Some(Box::new(Scripted { played, overlap: Some(overlap) })) }
}
