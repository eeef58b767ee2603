//! Runs a case: a start, then one call after another, each shown to the law.

mod drawing;
mod group;
mod staging;
mod start;
mod step;

use super::case::{Effort, Interest, Step};
use super::scope::Coverage;
use super::watch::Watch;
use super::{Case, Declaration, FailureKind, Instance, Judges, Law, Stop, Story, Tally, Vacancy, Verdict};
use crate::draw::{Feedback, Input, Mode, Operations, Source, Watching};
use crate::host::debug_text::Text;
use crate::host::{Heartbeat, Skip, panics, runtime};
use crate::plan::{Arguments, Phase, Plan, Role};
use crate::tape::Choice;
use drawing::Origin;
use staging::Staging;
use std::sync::Arc;
use std::time::Duration;

const DEFAULT_STEPS: usize = 64;

/// How many instants the waits of a case may visit. Beside a ticking task, only a few cases can afford to go far.
fn fuel(sampling: Option<u64>, settling: bool) -> usize {
    match sampling.map(|seed| seed.trailing_zeros()) {
        None => usize::MAX,
        Some(7..) if settling => 100_000,
        Some(4..) => 4000,
        Some(_) => 200,
    }
}

/// Asked before each call, with its position, the tape up to it and the story so far. A no ends the run.
type Gate<'a> = &'a mut dyn FnMut(usize, &[Choice], Option<&Story>) -> bool;

/// One run of one case.
pub(crate) struct Trial<'a> {
    pub input: &'a Input,
    /// Present when the run is to be put into words.
    pub story: Option<&'a mut Story>,
    pub gate: Option<Gate<'a>>,
}

/// How far the running case has got.
#[derive(Default)]
struct Progress {
    /// How many calls have been made, the start included, and how many have been taken from the followed tape.
    made: usize,
    followed: usize,
    lingering: Option<step::Lingering>,
    /// The place on the tape of the latest call, if a fault made it refuse.
    retry: Option<usize>,
}

/// A law, and the means to run cases against it.
pub(crate) struct Runner {
    declaration: Arc<Declaration>,
    law: Box<dyn Law>,
    judges: Judges,
    coverage: Coverage,
    case: Case,
    progress: Progress,
    /// For each operation, a place for its arguments that is used again and again.
    arguments: Vec<Arguments>,
    operations: Operations,
    watch: Watch,
    staging: Staging,
    blocking: group::Blocking,
    pub feedback: Feedback,
    pub tally: Tally,
}

impl Runner {
    /// An error describes a declaration that cannot work.
    pub(crate) fn new(
        plan: Arc<Plan>,
        declaration: Arc<Declaration>,
        heartbeat: Arc<Heartbeat>,
    ) -> Result<Self, String> {
        if let Some(problem) = plan.problems.first() {
            return Err(problem.clone());
        }
        if plan.lens().traits.debug.is_none() && !plan.is_function() {
            return Err(format!(
                "`{}` cannot be shown in a report. Derive `Debug`, or write `#[autotest(view = |s| …)]`",
                plan.name
            ));
        }
        let (law, is_plain) = (declaration.rule.law(&plan)?, !declaration.reads_arguments);
        let (mut coverage, staging) =
            (declaration.scope.resolve(&plan, law.judges())?, Staging::new(&plan, &declaration, &*law));
        // Without faults there are no restarts either, unless the law stands on that very method.
        for (index, operation) in plan.operations.all.iter().enumerate() {
            if operation.role == Role::Restart && !staging.hazards.crash && declaration.scope.is_block() {
                (coverage.operations[index], coverage.required[index]) = (false, false);
            }
        }
        let interest = Interest {
            when: declaration.when.clone().filter(|_| is_plain),
            part: law.compares().filter(|lens| is_plain && lens.is_part()).cloned(),
            reads_arguments: !is_plain,
            is_about_the_type: declaration.scope.is_about_the_type(),
        };
        Ok(Self {
            judges: law.judges(),
            operations: Operations::new(&coverage.operations),
            arguments: plan.operations.all.iter().map(|operation| operation.body.no_arguments()).collect(),
            tally: Tally::new(plan.clone(), staging.hazards),
            staging,
            blocking: group::Blocking::default(),
            case: Case::new(Instance::new(plan, heartbeat), interest),
            progress: Progress::default(),
            watch: Watch::default(),
            feedback: Feedback::default(),
            declaration,
            law,
            coverage,
        })
    }

