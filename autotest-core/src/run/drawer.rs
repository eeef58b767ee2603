//! Gives the next step of a case: a start, a call, a wait or a group, with its arguments and its scripts.

use super::scope::Selection;
use super::trial::stale;
use super::{Call, Case, Law, Step, StepKind, Trial, blocking, hazards, orders};
use crate::draw::effects::{Act, Effect, Hazards, Script};
use crate::draw::{Mismatch, Mode, Origin, StepChooser};
use crate::host::Skip;
use crate::plan::{Arguments, Menu, Operation, Phase, Plan, Role, Verdict};
use crate::tape::Seal;
use std::rc::Rc;
use std::sync::Arc;

/// What it takes to make a call that has been drawn.
pub(super) struct Invocation {
    pub arguments: Arguments,
    pub script: Option<Box<Script>>,
}

/// A step, ready to be taken.
pub(super) struct Drawn {
    pub step: Step,
    pub invocation: Invocation,
    /// The other calls of its group.
    pub partners: Vec<(Call, Invocation)>,
}

pub(super) struct Drawer {
    plan: Arc<Plan>,
    selection: Rc<Selection>,
    /// What may happen to calls under this law.
    hazards: Hazards,
    faults_in_groups: bool,
    law_reads_arguments: bool,
    pub chooser: StepChooser,
    /// For each operation, a place for its arguments that is used again and again.
    places: Vec<Option<Arguments>>,
    /// How many calls of the case have been taken from the followed tape.
    followed: usize,
    /// The start or the operation that was drawn last, even if it gave no call.
    pub latest: usize,
    /// The followed tape has a fault that the law does not allow.
    pub has_dropped_a_fault: bool,
}

impl Drawer {
    pub(super) fn new(
        plan: Arc<Plan>,
        selection: Rc<Selection>,
        hazards: Hazards,
        law: &dyn Law,
        law_reads_arguments: bool,
    ) -> Self {
        Self {
            chooser: StepChooser::new(&selection.operations),
            places: plan.operations.all.iter().map(|_| None).collect(),
            plan,
            selection,
            hazards,
            faults_in_groups: law.exposure() == super::Exposure::All,
            law_reads_arguments,
            followed: 0,
            latest: 0,
            has_dropped_a_fault: false,
        }
    }

    pub(super) fn begin(&mut self, case: &mut Case) {
        self.chooser.begin(&mut case.source.chooser.rng, &case.input, self.hazards);
        self.followed = 0;
        self.latest = 0;
        self.has_dropped_a_fault = false;
    }

    /// The first call of a case, which makes its value. The call of a free function is the only one.
    pub(super) fn start(
        &mut self,
        case: &mut Case,
        law: &mut dyn Law,
        trial: &mut Trial<'_>,
    ) -> Verdict<Option<Drawn>> {
        let plan = self.plan.clone();
        let origin = match self.selection.only_start {
            _ if !case.source.is_free() => Origin::Followed,
            Some(only) => Origin::Picked(only),
            None => Origin::Picked(case.source.chooser.rng.below(plan.starts.all.len())),
        };
        self.call(case, law, trial, &plan.starts, origin, 0)
    }

    /// A later step. `None` if the call that it was to be cannot be made now.
    #[inline(always)]
    pub(super) fn step(
        &mut self,
        case: &mut Case,
        law: &mut dyn Law,
        trial: &mut Trial<'_>,
        plan: &Plan,
    ) -> Verdict<Option<Drawn>> {
        let origin =
            if case.source.is_following() { Origin::Followed } else { self.chooser.next(&mut case.source.chooser.rng) };
        let mut drawn = self.call(case, law, trial, &plan.operations, origin, 0);
        if self.hazards.overlap
            && let Ok(Some(first)) = &mut drawn
            && case.operation(&first.step.call).sharing.is_some()
        {
            self.add_partners(case, law, trial, first, origin == Origin::Followed)?;
        }
        drawn
    }

    /// Takes back the place that the arguments of a call were in.
    #[inline(always)]
    pub(super) fn recycle(&mut self, drawn: &mut Drawn) {
        self.places[drawn.step.call.operation] = Some(std::mem::replace(&mut drawn.invocation.arguments, Box::new(())));
    }

