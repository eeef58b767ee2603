//! Runs a case: a start, then calls chosen one by one, each shown to the law.

use super::case::Step;
use super::picker::Picker;
use super::tally::Tally;
use super::watch::Watch;
use super::{Answer, Arguments, Case, Operation, Past, Plan, Role, World};
use crate::laws::{Declaration, Law, Needs, Reach, Scope};
use crate::panics;
use crate::report::Line;
use crate::session::Pulse;
use crate::source::{Frame, Mode, Skip, Source};
use crate::tape::{Kind, Seal};
use crate::trial::{Phase, Stop, Subject, Trial, Vacancy, Verdict};
use std::sync::Arc;
use std::time::Duration;

const START_TRIES: usize = 40;
/// After this many draws in a row that gave no call, the case is at a dead end.
const DEAD_END: usize = 48;

pub(crate) struct Runner<S: 'static> {
    plan: Arc<Plan<S>>,
    declaration: Arc<Declaration<S>>,
    law: Box<dyn Law<S>>,
    needs: Needs,
    reach: Reach,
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
        if plan.starts.is_empty() {
            return Err(format!(
                "`{name}` has no way to start. Give one of its `#[autotest]` blocks a constructor that can be called, \
                 derive `Default` or `Generate`, or write `#[autotest(start = || …)]`"
            ));
        }
        if !plan.lens().can_show() {
            return Err(format!(
                "`{name}` cannot be shown in a report. Derive `Debug`, or write `#[autotest(view = |s| …)]`"
            ));
        }
        let law = (declaration.make)(&plan)?;
        let needs = law.needs();
        Ok(Self {
            reach: declaration.scope.resolve(&plan, &needs)?,
            case: Case::new(plan.clone(), World::new(plan.clone(), pulse.clone())),
            arguments: plan.operations.iter().map(|operation| operation.body.no_arguments()).collect(),
            tally: Tally::new(&plan),
            picker: Picker::default(),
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

    fn play(&mut self, trial: &mut Trial<'_>) -> Verdict {
        let (plan, script, case) = (self.plan.clone(), trial.script, &mut self.case);
        let is_search = script.mode == Mode::Search;
        case.world.context.source.begin(script, trial.story.is_some());
        case.clones.watched.set(script.watched);
        case.snapshots.watched.set(script.watched);
        (case.careful, case.verbose) = (script.careful, is_search || trial.story.is_some());
        (case.sampling, case.step, case.line) = (is_search.then_some(script.seed), Step::NONE, None);
        case.patience = if !is_search {
            usize::MAX
        } else if script.seed % 16 == 0 {
            4000
        } else {
            200
        };
        case.world.boot()?;
        (self.made, self.followed) = (0, 0);
        if !self.start(&plan, trial)? {
            return Ok(());
        }
        if !plan.operations.is_empty() {
            self.picker.begin(&mut self.case.world.context.source.dice, &self.reach.operations, script.input.is_some());
        }
        let (mut unfollowed, mut misses) = (script.calls, 0);
        loop {
            let is_following = self.case.world.context.source.is_following();
            if !is_following && (unfollowed == 0 || misses > DEAD_END || self.case.patience == 0) {
                break;
            }
            if plan.operations.is_empty() {
                return if script.mode == Mode::Token {
                    self.stale("names a method that is gone")
                } else {
                    self.finish()
                };
            }
            if self.step(&plan, trial, is_following, misses)? {
                misses = 0;
                unfollowed -= !is_following as usize;
            } else {
                misses += 1;
            }
        }
        self.finish()
    }

    fn finish(&mut self) -> Verdict {
        let _current = self.case.world.enter();
        self.case.phase = Phase::Law;
        self.law.finish(&mut self.case)
    }

    fn stale<T>(&self, cause: &str) -> Verdict<T> {
        Err(Box::new(Stop::Stale(format!("call {} of the token {cause}", self.made + 1))))
    }

    /// Whether the case has a start. A token whose only call is a constructor that now refuses has none, and passes.
    fn start(&mut self, plan: &Plan<S>, trial: &mut Trial<'_>) -> Verdict<bool> {
        let _current = self.case.world.enter();
        self.followed = 1;
        for tries in 1..=START_TRIES {
            let source = &mut self.case.world.context.source;
            let (was_free, seal) = (source.is_free(), source.upcoming().map_or(Seal::NONE, |call| call.seal));
            let fallback = if was_free { source.dice.below(plan.starts.len()) } else { 0 };
            let fallback = self.reach.only_start.filter(|_| was_free).unwrap_or(fallback);
            let (frame, index) = source.open_variant(Kind::Call, plan.starts.len(), &plan.start_names, fallback);
            let (start, mut arguments) = (&plan.starts[index], plan.starts[index].body.no_arguments());
            self.case.phase = Phase::Arguments;
            let drawn = start.body.draw(None, source, &mut *arguments, true);
            if self.announce(start, frame, seal, drawn, None, trial)? {
                self.case.phase = Phase::Call;
                self.case.world.context.source.handles.position = (0, 0);
                self.case.world.context.wants_text = false;
                self.case.world.perform(start, &mut *arguments)?;
                self.case.phase = Phase::Law;
                self.case.world.state.take_if(|state| start.role == Role::Generated && !plan.is_valid(state));
                self.tally.starts[index].ran += 1;
                if self.case.world.state.is_some() {
                    return self.judge_start(index, trial).map(|()| true);
                }
                self.tally.starts[index].refused += 1;
            } else {
                self.tally.starts[index].last_skip = Some(self.case.world.context.source.skip);
            }
            let source = &mut self.case.world.context.source;
            if source.mode == Mode::Token {
                let is_whole = !source.is_following() && start.role == Role::Constructor;
                return if is_whole { Ok(false) } else { self.stale("no longer gives a valid start") };
            }
            if !was_free {
                break;
            }
            source.rewind(0);
            if tries % 4 == 0 {
                source.lean_otherwise();
            }
            if let Some(story) = &mut trial.story {
                story.lines.clear();
            }
        }
        Err(Box::new(Stop::Discarded(Skip::Because("no start was valid"))))
    }

    fn judge_start(&mut self, index: usize, trial: &mut Trial<'_>) -> Verdict {
        self.case.history.push(Past::Start { start: index });
        self.made = 1;
        if trial.script.watched && !self.case.world.context.source.is_following() {
            self.case.phase = Phase::Watch;
            self.watch.read(&self.case);
            self.learn(trial);
        }
        self.case.phase = Phase::Law;
        self.case.step.judged = self.reach.starts[index] && (!self.needs.judges_states || self.meets_when());
        self.law.start(&mut self.case)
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

    /// Draws a call and, if it can be made, makes and judges it.
    #[inline(always)]
    fn step(&mut self, plan: &Plan<S>, trial: &mut Trial<'_>, is_following: bool, misses: usize) -> Verdict<bool> {
        let _current = self.case.world.enter();
        let (case, names) = (&mut self.case, &plan.operation_names);
        let source = &mut case.world.context.source;
        source.handles.position = (self.made, self.followed);
        let (mut fallback, mut seal) = (0, Seal::NONE);
        if is_following {
            seal = source.upcoming().map_or(seal, |call| call.seal);
            self.followed += 1;
        } else {
            fallback = self.picker.next(&mut source.dice, &self.reach.operations, misses);
            source.handles.position.1 = usize::MAX;
        }
        let (frame, index) = source.open_variant(Kind::Call, names.len(), names, fallback);
        let (operation, in_scope) = (&plan.operations[index], self.reach.operations[index]);
        let is_wait = matches!(operation.role, Role::Wait);
        case.phase = Phase::Arguments;
        case.step = Step { operation: index, is_wait, judged: in_scope, since: case.history.len(), ..Step::NONE };
        let wait = if is_wait { Some(source.wait(&self.law.aims(case.world.now))) } else { None };
        let drawn =
            is_wait || operation.body.draw(case.world.state.as_ref(), source, &mut *self.arguments[index], true);
        if drawn && in_scope && self.needs.delay {
            case.step.delay = source.optional_wait();
        }
        if !self.announce(operation, frame, seal, drawn, wait, trial)? {
            self.tally.operations[index].last_skip = Some(self.case.world.context.source.skip);
            return Ok(false);
        }
        if in_scope && self.declaration.reads_arguments {
            self.draw_spare(operation, frame.at, wait);
        }
        self.make_and_judge(operation, frame.at, wait, is_following, trial)?;
        Ok(true)
    }

    fn draw_spare(&mut self, operation: &Operation<S>, at: usize, wait: Option<Duration>) {
        let (world, mut spare) = (&mut self.case.world, operation.body.no_arguments());
        let (drawn, _) = world
            .context
            .source
            .again(at, |source| operation.body.draw(world.state.as_ref(), source, &mut *spare, false));
        self.case.spare = match wait {
            Some(wait) => Some(Box::new(Some((wait,)))),
            None => drawn.then_some(spare),
        };
        self.case.step.judged = self.case.spare.is_some();
    }

    #[inline(always)]
    fn meets_when(&mut self) -> bool {
        let Some(when) = &self.declaration.when else { return true };
        let is_met = when(self.case.state(), self.case.arguments());
        self.tally.when_met |= is_met;
        is_met
    }

    #[inline(always)]
    fn make_and_judge(
        &mut self,
        operation: &Operation<S>,
        at: usize,
        wait: Option<Duration>,
        is_following: bool,
        trial: &mut Trial<'_>,
    ) -> Verdict {
        let (index, position, script) = (self.case.step.operation, self.made, trial.script);
        self.case.phase = Phase::Law;
        if self.case.step.judged && !self.needs.judges_states {
            self.case.step.judged = self.meets_when();
        }
        let mut careful = false;
        if self.case.step.judged {
            careful = self.needs.change || (self.needs.refusals && !self.tally.operations[index].is_plain);
            if self.needs.checkpoints > 0 || (self.needs.experiments && operation.reads_state) {
                self.case.checkpoint(position, self.needs.checkpoints.max(1));
            }
            self.law.before(&mut self.case)?;
        }
        // The followed part of a search's case has been looked at before, except for its last state.
        let learns =
            script.watched && (!is_following || script.mutation > 0 || !self.case.world.context.source.is_following());
        let watched = careful || learns || (script.watched && script.mode != Mode::Search);
        careful |= script.careful;
        if watched {
            self.case.phase = Phase::Watch;
            self.watch.before(&self.case, careful);
        }
        match wait {
            Some(wait) => self.pass_time(wait, at)?,
            None => self.call(operation, at, learns || self.case.line.is_some())?,
        }
        self.made += 1;
        if watched {
            self.case.phase = Phase::Watch;
            self.case.step.changed = self.watch.after(&self.case, careful);
            if learns {
                self.learn(trial);
            }
        } else {
            self.watch.is_current = false;
        }
        if let Some(story) = &mut trial.story {
            story.answer(self.case.world.context.result_text.take().filter(|_| wait.is_none()));
        }
        let (step, count) = (&self.case.step, &mut self.tally.operations[index]);
        count.ran += 1;
        count.refused += step.is_refused() as u64;
        count.watched += watched as u64;
        count.changed += step.changed as u64;
        count.is_plain = matches!(step.answer, Answer::Done | Answer::Err);
        self.case.phase = Phase::Law;
        if self.needs.judges_states && self.case.step.judged {
            self.case.step.judged = self.meets_when();
        }
        if self.case.step.judged || self.needs.every_step { self.law.after(&mut self.case) } else { Ok(()) }
    }

    #[inline(always)]
    fn call(&mut self, operation: &Operation<S>, at: usize, wants_text: bool) -> Verdict {
        let (index, case) = (self.case.step.operation, &mut self.case);
        let spare = match case.plan.traits.clone {
            Some(clone) if operation.consumes => Some(clone(case.state())),
            _ => None,
        };
        case.phase = Phase::Call;
        case.world.context.wants_text = wants_text;
        case.world.context.wants_result = self.needs.result && case.step.judged;
        case.history.push(Past::Call { operation: index, at, position: self.made, undone: false });
        case.step.answer = case.world.perform(operation, &mut *self.arguments[index])?;
        match case.world.state {
            Some(_) => Ok(()),
            None => case.restore(spare),
        }
    }

    fn pass_time(&mut self, wait: Duration, at: usize) -> Verdict {
        let start = self.case.world.now;
        self.law.wait(&mut self.case, wait)?;
        // A search cuts short a wait that is too much work, and the tape must say what really happened.
        let passed = (self.case.world.now - start).min(wait);
        self.case.world.context.source.tape[at + 1].value = passed.as_millis() as i128;
        Ok(())
    }

    /// Offers what the state and the result hold to later arguments, and tells the search of anything new.
    fn learn(&mut self, trial: &mut Trial<'_>) {
        let context = &mut self.case.world.context;
        if context.source.is_searching() {
            let answer = (self.case.step.operation as u64) << 2 | self.case.step.answer as u64;
            let result = context.result_text.as_deref().filter(|_| context.wants_text).unwrap_or_default();
            crate::search::look_at(&self.watch.text, result, answer, &mut context.source, trial.novelty.as_deref_mut());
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
            let verdict = match panics::catch(|| self.play(trial)) {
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
                counts[self.case.step.operation].last_skip.get_or_insert(*skip);
            }
            let cleaned = self.clean_up();
            match verdict {
                Err(stop) if matches!(*stop, Stop::Again) => {
                    trial.story.iter_mut().for_each(|story| story.lines.clear())
                }
                _ => return verdict.and(cleaned),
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
            .or_else(|| self.reach.unjudged.map(|(name, why)| Vacancy {
                because: format!("the law covers `{name}`, which cannot be called: {why}"),
                next: format!("Give it `#[with(…)]` where that helps, mark it `#[autotest(skip)]`, or write `except({name})` in the law."),
            }))
            .or_else(|| required.find_map(|(index, operation)| tally.operation_gap(index, &operation.name, is_on_block)))
            .or_else(|| (self.declaration.when.is_some() && !tally.when_met).then(when_gap))
            .or_else(|| self.law.gap())
    }

    fn summary(&self) -> String {
        format!("exercised {} times{}", self.law.exercised(), self.tally.table(&self.plan))
    }

    fn steps(&self) -> Option<usize> {
        Some(self.declaration.about.steps.or(self.plan.settings.steps).unwrap_or(crate::session::DEFAULT_STEPS))
    }
}
