//! Gives each call its script, and afterwards records what came of it.

use super::Runner;
use crate::draw::effects::{self, CodeStats, EffectChooser, Effects, Hazards, Script};
use crate::draw::{Input, Mode};
use crate::plan::{Operation, Plan, Role};
use crate::run::{Declaration, Exposure, Law, Story};
use std::rc::Rc;

/// A call that is meeting effects.
struct Staged {
    at: usize,
    operation: Option<usize>,
    line: Option<usize>,
    effects: Effects,
}

pub(super) struct Staging {
    /// What may happen under this law, to whichever calls it can happen to.
    pub hazards: Hazards,
    /// Whether the calls of a group may meet faults too.
    pub faults_in_groups: bool,
    /// Present in a case whose unfollowed calls are given scripts.
    pub improviser: Option<EffectChooser>,
    pub stats: CodeStats,
    /// The latest case followed a token with a fault that did not come about.
    pub has_missed_a_fault: bool,
    staged: Vec<Staged>,
}

impl Staging {
    pub(super) fn new(plan: &Plan, declaration: &Declaration, law: &dyn Law) -> Self {
        let (exposure, operations) = (law.exposure(), &plan.operations.all);
        let (faults, overlap) = (
            declaration.about.faults && exposure != Exposure::None,
            exposure != Exposure::None && plan.overlapping.most > 0,
        );
        let cancel = faults && operations.iter().any(|operation| operation.cancellation.is_some());
        let hazards = Hazards {
            fail: faults,
            choose: faults,
            cancel,
            crash: faults && plan.restart().is_some(),
            defer_tasks: overlap && plan.settings.tokio,
            overlap,
        };
        Self {
            hazards,
            faults_in_groups: exposure == Exposure::All,
            improviser: None,
            stats: CodeStats::default(),
            has_missed_a_fault: false,
            staged: Vec::new(),
        }
    }

    /// What may happen to a call of this operation when it is alone.
    pub(super) fn hazards_of(&self, operation: &Operation) -> Hazards {
        let (all, may_halt) = (self.hazards, operation.role == Role::Method && !operation.consumes);
        match operation.role {
            Role::Restart => Hazards::default(),
            Role::Constructor | Role::Generated => Hazards { defer_tasks: all.defer_tasks, ..Hazards::default() },
            Role::Function | Role::Wait => Hazards { fail: all.fail, choose: all.choose, ..Hazards::default() },
            Role::Method => Hazards {
                cancel: all.cancel && may_halt && operation.cancellation.is_some(),
                crash: all.crash && may_halt,
                overlap: all.overlap && operation.sharing.is_some(),
                ..all
            },
        }
    }
}

impl Runner {
    pub(crate) fn stats(&self) -> CodeStats {
        self.staging.stats
    }

    pub(crate) fn has_missed_a_fault(&self) -> bool {
        self.staging.has_missed_a_fault
    }

    /// A type that uses none of this draws nothing for it.
    pub(super) fn begin_staging(&mut self, input: &Input) {
        let (staging, rng) = (&mut self.staging, &mut self.case.instance.context.source.chooser.rng);
        let Hazards { fail, cancel, crash, overlap, .. } = staging.hazards;
        let CodeStats { has_attempts, has_choices, .. } = input.profile.stats;
        let is_on =
            input.mode == Mode::Search && (cancel || crash || overlap || (fail && (has_attempts || has_choices)));
        (staging.improviser, staging.has_missed_a_fault) =
            (is_on.then(|| EffectChooser::new(rng, &input.profile)), false);
    }

    /// The script of a call that has been drawn: what is allowed of the `followed` one, or a new one if it `is_free`.
    pub(super) fn script(&mut self, operation: &Operation, followed: Option<Script>, is_free: bool) -> Option<Script> {
        let hazards = self.staging.hazards_of(operation);
        match (followed, &self.staging.improviser) {
            (Some(script), _) => {
                let had_faults = script.has_faults();
                let allowed = script.into_only(|act| hazards.allow(act));
                self.staging.has_missed_a_fault |= had_faults && !allowed.has_faults();
                Some(allowed)
            }
            (None, Some(improviser)) if is_free => {
                improviser.script(&mut self.case.instance.context.source.chooser.rng, self.case.step.operation, hazards)
            }
            _ => None,
        }
    }

    /// Has the call at `at` on the tape, and on this `line` of the report, meet its script.
    pub(super) fn stage(
        &mut self,
        script: Script,
        at: usize,
        operation: Option<usize>,
        line: Option<usize>,
    ) -> Effects {
        let effects = Effects::new(script, self.case.plan().constants.clone());
        self.staging.staged.push(Staged { at, operation, line, effects: effects.clone() });
        effects
    }

    /// Has the tape, the report and the tally say what the staged calls met. Gives their scripts, which repeat that.
    pub(super) fn unstage(&mut self, mut story: Option<&mut Story>) -> Vec<Option<Rc<Script>>> {
        // The last comes first, so that the places of the others stay as they are.
        let mut scripts =
            Vec::from_iter((0..self.staging.staged.len()).map(|_| self.unstage_last(story.as_deref_mut())));
        scripts.reverse();
        scripts
    }

    /// The same for the latest call alone.
    pub(super) fn unstage_last(&mut self, story: Option<&mut Story>) -> Option<Rc<Script>> {
        self.case.instance.effects = None;
        let Staged { at, operation, line, effects } = self.staging.staged.pop()?;
        let played = effects.close(operation, &mut self.staging.stats);
        self.staging.has_missed_a_fault |= played.has_missed_a_fault;
        self.case.instance.context.source.record_effects(at, &played.script.effects);
        if played.met.is_empty() {
            return None;
        }
        self.tally.hazards.add(operation, &played.met);
        if let Some(line) = story.zip(line).map(|(story, line)| &mut story.lines[line - 1]) {
            line.restart = self.plan().restart().filter(|_| played.has_crashed).map(|restart| restart.name.clone());
            line.met.extend(played.met);
        }
        Some(Rc::new(played.script))
    }

    /// A case has ended, perhaps in the middle of a call.
    pub(super) fn end_staging(&mut self, story: Option<&mut Story>) {
        if !self.staging.staged.is_empty() {
            self.unstage(story);
        }
        effects::take_sightings(&mut self.staging.stats);
    }
}
