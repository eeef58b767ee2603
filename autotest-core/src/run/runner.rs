//! Runs a case: each step is drawn, executed and judged in turn.

use super::drawer::{Drawer, Drawn, require_no_token};
use super::executor::{self, Execution};
use super::judge::{Briefing, Judge};
use super::overlap::Pace;
use super::scope::Selection;
use super::trial::{stale, state_in_words};
use super::{Case, Declaration, Exposure, Judges, Story, Tally, Trial, crashes, hazards, meetings};
use crate::draw::effects::{self, CodeStats};
use crate::draw::{Feedback, Mode, Source};
use crate::host::fresh::{Mover, mover};
use crate::host::{Heartbeat, Skip, instruments, panics};
use crate::plan::{Answer, Lens, Output, Phase, Plan, Role, Stop, Vacancy, Verdict};
use crate::world::files::Scratch;
use crate::world::{Jumps, Usage};
use std::rc::Rc;
use std::sync::Arc;

const DEFAULT_STEPS: usize = 64;
/// How often a case tries to start, and after how many tries its values lean another way.
const START_TRIES: usize = 40;
const TRIES_IN_ONE_STYLE: usize = 4;

const NO_GROUP_JUDGED: &str = "it judges lone calls only, and so none of those that overlapped. To find a race among them, \
                               put `#[linearizable]` on the block.";

const NO_POWER_CUT: &str = "a law of this kind meets no restart, so no power was cut. To judge what survives one, put \
                            `#[conserves(…)]` on the restart.";

/// A law, and the means to run cases against it.
pub(crate) struct Runner {
    declaration: Arc<Declaration>,
    selection: Rc<Selection>,
    case: Case,
    drawer: Drawer,
    judge: Judge,
    /// A fault in a script of the latest case did not come about.
    has_missed_a_fault: bool,
    /// Whether the clock may jump in a call. A second instance would not see the same.
    jumps: Jumps,
    pub feedback: Feedback,
    pub tally: Tally,
}

impl Runner {
    /// What must go with it to another thread.
    pub(crate) const LUGGAGE: [Mover; 6] = [
        mover!(crate::world::grace::EXPERIENCE),
        effects::warm_up::APPROACHES_MOVER,
        crate::plan::registry::IMPORTED_MOVER,
        super::built::PLANS_MOVER,
        crashes::SHIELDS_MOVER,
        crate::host::labels::BOARD_MOVER,
    ];

    /// An error describes a declaration that cannot work.
    pub(crate) fn new(
        plan: Arc<Plan>,
        declaration: Arc<Declaration>,
        heartbeat: Arc<Heartbeat>,
        scratch: Arc<Scratch>,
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
        let law = declaration.rule.law(&plan)?;
        let hazards = hazards::allowed(&plan, &declaration, &*law);
        let mut selection = declaration.scope.resolve(&plan, law.judges(), hazards.crash)?;
        let lack_of_points = hazards::lack_of_points(&plan, hazards, &selection.operations, &*law);
        selection.unjudged = selection.unjudged.or(lack_of_points);
        let selection = Rc::new(selection);
        let needs_no_arguments = !declaration.reads_arguments;
        let when = declaration.when.clone().filter(|_| needs_no_arguments);
        let part = law.compares().filter(|lens| needs_no_arguments && lens.is_part()).cloned();
        let pace = if law.keeps_replies() { Pace::Holding } else { Pace::Scripted };
        if hazards.give_way {
            instruments::watch_atomics(effects::on_atomic);
        }
        let has_one_instance = law.exposure() == Exposure::All && law.compares().is_none();
        Ok(Self {
            jumps: if has_one_instance { Jumps::Possible } else { Jumps::Barred },
            drawer: Drawer::new(plan.clone(), selection.clone(), hazards, &*law, declaration.reads_arguments),
            judge: Judge::new(&plan, &declaration, law, selection.clone()),
            tally: Tally::new(plan.clone(), hazards, scratch.clone()),
            case: Case::new(plan, heartbeat, scratch, when, part, pace),
            has_missed_a_fault: false,
            feedback: Feedback::default(),
            declaration,
            selection,
        })
    }

