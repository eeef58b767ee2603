//! Runs a case: a start, then one call after another, each shown to the law.

mod sprint;
mod start;
mod step;

pub(crate) use sprint::Sprint;

use super::case::Step;
use super::picker::Picker;
use super::tally::Tally;
use super::watch::Watch;
use super::{Arguments, Case, Operation, Plan, Role, World};
use crate::laws::{Declaration, Law, Needs, Reach, Scope};
use crate::panics;
use crate::report::Line;
use crate::session::Pulse;
use crate::source::{Frame, Mode, Source};
use crate::tape::Seal;
use crate::trial::{Phase, Stop, Subject, Trial, Vacancy, Verdict};
use std::sync::Arc;
use std::time::Duration;

/// How many instants the waits of a case may visit. Beside a ticking task, only a few cases can afford to go far.
fn patience(sampling: Option<u64>, settling: bool) -> usize {
    match sampling.map(|seed| seed.trailing_zeros()) {
        None => usize::MAX,
        Some(7..) if settling => 100_000,
        Some(4..) => 4000,
        Some(_) => 200,
    }
}

pub(crate) struct Runner<S: 'static> {
    plan: Arc<Plan<S>>,
    declaration: Arc<Declaration<S>>,
    law: Box<dyn Law<S>>,
    needs: Needs,
    reach: Reach,
    can_sprint: bool,
    /// For each call of the latest sprint, where on the tape its arguments begin.
    sprinted_at: Vec<usize>,
    case: Case<S>,
    /// For each operation, a place for its arguments that is used again and again.
    arguments: Vec<Arguments>,
    picker: Picker,
    watch: Watch,
    tally: Tally,
    pulse: Arc<Pulse>,
    /// How many calls have been made, the start included, and how many have been taken from the followed tape.
    made: usize,
    followed: usize,
}

impl<S> Runner<S> {
    pub(crate) fn new(plan: Arc<Plan<S>>, declaration: Arc<Declaration<S>>, pulse: Arc<Pulse>) -> Result<Self, String> {
        let name = Plan::<S>::type_name();
        if let Some(problem) = plan.problems.first() {
            return Err(problem.clone());
        }
        if !plan.lens().can_show() {
            return Err(format!(
                "`{name}` cannot be shown in a report. Derive `Debug`, or write `#[autotest(view = |s| …)]`"
            ));
        }
        let law = (declaration.make)(&plan)?;
        let needs = law.needs();
        let reach = declaration.scope.resolve(&plan, &needs)?;
        let when = declaration.when.clone().filter(|_| !declaration.reads_arguments);
        let mut case = Case::new(plan.clone(), World::new(plan.clone(), pulse.clone()), when);
        case.is_about_the_type = declaration.scope.is_about_the_type();
        Ok(Self {
            picker: Picker::new(&reach.operations),
            reach,
            can_sprint: sprint::is_possible(&plan, &declaration, &needs),
            case,
            arguments: plan.operations.iter().map(|operation| operation.body.no_arguments()).collect(),
            tally: Tally::new(&plan),
            sprinted_at: Vec::new(),
            watch: Watch::default(),
            made: 0,
            followed: 0,
            plan,
            declaration,
            law,
            needs,
            pulse,
        })
    }

