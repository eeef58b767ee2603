//! Gives the next step of a case: a start, a call, a wait or a group, with its arguments and its scripts.

use super::orders::allows_every_order;
use super::scope::Selection;
use super::trial::stale;
use super::{Call, Case, Law, Step, StepKind, Trial, blocking, hazards};
use crate::draw::effects::{Act, Effect, Hazards, Script};
use crate::draw::{Mismatch, Mode, Origin, StepChooser};
use crate::host::Skip;
use crate::plan::{Arguments, Menu, Operation, Phase, Plan, Role, Verdict};
use crate::tape::Seal;
use std::rc::Rc;
use std::sync::Arc;

/// A step, ready to be taken.
pub(super) struct Drawn {
    pub step: Step,
    /// Those of its call.
    pub arguments: Arguments,
    pub script: Option<Box<Script>>,
    /// The other calls of its group.
    pub partners: Option<Vec<Drawn>>,
}

pub(super) struct Drawer {
    plan: Arc<Plan>,
    selection: Rc<Selection>,
    /// What may happen to calls under this law.
    hazards: Hazards,
    faults_in_groups: bool,
    law_reads_arguments: bool,
    pub chooser: StepChooser,
    /// For each operation, a step that has been taken, to draw the next one into. That saves a tenth of a cheap call.
    spares: Box<[Option<Box<Drawn>>]>,
    /// How many calls of the case have been taken from the followed tape.
    followed: usize,
    /// The start or the operation that was drawn last, even if it gave no call.
    pub latest: usize,
    /// The followed tape has a fault that the law does not allow.
    pub has_dropped_a_fault: bool,
}