    /// Runs a case, and leaves its choices in the source.
    pub(crate) fn run(&mut self, trial: &mut Trial<'_>) -> Verdict {
        let (plan, exercised) = (self.case.instance.plan.clone(), self.law.exercised());
        loop {
            let verdict = panics::catch(|| self.play(&plan, trial)).unwrap_or_else(|caught| {
                let context = &mut self.case.instance.context;
                context.source.recorder.close_all();
                Stop::from_caught(caught, context.phase).raise()
            });
            self.end_staging(trial.story.as_deref_mut());
            let verdict = self.unless_down_to_a_race(verdict);
            if let Some(story) = &mut trial.story {
                story.after = self.state_in_words();
            }
            match verdict.and(self.clean_up()) {
                Err(stop) if matches!(*stop, Stop::Again) => {
                    trial.story.iter_mut().for_each(|story| **story = Story::default())
                }
                verdict => {
                    self.tally.add_case(
                        &verdict,
                        self.progress.made,
                        self.case.step.operation,
                        self.law.exercised() > exercised,
                    );
                    return verdict;
                }
            }
        }
    }

    /// Threads do not always repeat a schedule, so a rerun that differs after one says nothing of the code.
    fn unless_down_to_a_race(&self, verdict: Verdict) -> Verdict {
        let is_unrepeatable = matches!(verdict.as_ref().map_err(Box::as_ref), Err(Stop::Failed(failure)) if failure.kind == FailureKind::Unrepeatable);
        if is_unrepeatable && self.case.has_raced {
            Stop::Discarded(Skip::Because("the same calls gave other results each time")).raise()
        } else {
            verdict
        }
    }

    pub(crate) fn source(&self) -> &Source {
        &self.case.instance.context.source
    }

    pub(crate) fn plan(&self) -> &Plan {
        self.case.plan()
    }

    /// The most calls after the first.
    pub(crate) fn steps(&self) -> usize {
        if self.plan().is_function() {
            0
        } else {
            self.declaration.about.steps.or(self.plan().settings.steps).unwrap_or(DEFAULT_STEPS)
        }
    }

    /// What the cases so far have not shown.
    pub(crate) fn vacancy(&self) -> Option<Vacancy> {
        let (tally, is_on_block) = (&self.tally, self.declaration.scope.is_block());
        let mut required = (0..self.coverage.required.len()).filter(|&index| self.coverage.required[index]);
        (tally.start_gap())
            .or_else(|| self.coverage.unjudged.clone())
            .or_else(|| required.find_map(|index| tally.operation_gap(index, is_on_block)))
            .or_else(|| self.declaration.when.as_ref().and_then(|_| tally.when_gap()))
            .or_else(|| tally.discard_gap())
            .or_else(|| tally.hazard_gap())
            .or_else(|| self.law.gap(tally))
            .or_else(|| tally.evidence_gap())
    }

    /// Whether no number of cases could show it.
    pub(crate) fn is_bound_to_be_vacuous(&self) -> bool {
        self.coverage.unjudged.is_some()
    }

    /// What a pass must own up to.
    pub(crate) fn warnings(&self) -> Vec<String> {
        [self.tally.warnings(), self.law.warnings()].concat()
    }

    /// What they have shown.
    pub(crate) fn summary(&self) -> String {
        format!("exercised {} times{}", self.law.exercised(), self.tally.table())
    }

    fn begin(&mut self, trial: &Trial<'_>) {
        let (input, case, is_narrated) = (trial.input, &mut self.case, trial.story.is_some());
        let sampling = (input.mode == Mode::Search).then_some(input.seed);
        case.instance.context.heartbeat.reach(0);
        case.instance.context.source.begin(input, is_narrated);
        case.effort = Effort {
            verbose: sampling.is_some() || is_narrated,
            watched: input.is_watched(),
            careful: input.is_careful(),
            is_retracing: false,
            sampling,
            fuel: fuel(sampling, false),
        };
        (case.step, self.progress) = (Step::NONE, Progress::default());
        self.feedback.clear();
        self.begin_staging(input);
    }