    fn play(&mut self, plan: &Plan<S>, trial: &mut Trial<'_>) -> Verdict {
        let (script, case) = (trial.script, &mut self.case);
        let is_search = script.mode == Mode::Search;
        case.world.context.source.begin(script, trial.story.is_some());
        (case.clones.watched, case.snapshots.watched) = (script.watched, script.watched);
        case.set_retracing(false);
        (case.careful, case.verbose) = (script.careful, is_search || trial.story.is_some());
        (case.sampling, case.step, case.line) = (is_search.then_some(script.seed), Step::NONE, None);
        case.patience = patience(case.sampling, false);
        case.has_history = true;
        case.world.boot()?;
        (self.made, self.followed) = (0, 0);
        if !self.start(plan, trial)? {
            return Ok(());
        }
        let source = &mut self.case.world.context.source;
        if plan.operations.is_empty() {
            let is_stale = script.mode == Mode::Token && source.is_following();
            return if is_stale { self.stale("names a method that is gone") } else { self.finish(trial) };
        }
        self.picker.begin(&mut source.dice, script);
        if self.can_sprint && is_search && !script.watched && script.input.is_none() && trial.gate.is_none() {
            self.sprint(plan)?;
            return self.finish(trial);
        }
        let mut picked = 0;
        loop {
            let pick = if self.case.world.context.source.is_following() { None } else { Some(picked) };
            if pick.is_some() && (picked == script.calls || self.case.patience == 0) {
                break;
            }
            if self.step(plan, trial, pick)? {
                picked += pick.is_some() as usize;
            } else if !self.missed(plan, pick)? {
                break;
            }
        }
        self.finish(trial)
    }

    /// Notes that the latest step gave no call, and replaces its `pick` if it had one. False at a dead end.
    fn missed(&mut self, plan: &Plan<S>, pick: Option<usize>) -> Verdict<bool> {
        let (source, operation) = (&mut self.case.world.context.source, self.case.step.operation);
        self.tally.operations[operation].last_skip = Some(source.skip);
        source.handles.check_none_lost()?;
        let reads_state = plan.operations[operation].reads_state;
        Ok(pick.is_none_or(|pick| self.picker.replace(&mut source.dice, pick, reads_state, source.skip)))
    }

    fn finish(&mut self, trial: &mut Trial<'_>) -> Verdict {
        let _current = self.case.world.enter();
        self.case.phase = Phase::Law;
        if self.needs.every_step {
            if let Some(story) = &mut trial.story {
                story.unsettled = Some(self.case.lens.text(self.case.state(), &()));
            }
            // Settling is judged as a wait would be.
            let clock = self.plan.operations.iter().position(|operation| operation.role == Role::Wait);
            self.case.step.judged = clock.is_none_or(|clock| self.reach.operations[clock]) && self.meets_when();
            self.case.patience = patience(self.case.sampling, true);
        }
        self.law.finish(&mut self.case)?;
        self.tally.has_finished = true;
        Ok(())
    }

    fn stale<T>(&self, cause: &str) -> Verdict<T> {
        Err(Box::new(Stop::Stale(format!("call {} of the token {cause}", self.made + 1))))
    }

    /// Closes the call that was drawn, and tells whoever asked. False if there is no call to make.
    #[inline(always)]
    fn announce(
        &mut self,
        operation: &Operation<S>,
        frame: Frame,
        seal: Seal,
        drawn: bool,
        wait: Option<Duration>,
        trial: &mut Trial<'_>,
    ) -> Verdict<bool> {
        let source = &mut self.case.world.context.source;
        if !drawn {
            source.abandon(frame);
            if source.mode == Mode::Token {
                let cause = source.misfit.map_or("is now ruled out", |misfit| misfit.cause());
                return self.stale(cause);
            }
            return Ok(false);
        }
        source.close(frame);
        self.pulse.reach(self.made);
        if let (None, None) = (&trial.story, &trial.gate) {
            return Ok(true);
        }
        let arguments = source.seal(frame, seal);
        if let Some(misfit) = source.misfit {
            return self.stale(misfit.cause());
        }
        if let Some(story) = &mut trial.story {
            let name = match operation.role {
                Role::Generated => None,
                Role::Constructor if operation.name != "start" => {
                    Some(format!("{}::{}", Plan::<S>::type_name(), operation.name))
                }
                _ => Some(operation.name.clone()),
            };
            let before = self.case.world.state.as_ref().map(|state| self.case.lens.text(state, &()));
            story.add(Line { name, arguments, wait, result: None }, before);
            self.case.line = Some(story.lines.len());
        }
        if trial.admits(self.made, &self.case.world.context.source.tape) {
            Ok(true)
        } else {
            Err(Box::new(Stop::Gated))
        }
    }