    /// Runs a case, and leaves its choices in the source.
    pub(crate) fn run(&mut self, trial: &mut Trial<'_>) -> Verdict {
        let exercised = self.judge.law.exercised();
        loop {
            let verdict = panics::catch(|| self.play(trial)).unwrap_or_else(|caught| self.case.stop_at(caught).raise());
            effects::take_sightings(&mut self.case.knowledge.code);
            instruments::end_case(&mut self.feedback.branches, &mut self.feedback.comparisons);
            if let Some(story) = &mut trial.story {
                story.end_case();
                story.after = state_in_words(&self.case);
                story.aftermath = self.case.source.aftermath();
                let world = self.case.instance.surroundings.world.as_ref();
                story.dates = world.filter(|world| world.has_told_the_date()).map(|world| world.dates());
            }
            let verdict = crashes::review(unless_time_leapt(verdict.and(self.clean_up())));
            if let Some(trouble) = self.case.instance.surroundings.disk.scratch.trouble.get() {
                return Stop::Misuse(trouble.clone()).raise();
            }
            if !matches!(&verdict, Err(stop) if matches!(**stop, Stop::Again)) {
                self.tally.add_case(
                    &verdict,
                    self.case.made,
                    self.drawer.latest,
                    self.judge.law.exercised() > exercised,
                );
                return verdict;
            }
            if let Some(story) = &mut trial.story {
                **story = Story::default();
            }
        }
    }

    pub(crate) fn source(&self) -> &Source {
        &self.case.source
    }

    pub(crate) fn plan(&self) -> &Plan {
        self.case.plan()
    }

    pub(crate) fn declaration(&self) -> &Declaration {
        &self.declaration
    }

    /// What the law compares or measures, if anything.
    pub(crate) fn lens(&self) -> Option<&Lens> {
        self.judge.law.looks_through()
    }

    /// Whether a copy has been seen to change along with its original.
    pub(crate) fn has_seen_sharing(&self) -> bool {
        self.case.knowledge.clones.is_distrusted() || self.case.knowledge.snapshots.is_distrusted()
    }

    /// What the cases so far have shown of the code, for the inputs of later ones.
    pub(crate) fn stats(&self) -> CodeStats {
        self.case.knowledge.code
    }

    pub(crate) fn has_missed_a_fault(&self) -> bool {
        self.has_missed_a_fault || self.drawer.has_dropped_a_fault
    }

    /// The most calls after the first.
    pub(crate) fn steps(&self) -> usize {
        let steps = self.declaration.about.steps.or(self.plan().settings.steps).unwrap_or(DEFAULT_STEPS);
        if self.plan().is_function() { 0 } else { steps }
    }

    /// What the cases so far have not shown.
    pub(crate) fn vacancy(&self) -> Option<Vacancy> {
        let tally = &self.tally;
        let mut required = (0..self.selection.required.len()).filter(|&index| self.selection.required[index]);
        (tally.start_gap())
            .or_else(|| self.selection.unjudged.clone())
            .or_else(|| required.find_map(|index| tally.operation_gap(index, self.declaration.scope.is_block())))
            .or_else(|| self.declaration.when.as_ref().and_then(|_| tally.when_gap()))
            .or_else(|| tally.discard_gap())
            .or_else(|| tally.hazard_gap())
            .or_else(|| self.case.noise().gap())
            .or_else(|| self.judge.law.gap(tally))
            .or_else(|| tally.evidence_gap())
    }

    /// Whether no number of cases could show it.
    pub(crate) fn is_bound_to_be_vacuous(&self) -> bool {
        self.selection.unjudged.is_some() || self.judge.law.is_gap_final()
    }

