//! Shows the steps of a case to its law, with whatever that has asked to know of them.

use super::drawer::Drawn;
use super::executor::{self, Execution};
use super::interest::{Interest, Occasion};
use super::past::Archive;
use super::scope::Selection;
use super::watch::{Care, Watch};
use super::{Case, Declaration, Judges, Law, Needs, Step, StepResult, Tally};
use crate::draw::effects::Act;
use crate::draw::{Feedback, Watching};
use crate::host::runtime;
use crate::plan::{Answer, Detail, Inspector, Output, Phase, Plan, Predicate, Request, Role, Verdict};
use crate::world;
use std::any::Any;
use std::rc::Rc;

/// An operation that has changed nothing in so many watched calls may be hiding its changes.
const SUSPICIOUS_CALLS: u64 = 100;

/// What has been settled before a step is taken.
#[derive(Clone, Copy)]
pub(super) struct Briefing {
    is_judged: bool,
    keeps_result: bool,
    /// The state is looked at around the step, and the search learns from that.
    watches: bool,
    learns: bool,
}

/// Calls whose tasks have yet to run. A law judges them and the next as one step.
#[derive(Clone, Copy)]
struct Deferred {
    are_judged: bool,
    since: usize,
    calls: usize,
}

pub(super) struct Judge {
    pub law: Box<dyn Law>,
    interest: Interest,
    selection: Rc<Selection>,
    when: Option<Predicate>,
    /// What is asked of the next call.
    request: Request,
    keeps_replies: bool,
    /// It judges every restart.
    judges_restarts: bool,
    watch: Watch,
    deferred: Option<Deferred>,
}

impl Briefing {
    pub(super) const NONE: Self = Self { is_judged: false, keeps_result: false, watches: false, learns: false };
}

impl Judge {
    pub(super) fn new(plan: &Plan, declaration: &Declaration, law: Box<dyn Law>, selection: Rc<Selection>) -> Self {
        let holds = law.holds_of_every_value().filter(|_| declaration.scope.is_about_the_type());
        let request = Request {
            inspector: holds.map(|holds| inspector(plan, holds.clone(), declaration.when.clone())),
            reads_items: declaration.about.axis.is_about_panics,
            ..Request::default()
        };
        let mut operations = plan.operations.all.iter().zip(&selection.operations);
        let judges_restarts =
            declaration.when.is_none() && operations.any(|(it, &is_judged)| is_judged && it.role == Role::Restart);
        Self {
            request,
            judges_restarts,
            interest: Interest::of(declaration, &*law),
            keeps_replies: law.keeps_replies(),
            when: declaration.when.clone(),
            law,
            selection,
            watch: Watch::default(),
            deferred: None,
        }
    }

    /// Has a step taken, with what the law and the search want to know of its call.
    #[inline(always)]
    pub(super) fn execute(&mut self, case: &mut Case, plan: &Plan, drawn: &mut Drawn, briefing: Briefing) -> Execution {
        self.request.detail = match drawn.step.call.line {
            _ if self.keeps_replies => Detail::Comparable,
            Some(2..) => Detail::Whole,
            _ if briefing.learns => Detail::Values,
            _ => Detail::Nothing,
        };
        self.request.keeps_result = briefing.keeps_result;
        self.request.is_judged = briefing.is_judged;
        executor::execute(case, plan, drawn, &self.request, &mut *self.law)
    }

    /// The case has its start value.
    pub(super) fn start(
        &mut self,
        case: &mut Case,
        step: &Step,
        output: &Output,
        feedback: &mut Feedback,
        tally: &mut Tally,
    ) -> Verdict {
        if learns(case) && !case.instance.slot.is_empty() {
            case.phase = Phase::Watch;
            self.watch.read(case);
            self.observe(case, 0, "", feedback);
        }
        case.phase = Phase::Law;
        let defers_tasks = step.call.defers_tasks();
        let are_judged = self.interest.judges == Judges::States;
        self.deferred = defers_tasks.then_some(Deferred { are_judged, since: 1, calls: 1 });
        let occasion = Occasion::Started { is_in_scope: self.selection.starts[step.call.operation], defers_tasks };
        let is_judged = self.is_judged(occasion, case, &(), tally);
        let result = StepResult {
            answer: Answer::Done,
            changed: false,
            is_judged,
            left_no_value: false,
            hides_a_restart: false,
            output,
            replies: &[],
            stints: &[],
        };
        self.law.start(case, step, &result)
    }