    /// Offers what the state and the result hold to later arguments, and tells the search of anything new.
    fn learn(&mut self, trial: &mut Trial<'_>) {
        let context = &mut self.case.world.context;
        if context.source.is_searching() || trial.script.ties {
            let call = (self.case.step.operation, self.case.step.answer as u64);
            let has_result = context.wants_text && context.result_has_values && !self.case.step.is_wait;
            let result = context.result_text.as_deref().filter(|_| has_result).unwrap_or_default();
            crate::search::look_at(&self.watch.text, result, call, &mut context.source, trial.novelty.as_deref_mut());
        }
    }

    /// Drops the user's values, which may panic too.
    fn clean_up(&mut self) -> Verdict {
        let mut verdict = Ok(());
        // Each try drops at least the value that panicked.
        while let Err(caught) = panics::catch(|| {
            self.watch.clear();
            self.case.clear();
        }) {
            verdict = Err(Stop::from_caught(caught, Phase::Drop));
        }
        if self.plan.settings.tokio {
            panics::take_task_panic();
        }
        verdict
    }
}

impl<S> Subject for Runner<S> {
    fn run(&mut self, trial: &mut Trial<'_>) -> Verdict {
        loop {
            self.pulse.reach(0);
            let plan = self.plan.clone();
            let verdict = match panics::catch(|| self.play(&plan, trial)) {
                Ok(verdict) => verdict,
                Err(caught) => {
                    self.case.world.context.source.close_all();
                    Err(Stop::from_caught(caught, self.case.phase))
                }
            };
            if let Some(story) = &mut trial.story {
                let _current = self.case.world.enter();
                story.after = self.case.world.state.as_ref().map(|state| self.case.lens.text(state, &()));
            }
            if let Err(Stop::Discarded(skip)) = verdict.as_ref().map_err(Box::as_ref) {
                let counts = if self.made == 0 { &mut self.tally.starts } else { &mut self.tally.operations };
                if let Some(count) = counts.get_mut(self.case.step.operation) {
                    count.last_skip.get_or_insert(*skip);
                }
                self.tally.last_discard = Some(*skip);
            }
            let cleaned = self.clean_up();
            let verdict = verdict.and(cleaned);
            if let (Err(stop), false) = (&verdict, self.case.has_history) {
                self.record_sprint(stop);
            }
            match verdict {
                Err(stop) if matches!(*stop, Stop::Again) => {
                    trial.story.iter_mut().for_each(|story| story.lines.clear())
                }
                _ => return verdict,
            }
        }
    }

    fn source(&self) -> &Source {
        &self.case.world.context.source
    }

    fn vacancy(&self) -> Option<Vacancy> {
        let (plan, tally) = (&*self.plan, &self.tally);
        let is_on_block = matches!(self.declaration.scope, Scope::Block { .. });
        let mut required = plan.operations.iter().enumerate().filter(|(index, _)| self.reach.required[*index]);
        let when_gap = || Vacancy {
            because: "no state met the law's `when`".to_owned(),
            next: "Add a start or an operation that reaches such a state, or raise `steps`.".to_owned(),
        };
        (tally.start_gap(plan))
            .or_else(|| self.reach.unjudged.clone())
            .or_else(|| {
                required.find_map(|(index, operation)| tally.operation_gap(index, &operation.name, is_on_block))
            })
            .or_else(|| (self.declaration.when.is_some() && !tally.when_met).then(when_gap))
            .or_else(|| tally.discard_gap())
            .or_else(|| self.needs.every_constructor.then(|| tally.constructor_gap(plan)).flatten())
            .or_else(|| self.law.gap())
    }

    fn is_bound_to_be_vacuous(&self) -> bool {
        self.reach.unjudged.is_some()
    }

    fn summary(&self) -> String {
        format!("exercised {} times{}", self.law.exercised(), self.tally.table(&self.plan))
    }

    fn steps(&self) -> Option<usize> {
        Some(self.declaration.about.steps.or(self.plan.settings.steps).unwrap_or(crate::session::DEFAULT_STEPS))
    }
}