    /// Draws one call of the `menu`, which follows so many `others` in its step.
    #[inline(always)]
    fn call(
        &mut self,
        case: &mut Case,
        law: &mut dyn Law,
        trial: &mut Trial<'_>,
        menu: &Menu,
        origin: Origin,
        others: usize,
    ) -> Verdict<Option<Drawn>> {
        case.enter(Phase::Arguments);
        let position = case.made + others;
        let source = &mut case.source;
        source.handles.position = (position, usize::MAX);
        let (fallback, seal, followed_script, detour) = match origin {
            Origin::Picked(operation) => (operation, Seal::NONE, None, None),
            Origin::Twin(at) => (0, Seal::NONE, None, Some(source.follow_own(at))),
            Origin::Followed => {
                source.handles.position.1 = self.followed;
                self.followed += 1;
                (
                    0,
                    source.cursor.upcoming().map_or(Seal::NONE, |call| call.seal),
                    source.upcoming_script().map(Box::new),
                    None,
                )
            }
        };
        let mut kind = if position == 0 { StepKind::Start } else { StepKind::Call };
        let mut arguments = None;
        let frame = menu.draw(source, fallback, |index, source| {
            self.latest = index;
            if !matches!(origin, Origin::Picked(_)) {
                source.pass_over_effects();
            }
            let operation = &menu.all[index];
            let reused = if position > 0 { self.places[index].take() } else { None };
            let place =
                arguments.insert(if let Some(reused) = reused { reused } else { operation.body.no_arguments() });
            let mut is_drawn = true;
            if matches!(operation.role, Role::Wait) {
                kind = StepKind::Wait(source.wait(&law.aims(case.instance.surroundings.now)));
            } else {
                is_drawn = operation.body.draw(case.instance.state(), source, &mut **place, true);
            }
            let is_in_scope = position > 0 && self.selection.operations[index];
            let is_unwanted_restart = matches!(operation.role, Role::Restart) && !self.hazards.crash && !is_in_scope;
            if is_unwanted_restart || (others > 0 && operation.sharing.is_none()) {
                source.skip = Skip::Requires;
                return false;
            }
            if is_drawn && is_in_scope {
                law.draw(source);
            }
            is_drawn
        });
        if let Some(detour) = detour {
            case.source.resume(detour);
        }
        let (Some(frame), Some(arguments)) = (frame, arguments) else { return Ok(None) };
        let operation = &menu.all[self.latest];
        let mut script = None;
        if followed_script.is_some() || (self.chooser.has_scripts() && origin != Origin::Followed) {
            script = self.script(case, operation, followed_script, frame.at, others);
        }
        case.instance.surroundings.heartbeat.reach(position);
        let mut line = None;
        if trial.story.is_some() || trial.gate.is_some() {
            let wait = if let StepKind::Wait(wait) = kind { Some(wait) } else { None };
            line = trial.announce(case, operation, (frame, seal), position, wait)?;
        }
        let since = case.history.len();
        let is_read = self.law_reads_arguments && position > 0 && others == 0 && self.selection.operations[self.latest];
        let step = Step {
            kind,
            call: Call { operation: self.latest, at: frame.at, position, since, line, script: None },
            calls: 1,
            since,
            may_meet_a_fault: matches!(&script, Some(script) if script.has_faults()),
            arguments: if is_read { arguments_for_law(case, operation, kind, frame.at) } else { None },
        };
        Ok(Some(Drawn { step, invocation: Invocation { arguments, script }, partners: Vec::new() }))
    }

    /// What is allowed of the `followed` script, or else a new one. It goes on the tape at once, so that a call which
    /// never returns has it in its token.
    fn script(
        &mut self,
        case: &mut Case,
        operation: &Operation,
        followed: Option<Box<Script>>,
        at: usize,
        others: usize,
    ) -> Option<Box<Script>> {
        let hazards = hazards::of_operation(self.hazards, operation);
        let mut script = match followed {
            Some(script) => {
                let had_faults = script.has_faults();
                let allowed = script.into_only(|act| act != Act::Join && hazards.allow(act));
                self.has_dropped_a_fault |= had_faults && !allowed.has_faults();
                allowed
            }
            None => {
                let rng = &mut case.source.chooser.rng;
                self.chooser.script(rng, self.latest, hazards, others, self.plan.overlapping.most)?
            }
        };
        script.effects.extend((others > 0).then(|| Effect::new(Act::Join, 0)));
        case.source.record_effects(at, &script.effects);
        Some(Box::new(script))
    }