impl Drawn {
    fn blank(operation: &Operation) -> Box<Self> {
        Box::new(Self { step: Step::default(), arguments: operation.body.no_arguments(), script: None, partners: None })
    }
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
            spares: plan.operations.all.iter().map(|_| None).collect(),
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
    ) -> Verdict<Option<Box<Drawn>>> {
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
    ) -> Verdict<Option<Box<Drawn>>> {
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

    /// Takes back a step of which nothing is left but what each draw sets anew.
    #[inline(always)]
    pub(super) fn recycle(&mut self, drawn: Box<Drawn>) {
        let operation = drawn.step.call.operation;
        self.spares[operation] = Some(drawn);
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
    ) -> Verdict<Option<Box<Drawn>>> {
        case.phase = Phase::Arguments;
        let position = case.made + others;
        let source = &mut case.source;
        source.handles.position = (position, usize::MAX);
        source.folders.begin_call(position);
        let (fallback, detour) = match origin {
            Origin::Picked(operation) => (operation, None),
            Origin::Twin(at) => (0, Some(source.follow_own(at))),
            Origin::Followed => (0, None),
        };
        let mut seal = Seal::NONE;
        let mut followed_script = None;
        if let Origin::Followed = origin {
            source.handles.position.1 = self.followed;
            self.followed += 1;
            seal = source.cursor.upcoming().map_or(seal, |call| call.seal);
            followed_script = source.upcoming_script().map(Box::new);
        }
        let (frame, index) = menu.open(source, fallback);
        if !matches!(origin, Origin::Picked(_)) {
            source.pass_over_effects();
        }
        self.latest = index;
        let operation = &menu.all[index];
        let is_start = position == 0;
        let is_in_scope = !is_start && self.selection.operations[index];
        let spare = if is_start { None } else { self.spares[index].take() };
        let mut drawn = if let Some(spare) = spare { spare } else { Drawn::blank(operation) };
        let step = &mut drawn.step;
        // Whether the others let it go on is seen once they have all been drawn.
        let is_checked = others == 0 || !(self.hazards.give_way && operation.may_wait.is_some());
        step.kind = match operation.role {
            Role::Wait => StepKind::Wait(source.wait(&case.instance.aims(law))),
            _ if is_start => StepKind::Start,
            _ => StepKind::Call,
        };
        let mut is_drawn =
            step.is_wait() || operation.body.draw(case.instance.state(), source, &mut *drawn.arguments, is_checked);
        let is_unwanted_restart = matches!(operation.role, Role::Restart) && !self.hazards.crash && !is_in_scope;
        if is_unwanted_restart || (others > 0 && operation.sharing.is_none()) {
            source.skip = Skip::Requires;
            is_drawn = false;
        }
        if matches!(operation.role, Role::Restart) && !case.instance.can_restart() {
            source.skip = Skip::Because("no value began by that constructor");
            is_drawn = false;
        }
        if is_drawn && is_in_scope {
            law.draw(source);
        }
        source.close_if(is_drawn, frame);
        if let Some(detour) = detour {
            source.resume(detour);
        }
        if !is_drawn {
            return Ok(None);
        }
        step.calls = 1;
        step.since = case.history.len();
        step.call.since = step.since;
        step.call.operation = index;
        step.call.at = frame.at;
        step.call.position = position;
        step.call.line = None;
        let has_script =
            if let Origin::Followed = origin { followed_script.is_some() } else { self.chooser.has_scripts() };
        if has_script {
            drawn.script = self.script(case, operation, followed_script, frame.at, others);
        }
        step.may_meet_a_fault = matches!(&drawn.script, Some(script) if script.has_faults());
        case.instance.surroundings.heartbeat.reach(position);
        if !matches!(trial, Trial { story: None, gate: None, .. }) {
            step.call.line = trial.announce(case, operation, step, frame, seal)?;
        }
        if self.law_reads_arguments && is_in_scope && others == 0 {
            step.arguments = arguments_for_law(case, operation, step);
        }
        Ok(Some(drawn))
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
        let allowed = if case.instance.can_restart() { self.hazards } else { self.hazards.without_restarts() };
        let hazards = hazards::of_operation(allowed, operation);
        let mut script = match followed {
            Some(script) => {
                let had_faults = script.has_faults();
                let allowed = script.into_only(|act| act != Act::Join && hazards.allow(act));
                self.has_dropped_a_fault |= had_faults && !allowed.has_faults();
                allowed
            }
            None => {
                let has_background = case.instance.surroundings.has_background();
                let overtakes = has_background && hazards.give_way && crate::world::others_ready() > 0;
                let hazards = Hazards { defer_tasks: hazards.defer_tasks && has_background, overtakes, ..hazards };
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
            let Some(partner) = self.call(case, law, trial, &plan.operations, origin, calls.len())? else {
                require_no_token(case, case.made + calls.len())?;
                break;
            };
            let call = &partner.step.call;
            if case.operation(call).may_wait.is_none() {
                self.rehearse(case, call)?;
            }
            calls.push(call.clone());
            if !allows_every_order(case, &calls)? {
                calls.pop();
                case.source.rewind(call.at);
                if let Some(story) = &mut trial.story {
                    story.lines.pop();
                }
                require_no_token(case, call.position)?;
                break;
            }
            first.partners.get_or_insert_default().push(*partner);
        }
        self.latest = calls[0].operation;
        case.source.handles.position.0 = calls[calls.len() - 1].position;
        if calls.len() > 1 {
            first.step.kind =
                StepKind::Group { are_twins: calls.iter().all(|call| call.is_twin_of(&calls[0], case.tape())) };
            first.step.calls = calls.len();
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
        let operations = Vec::from_iter(calls.iter().map(|call| call.operation));
        self.chooser.partner(&mut case.source.chooser.rng, calls[0].at, &operations, can_overlap)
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

/// A second set of the arguments of the step's call, as the call consumes its own.
fn arguments_for_law(case: &mut Case, operation: &Operation, step: &Step) -> Option<Arguments> {
    if let StepKind::Wait(wait) = step.kind {
        return Some(Box::new(Some((wait,))));
    }
    case.source.folders.begin_call(step.call.position);
    let mut arguments = operation.body.no_arguments();
    let (is_drawn, mismatch) = case
        .source
        .again(step.call.at, |source| operation.body.draw(case.instance.state(), source, &mut *arguments, false));
    (is_drawn && mismatch != Some(Mismatch::NoHandle)).then_some(arguments)
}