    fn play(&mut self, plan: &Plan, trial: &mut Trial<'_>) -> Verdict {
        self.begin(trial);
        self.case.instance.boot()?;
        if !self.start(plan, trial)? {
            return Ok(());
        }
        let source = &mut self.case.instance.context.source;
        if plan.operations.all.is_empty() {
            let is_stale = trial.input.mode == Mode::Token && source.is_following();
            return if is_stale { self.stale("names a method that is gone") } else { self.finish(trial) };
        }
        self.operations.begin(&mut source.chooser.rng, trial.input);
        let mut unfollowed = trial.input.profile.calls;
        loop {
            let is_followed = self.source().is_following();
            if !is_followed && (unfollowed == 0 || self.case.effort.fuel == 0) {
                break;
            }
            let (origin, made) = (if is_followed { Origin::Followed } else { self.pick() }, self.progress.made);
            if self.step(plan, trial, origin)? {
                if !is_followed {
                    unfollowed = unfollowed.saturating_sub(self.progress.made - made);
                }
                self.operations.hit();
            } else if !self.missed(plan, is_followed)? {
                break;
            }
        }
        self.finish(trial)
    }

    fn pick(&mut self) -> Origin {
        let rng = &mut self.case.instance.context.source.chooser.rng;
        match self.progress.retry.take() {
            Some(at) if rng.chance(100) => Origin::Twin(at),
            _ => Origin::Picked(self.operations.next(rng)),
        }
    }

    /// Notes that the latest step gave no call. False at a dead end.
    fn missed(&mut self, plan: &Plan, is_followed: bool) -> Verdict<bool> {
        let (source, operation) = (&self.case.instance.context.source, self.case.step.operation);
        self.tally.operations[operation].last_skip = Some(source.skip);
        if source.handles.has_lost_one() {
            return Stop::Discarded(Skip::Because("a call that was not made used up a value without `Clone`")).raise();
        }
        Ok(is_followed || self.operations.miss(plan.operations.all[operation].reads_state, source.skip))
    }

    fn finish(&mut self, trial: &mut Trial<'_>) -> Verdict {
        let runtime = self.case.instance.runtime.clone();
        let _current = runtime::enter(&runtime);
        if self.progress.lingering.is_some() {
            self.case.instance.run_tasks(Duration::ZERO, &mut |_, _| true)?;
        }
        self.case.enter(Phase::Law);
        if self.judges == Judges::Events {
            if let Some(story) = &mut trial.story {
                story.unsettled = self.state_in_words();
            }
            // Settling is judged as a wait would be.
            self.case.step.judged =
                self.plan().clock().is_none_or(|clock| self.coverage.operations[clock]) && self.meets_when();
            self.case.effort.fuel = fuel(self.case.effort.sampling, true);
        }
        self.law.finish(&mut self.case)
    }

    fn state_in_words(&self) -> Option<Text> {
        let _current = runtime::enter(&self.case.instance.runtime);
        (!self.case.instance.slot.is_empty()).then(|| self.case.lens.text(self.case.state(), &()))
    }

    fn meets_when(&mut self) -> bool {
        let Some(when) = &self.declaration.when else { return true };
        let is_met = when(self.case.state(), self.case.arguments());
        self.tally.when_met |= is_met;
        is_met
    }

    /// Offers what the state and the result hold to later arguments, and tells the search what kind of state it is.
    fn learn(&mut self, input: &Input) {
        let (context, step) = (&mut self.case.instance.context, &self.case.step);
        if context.source.is_searching() || input.profile.watching == Watching::Tied {
            let has_result = context.wants.text && context.record.has_values && !step.is_wait;
            let result = context.record.text.as_deref().filter(|_| has_result).unwrap_or_default();
            context.source.observe(&self.watch.text, result, step.operation, &mut self.feedback);
        }
    }

    /// Drops the user's values, which may panic too.
    fn clean_up(&mut self) -> Verdict {
        let mut verdict = Ok(());
        // Each try drops at least the value that panicked.
        while let Err(caught) = panics::catch(|| {
            self.watch.clear();
            self.law.forget();
            self.case.clear();
        }) {
            verdict = Stop::from_caught(caught, Phase::Drop).raise();
        }
        if self.plan().settings.tokio {
            panics::take_task_panic();
        }
        verdict
    }
}