    /// What a pass must own up to.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let law = &self.judge.law;
        let is_unjudged =
            self.tally.hazards.overlaps > 0 && !law.judges_groups(true) && !self.declaration.about.axis.is_about_panics;
        let of_power =
            (self.plan().settings.power_loss && law.exposure() == Exposure::None).then(|| NO_POWER_CUT.to_owned());
        let of_groups = is_unjudged.then(|| NO_GROUP_JUDGED.to_owned());
        let of_closures = self.source().never_written.iter().map(|ty| {
            format!("no made-up closure changed its `&mut {ty}`, as nothing makes one. Derive `Generate` for it.")
        });
        let of_the_law = [self.tally.warnings(), law.warnings()].concat();
        of_the_law.into_iter().chain(of_groups).chain(of_power).chain(of_closures).collect()
    }

    /// What they have shown.
    pub(crate) fn summary(&self) -> String {
        format!("exercised {} times{}", self.judge.law.exercised(), self.tally.table())
    }

    fn play(&mut self, trial: &mut Trial<'_>) -> Verdict {
        let plan = self.case.instance.plan.clone();
        self.feedback.clear();
        instruments::begin_case(trial.input.profile.notes_comparisons);
        self.has_missed_a_fault = false;
        self.case.begin(trial.input, trial.story.is_some())?;
        self.drawer.begin(&mut self.case);
        if !self.start(&plan, trial)? {
            return Ok(());
        }
        if !plan.operations.all.is_empty() {
            self.take_steps(&plan, trial)?;
        } else if trial.input.mode == Mode::Token && self.source().is_following() {
            return stale(&self.case, 1, "names a method that is gone");
        }
        if self.judge.has_deferred_tasks() {
            self.case.instance.surroundings.settle_tasks()?;
        }
        if let (Some(story), Judges::Events) = (&mut trial.story, self.judge.law.judges()) {
            story.unsettled = state_in_words(&self.case);
        }
        self.case.instance.surroundings.entrance().enter(|| self.judge.finish(&mut self.case, &mut self.tally))
    }

    /// Whether the case has a start. A token whose only call is a constructor that now refuses has none, and passes.
    fn start(&mut self, plan: &Plan, trial: &mut Trial<'_>) -> Verdict<bool> {
        for tries in 1..=START_TRIES {
            let was_free = self.source().is_free();
            if self.case.instance.surroundings.entrance().enter(|| self.try_to_start(plan, trial))? {
                return Ok(true);
            }
            let source = &mut self.case.source;
            if source.cursor.mode == Mode::Token {
                let is_whole = !source.is_following() && plan.starts.all[self.drawer.latest].role == Role::Constructor;
                return if is_whole { Ok(false) } else { stale(&self.case, 0, "no longer gives a valid start") };
            }
            if !was_free {
                break;
            }
            source.rewind(0);
            self.case.instance.surroundings.disk.clear();
            if tries % TRIES_IN_ONE_STYLE == 0 {
                source.chooser.lean_otherwise();
            }
            if let Some(story) = &mut trial.story {
                story.lines.clear();
            }
        }
        Stop::Discarded(Skip::Because("no start was valid")).raise()
    }

    fn try_to_start(&mut self, plan: &Plan, trial: &mut Trial<'_>) -> Verdict<bool> {
        let Some(mut drawn) = self.drawer.start(&mut self.case, &mut *self.judge.law, trial)? else {
            let skip = self.source().skip;
            self.tally.starts[self.drawer.latest].last_skip = Some(skip);
            return if plan.is_function() {
                Stop::Discarded(skip).raise()
            } else {
                require_no_token(&self.case, 0).map(|()| false)
            };
        };
        self.jumps.set();
        Jumps::allow_if_possible();
        let execution = self.judge.execute(&mut self.case, plan, &mut drawn, Briefing::NONE);
        Jumps::Barred.set();
        if Usage::Date.is_seen() && self.case.instance.surroundings.world.iter().any(|it| it.has_told_the_date()) {
            Usage::DateAtStart.note();
        }
        self.take_note(&drawn, &execution, trial);
        let output = execution.output?;
        if let Some(kind) = output.extras.as_ref().and_then(|extras| extras.kind) {
            self.feedback.note_outcome(kind, self.case.source.position());
        }
        let answer = if execution.left_no_value { Answer::Err } else { Answer::Done };
        self.tally.starts[drawn.step.call.operation].add_call(answer, None);
        if self.case.instance.has_files() && !self.case.instance.can_restart() && !execution.left_no_value {
            self.tally
                .hazards
                .files
                .unrestarted
                .get_or_insert_with(|| plan.starts.all[drawn.step.call.operation].name.clone());
        }
        if !execution.left_no_value {
            self.judge.start(&mut self.case, &drawn.step, &output, &mut self.feedback, &mut self.tally)?;
        }
        Ok(!execution.left_no_value)
    }

    fn take_steps(&mut self, plan: &Plan, trial: &mut Trial<'_>) -> Verdict {
        self.drawer.chooser.operations.begin(&mut self.case.source.chooser.rng, trial.input);
        let mut unfollowed = trial.input.profile.calls;
        loop {
            let is_followed = self.case.source.is_following();
            if !is_followed && (unfollowed == 0 || self.case.fuel == 0) {
                return Ok(());
            }
            let made = self.case.made;
            if self.step(plan, trial)? {
                if !is_followed {
                    unfollowed = unfollowed.saturating_sub(self.case.made - made);
                }
                self.drawer.chooser.operations.hit();
            } else if !self.can_go_on(plan, is_followed)? {
                return Ok(());
            }
        }
    }

    /// Draws a step and, if it can be taken, takes and judges it.
    #[inline(always)]
    fn step(&mut self, plan: &Plan, trial: &mut Trial<'_>) -> Verdict<bool> {
        let mut briefing = Briefing::NONE;
        self.jumps.set();
        let drawn = self.case.instance.surroundings.entrance().enter(|| {
            let mut drawn = self.drawer.step(&mut self.case, &mut *self.judge.law, trial, plan);
            if let Ok(Some(drawn)) = &mut drawn {
                briefing = self.judge.before(&mut self.case, drawn, &mut self.tally);
            }
            drawn
        });
        let Some(mut drawn) = drawn? else { return Ok(false) };
        Jumps::allow_if_possible();
        let execution = self.judge.execute(&mut self.case, plan, &mut drawn, briefing);
        Jumps::Barred.set();
        let is_plain = matches!(
            (&execution, &drawn.step.arguments, &trial.story),
            (Execution { output: Ok(Output { extras: None, .. }), left_no_value: false, scripted: None }, None, None)
        );
        if !is_plain {
            self.take_note(&drawn, &execution, trial);
        }
        let Ok(output) = &execution.output else { return execution.output.map(|_| false) };
        if !is_plain && self.case.instance.slot.is_empty() {
            executor::restore(&mut self.case)?;
        }
        self.case.instance.surroundings.entrance().enter(|| {
            let taken = (&execution, output);
            self.judge.after(&mut self.case, (&drawn.step, briefing), taken, &mut self.feedback, &mut self.tally)
        })?;
        if is_plain {
            self.drawer.recycle(drawn)
        } else {
            self.release(*drawn, execution)
        }
        Ok(true)
    }

    /// Lets go of the arguments and the result that the law has seen. A handle in the result is kept for later calls.
    fn release(&mut self, drawn: Drawn, execution: Execution) {
        self.case.instance.surroundings.entrance().enter(|| {
            drop(drawn);
            if let Some(handle) = execution.output.ok().and_then(|output| output.extras?.into_handle()) {
                self.case.source.handles.offer(handle, 0, None);
            }
        });
    }

    /// Tells the story, the tally and the search what happened in a step.
    fn take_note(&mut self, drawn: &Drawn, execution: &Execution, trial: &mut Trial<'_>) {
        if let Some(story) = &mut trial.story {
            story.add_execution(&drawn.step, execution, self.case.plan());
        }
        let Some(scripted) = &execution.scripted else { return };
        self.has_missed_a_fault |= scripted.played.iter().any(|(_, played)| played.has_missed_a_fault);
        self.tally.add_scripted(scripted, execution.output.is_ok());
        scripted.overlap.iter().for_each(|overlap| meetings::tell(&scripted.played, overlap, &mut self.feedback));
        if let (Some(call), Ok(output)) = (drawn.step.lone_call(), &execution.output)
            && output.answer.may_be_refusal()
            && call.met_a_fault()
        {
            self.drawer.chooser.may_retry(call.at);
        }
    }

    /// Notes that the latest draw gave no call. False at a dead end.
    fn can_go_on(&mut self, plan: &Plan, was_followed: bool) -> Verdict<bool> {
        require_no_token(&self.case, self.case.made)?;
        let source = &self.case.source;
        self.tally.operations[self.drawer.latest].last_skip = Some(source.skip);
        if source.handles.has_lost_one() {
            return Stop::Discarded(Skip::Because("a call that was not made used up a value without `Clone`")).raise();
        }
        let reads_state = plan.operations.all[self.drawer.latest].reads_state;
        Ok(was_followed || self.drawer.chooser.operations.miss(reads_state, source.skip))
    }

    /// Drops the user's values, which may panic too.
    fn clean_up(&mut self) -> Verdict {
        let mut verdict = Ok(());
        // Each try drops at least the value that panicked.
        while let Err(caught) = panics::catch(|| {
            self.judge.clear();
            self.case.clear();
        }) {
            verdict = Stop::from_caught(caught, Phase::Drop).raise();
        }
        if self.plan().settings.tokio {
            panics::take_task_panic();
        }
        verdict.and(self.case.leave_world())
    }
}

/// Where no clock may go back, making the calls again has the case's own clock leap. What comes of that is no bug.
fn unless_time_leapt(verdict: Verdict) -> Verdict {
    match verdict {
        _ if !crate::world::has_leapt() => verdict,
        Err(stop) if matches!(*stop, Stop::Failed(_)) => {
            Stop::Discarded(Skip::Because("a static remembers the time, so its waits could not be made again")).raise()
        }
        _ => verdict,
    }
}
