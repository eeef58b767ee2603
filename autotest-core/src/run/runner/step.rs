//! One step: a call, a wait or a group, with all that a law, a report or the search may want of it.

use super::drawing::{Drawn, Origin};
use super::{Runner, Trial};
use crate::draw::effects::Act;
use crate::draw::{Input, Mode, Watching};
use crate::host::runtime;
use crate::plan::{Answer, Operation, Phase, Plan};
use crate::run::watch::Care;
use crate::run::{Call, Entry, Judges, Verdict};
use std::time::Duration;

/// What is to be seen of a step.
#[derive(Clone, Copy, Default)]
struct Attention {
    watches: bool,
    learns: bool,
}

/// Calls whose tasks have yet to run. A law judges them and the next as one step.
#[derive(Clone, Copy)]
pub(super) struct Lingering {
    pub judged: bool,
    pub since: usize,
    pub calls: usize,
}

impl Runner {
    /// Draws a step and, if it can be taken, takes and judges it.
    pub(super) fn step(&mut self, plan: &Plan, trial: &mut Trial<'_>, origin: Origin) -> Verdict<bool> {
        let runtime = self.case.instance.runtime.clone();
        let current = runtime::enter(&runtime);
        let mut drawn = Drawn::ALONE;
        if !self.draw(plan, trial, origin, 0, &mut drawn)? {
            return Ok(false);
        }
        let group = if self.staging.hazards.overlap { self.draw_group(plan, trial, &mut drawn)? } else { None };
        let attention = self.before(trial.input, matches!(origin, Origin::Followed));
        // A restart ends the runtime.
        drop(current);
        drop(runtime);
        match (group, drawn.wait) {
            (Some(group), _) => self.overlap(group, trial)?,
            (None, Some(wait)) => self.pass_time(wait, &mut drawn, trial)?,
            (None, None) => {
                self.call(&plan.operations.all[self.case.step.operation], &mut drawn, attention.learns, trial)?
            }
        }
        let runtime = self.case.instance.runtime.clone();
        let _current = runtime::enter(&runtime);
        self.after(trial.input, attention)?;
        Ok(true)
    }

    fn before(&mut self, input: &Input, is_followed: bool) -> Attention {
        // The followed part of a search's case has been looked at before, except for its last state.
        let is_fresh = !is_followed
            || input.profile.mutation > 0
            || input.profile.watching == Watching::Tied
            || !self.source().is_following();
        let (watched, careful) = (self.case.effort.watched, self.case.effort.careful);
        self.case.effort.is_retracing = !is_fresh && watched && !careful && input.mode == Mode::Search;
        let context = &mut self.case.instance.context;
        (context.phase, context.wants.result, context.wants.reply) = (Phase::Law, false, self.law.keeps_replies());
        if let Some(earlier) = self.progress.lingering.take()
            && self.overtake(earlier)
        {
            return Attention::default();
        }
        if self.case.step.judged && !matches!(self.judges, Judges::States) {
            self.case.step.judged = self.meets_when();
        }
        if self.case.step.judged {
            self.law.before(&mut self.case);
        }
        let step = &self.case.step;
        let is_needed = step.needs_change
            || (step.needs_refusal && (step.calls > 1 || !self.tally.operations[step.operation].is_plain));
        let learns = watched && is_fresh && self.watch.is_affordable(step.position);
        let watches = is_needed || learns || (watched && (careful || input.mode != Mode::Search));
        if watches {
            // An operation that never seems to change anything may be hiding it.
            let count = &self.tally.operations[step.operation];
            let is_suspect = careful && count.changed == 0 && count.watched > 100;
            let cross_checks = watched && (self.law.compares().is_some() || is_suspect);
            self.case.enter(Phase::Watch);
            self.watch.before(&mut self.case, Care { compares: is_needed || careful, cross_checks });
        }
        Attention { watches, learns }
    }

    /// The step comes before the tasks that `earlier` calls left. True if the law then takes it for a part of theirs.
    fn overtake(&mut self, earlier: Lingering) -> bool {
        self.tally.hazards.overtakings += u64::from(runtime::has_tasks() && !self.case.step.is_wait);
        if matches!(self.judges, Judges::Events) {
            return false;
        }
        let step = &mut self.case.step;
        step.judged &= earlier.judged && !self.declaration.reads_arguments && !matches!(self.judges, Judges::Calls);
        (step.since, step.calls) = (earlier.since, step.calls + earlier.calls);
        true
    }