    /// A step is about to be taken.
    #[inline(always)]
    pub(super) fn before(&mut self, case: &mut Case, drawn: &mut Drawn, tally: &mut Tally) -> Briefing {
        case.phase = Phase::Law;
        let step = &mut drawn.step;
        let mut is_in_scope = self.selection.operations[step.call.operation];
        if let Some(partners) = &drawn.partners {
            is_in_scope &= partners.iter().all(|partner| self.selection.operations[partner.step.call.operation]);
        }
        let overtaken = self.deferred.map(|deferred| deferred.are_judged);
        let occasion =
            Occasion::Before { kind: step.kind, is_in_scope, has_arguments: step.arguments.is_some(), overtaken };
        let is_judged = self.is_judged(occasion, case, step.arguments(), tally);
        if let Some(earlier) = self.deferred {
            self.deferred = None;
            tally.hazards.overtakings +=
                u64::from((runtime::has_tasks() || world::others_ready() > 0) && !step.is_wait());
            if self.interest.judges != Judges::Events {
                step.since = earlier.since;
                step.calls += earlier.calls;
                return Briefing { is_judged, ..Briefing::NONE };
            }
        }
        let needs = if is_judged { self.law.before(case, step) } else { Needs::NOTHING };
        if needs.past > 0 {
            Archive::keep_present(case, needs.past);
        }
        let may_give_none = || step.calls > 1 || !case.knowledge.gives_no_option[step.call.operation];
        let is_needed = needs.change || (needs.refusal && may_give_none());
        let mut briefing = Briefing { is_judged, keeps_result: needs.result, watches: is_needed, learns: false };
        if case.is_watched() {
            briefing.learns = learns(case) && self.watch.is_affordable(step.call.position);
            briefing.watches |= briefing.learns || case.is_careful() || !case.source.is_searching();
        }
        if briefing.watches {
            let count = &tally.operations[step.call.operation];
            let is_suspect = case.is_careful() && count.changed == 0 && count.watched > SUSPICIOUS_CALLS;
            let cross_checks = case.is_watched() && (self.law.compares().is_some() || is_suspect);
            case.phase = Phase::Watch;
            let care = Care { compares: is_needed || case.is_careful(), cross_checks };
            world::Jumps::sparing(|| self.watch.before(case, step, care));
        }
        briefing
    }

    /// It has been taken, and gave this `output`.
    #[inline(always)]
    pub(super) fn after(
        &mut self,
        case: &mut Case,
        (step, briefing): (&Step, Briefing),
        (execution, output): (&Execution, &Output),
        feedback: &mut Feedback,
        tally: &mut Tally,
    ) -> Verdict {
        let answer = output.answer;
        let mut changed = false;
        if briefing.watches {
            case.phase = Phase::Watch;
            changed = self.watch.after(case, step)?;
            if briefing.learns {
                self.observe(case, step.call.operation, output.text().unwrap_or_default(), feedback);
            }
        } else {
            self.watch.is_current = false;
        }
        tally.operations[step.call.operation].add_call(answer, if briefing.watches { Some(changed) } else { None });
        if step.calls == 1 && !step.is_halted() {
            case.knowledge.gives_no_option[step.call.operation] = matches!(answer, Answer::Done | Answer::Err);
        }
        case.phase = Phase::Law;
        let defers_tasks = step.call.defers_tasks();
        if defers_tasks {
            self.deferred = Some(Deferred { are_judged: briefing.is_judged, since: step.since, calls: step.calls });
        }
        let used_the_value_up = execution.left_no_value && !answer.may_be_refusal();
        let occasion = Occasion::After { was_judged: briefing.is_judged, used_the_value_up, defers_tasks };
        let is_judged = self.is_judged(occasion, case, step.arguments(), tally);
        let mut result = StepResult {
            answer,
            changed,
            is_judged,
            left_no_value: execution.left_no_value,
            hides_a_restart: self.judges_restarts && step.is_wait() && step.call.has(Act::Crash),
            output,
            replies: &[],
            stints: &[],
        };
        let replies;
        if self.keeps_replies && !step.is_wait() {
            replies = execution
                .overlap()
                .map_or_else(|| vec![output.reply()], |it| it.replies.iter().flatten().cloned().collect());
            result.replies = &replies;
            result.stints = execution.overlap().map_or(&[], |overlap| &overlap.stints.all);
        }
        if is_judged { self.law.after(case, step, &result) } else { self.law.after_other(case, step, &result) }
    }

    /// The last step has been taken.
    pub(super) fn finish(&mut self, case: &mut Case, tally: &mut Tally) -> Verdict {
        case.phase = Phase::Law;
        let is_in_scope = case.plan().clock().is_none_or(|clock| self.selection.operations[clock]);
        let is_judged = self.is_judged(Occasion::Settling { is_in_scope }, case, &(), tally);
        case.fuel = case.input.fuel(true);
        self.law.finish(case, is_judged)
    }

    pub(super) fn has_deferred_tasks(&self) -> bool {
        self.deferred.is_some()
    }

    /// Drops the user's values that have been kept during a case.
    pub(super) fn clear(&mut self) {
        self.deferred = None;
        self.watch.clear();
        self.law.forget();
    }

    #[inline(always)]
    fn is_judged(&self, occasion: Occasion, case: &Case, arguments: &dyn Any, tally: &mut Tally) -> bool {
        self.interest.is_judged(occasion, || {
            let Some(when) = &self.when else { return true };
            let is_met = when(case.state(), arguments);
            tally.when_met |= is_met;
            is_met
        })
    }

    /// Offers what the state and the `result` hold to later arguments, and tells the search what kind of state it is.
    fn observe(&self, case: &mut Case, operation: usize, result: &str, feedback: &mut Feedback) {
        if case.source.is_searching() || case.input.profile.watching == Watching::Tied {
            case.source.observe(&self.watch.text, result, operation, feedback);
        }
    }
}

/// Whether there is anything to learn from the present state. The followed part of a search's case has been looked at
/// before, except for its last state.
fn learns(case: &Case) -> bool {
    let profile = &case.input.profile;
    case.is_watched() && (!case.source.is_following() || profile.mutation > 0 || profile.watching == Watching::Tied)
}

/// Checks the other values of the type that calls return or change.
fn inspector(plan: &Plan, holds: Predicate, when: Option<Predicate>) -> Box<Inspector> {
    let id = plan.id;
    let lens = plan.lens();
    Box::new(move |value| {
        let is_judged = value.type_id() == id && when.as_ref().is_none_or(|when| when(value, &()));
        (is_judged && !holds(value, &())).then(|| lens.text(value, &()))
    })
}