    /// Draws the calls that overlap the `first`, if any do. Its step then stands for them all.
    fn add_partners(
        &mut self,
        case: &mut Case,
        law: &mut dyn Law,
        trial: &mut Trial<'_>,
        first: &mut Drawn,
        is_followed: bool,
    ) -> Verdict {
        let plan = self.plan.clone();
        let mut calls = vec![first.step.call.clone()];
        while let Some(origin) = self.partner(case, &calls, is_followed) {
            if let [first] = &calls[..] {
                self.rehearse(case, first)?;
            }
            let Some(Drawn { step, invocation, .. }) =
                self.call(case, law, trial, &plan.operations, origin, calls.len())?
            else {
                require_no_token(case, case.made + calls.len())?;
                break;
            };
            self.rehearse(case, &step.call)?;
            calls.push(step.call.clone());
            if !allows_every_order(case, &calls)? {
                case.source.rewind(step.call.at);
                if let Some(story) = &mut trial.story {
                    story.lines.pop();
                }
                require_no_token(case, step.call.position)?;
                break;
            }
            first.partners.push((step.call, invocation));
        }
        let step = &mut first.step;
        self.latest = step.call.operation;
        case.source.handles.position.0 = step.call.position + first.partners.len();
        if !first.partners.is_empty() {
            let are_twins = first.partners.iter().all(|(call, _)| call.is_twin_of(&step.call, case.tape()));
            step.kind = StepKind::Group { are_twins };
            step.calls += first.partners.len();
        }
        Ok(())
    }

    /// Where the next call of a group comes from, if it has one more.
    fn partner(&mut self, case: &mut Case, calls: &[Call], is_followed: bool) -> Option<Origin> {
        if is_followed {
            let joins = case.source.is_following() && case.source.upcoming_script()?.has(Act::Join);
            return (joins && calls.len() < self.plan.overlapping.most).then_some(Origin::Followed);
        }
        let can_overlap = |operation: usize| self.plan.operations.all[operation].sharing.is_some();
        self.chooser.partner(&mut case.source.chooser.rng, calls[0].at, calls.len(), can_overlap)
    }

    /// A call of a group may be made alone, to find which orders are allowed or what they give.
    fn rehearse(&self, case: &mut Case, call: &Call) -> Verdict {
        if case.operation(call).is_guarded || !self.faults_in_groups { blocking::rehearse(case, call) } else { Ok(()) }
    }
}

/// The call at `position` could not be drawn, which only a token may not pass over.
pub(super) fn require_no_token(case: &Case, position: usize) -> Verdict {
    let cursor = &case.source.cursor;
    if cursor.mode == Mode::Token {
        return stale(case, position, cursor.mismatch.map_or("is now ruled out", Mismatch::cause));
    }
    Ok(())
}

/// A second set of the arguments of the call at `at`, as the call consumes its own.
fn arguments_for_law(case: &mut Case, operation: &Operation, kind: StepKind, at: usize) -> Option<Arguments> {
    if let StepKind::Wait(wait) = kind {
        return Some(Box::new(Some((wait,))));
    }
    let mut arguments = operation.body.no_arguments();
    let (is_drawn, mismatch) =
        case.source.again(at, |source| operation.body.draw(case.instance.state(), source, &mut *arguments, false));
    (is_drawn && mismatch != Some(Mismatch::NoHandle)).then_some(arguments)
}

fn allows_every_order(case: &Case, calls: &[Call]) -> Verdict<bool> {
    if calls.iter().all(|call| !case.operation(call).is_guarded) {
        return Ok(true);
    }
    case.past().experiment(|| {
        for order in orders(calls.len()) {
            let mut fork = case.past().fork(case.history.len())?;
            for member in order {
                if fork.attempt(case, &calls[member])?.is_none() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    })
}