    fn call(&mut self, operation: &Operation, drawn: &mut Drawn, learns: bool, trial: &mut Trial<'_>) -> Verdict {
        let (index, position, line) = (self.case.step.operation, self.case.step.position, self.case.step.line);
        let mut call = Call { operation: index, at: drawn.at, position, script: None };
        if operation.sharing.is_some() {
            self.rehearse(&call)?;
        }
        if let Some(script) = drawn.script.take() {
            self.case.instance.effects =
                Some(self.stage(script.into_only(|act| act != Act::Switch), drawn.at, Some(index), line));
        }
        let case = &mut self.case;
        let spare = case.instance.spare_for(operation);
        (case.instance.context.phase, case.instance.context.wants.text) = (Phase::Call, learns || line.is_some());
        let answer = case.instance.call(operation, &mut *self.arguments[index])?;
        case.step.answer = answer;
        self.progress.made += 1;
        if case.instance.effects.is_some() {
            call.script = self.unstage_last(trial.story.as_deref_mut());
            self.note_effects(&call);
        }
        let case = &mut self.case;
        if case.instance.context.wants.reply {
            case.replies = vec![case.instance.context.take_reply(answer)];
        }
        if let Some(story) = &mut trial.story {
            story.answer(line, case.instance.context.record.text.clone());
        }
        if case.instance.slot.is_empty() {
            // A method that used the value up leaves no next state for a block's law to judge.
            let is_used_up = !case.instance.context.record.holds_next && !case.step.may_be_refused();
            if is_used_up && matches!(self.judges, Judges::Steps | Judges::Calls) {
                case.step.judged &= !self.declaration.scope.is_block() || self.declaration.about.axis.is_about_panics;
            }
            return case.restore(call, spare);
        }
        case.history.push(Entry::Call(call));
        Ok(())
    }

    fn note_effects(&mut self, call: &Call) {
        let step = &mut self.case.step;
        step.is_halted = call.has(Act::Cancel) || call.has(Act::Crash);
        if call.has(Act::DeferTasks) && !call.has(Act::Crash) {
            self.progress.lingering = Some(Lingering { judged: step.judged, since: step.since, calls: step.calls });
        }
        // A caller's usual answer to a fault is to try again.
        self.progress.retry = (step.may_be_refused() && call.met_a_fault()).then_some(call.at);
    }

    fn pass_time(&mut self, wait: Duration, drawn: &mut Drawn, trial: &mut Trial<'_>) -> Verdict {
        let start = self.case.now();
        self.case.instance.effects =
            drawn.script.take().map(|script| self.stage(*script, drawn.at, None, self.case.step.line));
        self.law.wait(&mut self.case, wait)?;
        self.unstage(trial.story.as_deref_mut());
        // A search cuts short a wait that is too much work, and the tape must say what really happened.
        let passed = (self.case.now() - start).min(wait);
        self.case.instance.context.source.amend(drawn.at + 1, passed.as_millis() as i128);
        self.case.replies.clear();
        self.progress.made += 1;
        Ok(())
    }

    fn after(&mut self, input: &Input, attention: Attention) -> Verdict {
        if attention.watches {
            self.case.enter(Phase::Watch);
            self.case.step.changed = self.watch.after(&mut self.case)?;
            if attention.learns {
                self.learn(input);
            }
        } else {
            self.watch.is_current = false;
        }
        let (step, context) = (&self.case.step, &mut self.case.instance.context);
        let count = &mut self.tally.operations[step.operation];
        count.add_call(step, attention.watches);
        if step.calls == 1 && !step.is_halted {
            count.is_plain = matches!(step.answer, Answer::Done | Answer::Err);
        }
        context.phase = Phase::Law;
        let has_offender = context.record.offender.is_some();
        if self.progress.lingering.is_some() && !matches!(self.judges, Judges::Events) {
            self.case.step.judged = false;
        }
        if matches!(self.judges, Judges::States) && self.case.step.judged {
            self.case.step.judged = self.meets_when();
        }
        if self.case.step.judged || has_offender || matches!(self.judges, Judges::Events) {
            self.law.after(&mut self.case)?;
        } else {
            self.law.after_other(&mut self.case)?;
        }
        if self.case.instance.context.wants.result {
            self.case.instance.context.release_result();
        }
        Ok(())
    }
}
