//! One call or wait, with all that a law, a report or the search may want of it.

use super::Runner;
use crate::machine::case::Step;
use crate::machine::watch::Care;
use crate::machine::{Answer, Operation, Past, Plan, Role};
use crate::source::{Misfit, Mode};
use crate::tape::{Kind, Seal};
use crate::trial::{Phase, Trial, Verdict};
use std::time::Duration;

impl<S> Runner<S> {
    /// Draws a call and, if it can be made, makes and judges it. Without a `pick`, it follows the tape.
    #[inline(always)]
    pub(super) fn step(&mut self, plan: &Plan<S>, trial: &mut Trial<'_>, pick: Option<usize>) -> Verdict<bool> {
        let _current = self.case.world.enter();
        let (case, names) = (&mut self.case, &plan.operation_names);
        let source = &mut case.world.context.source;
        source.handles.position = (self.made, self.followed);
        let (mut fallback, mut seal) = (0, Seal::NONE);
        if let Some(pick) = pick {
            fallback = self.picker.picks()[pick] as usize;
            source.handles.position.1 = usize::MAX;
        } else {
            seal = source.upcoming().map_or(seal, |call| call.seal);
            self.followed += 1;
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
            return Ok(false);
        }
        if in_scope && self.declaration.reads_arguments {
            self.draw_spare(operation, frame.at, wait);
        }
        self.make_and_judge(operation, frame.at, wait, pick.is_none(), trial)?;
        Ok(true)
    }

    fn draw_spare(&mut self, operation: &Operation<S>, at: usize, wait: Option<Duration>) {
        let (world, mut spare) = (&mut self.case.world, operation.body.no_arguments());
        let (drawn, misfit) = world
            .context
            .source
            .again(at, |source| operation.body.draw(world.state.as_ref(), source, &mut *spare, false));
        self.case.spare = match wait {
            Some(wait) => Some(Box::new(Some((wait,)))),
            None => (drawn && misfit != Some(Misfit::NoHandle)).then_some(spare),
        };
        self.case.step.judged = self.case.spare.is_some();
    }

    #[inline(always)]
    pub(super) fn meets_when(&mut self) -> bool {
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
        // The followed part of a search's case has been looked at before, except for its last state.
        let is_fresh =
            !is_following || script.mutation > 0 || script.ties || !self.case.world.context.source.is_following();
        self.case.set_retracing(!is_fresh && trial.novelty.is_some() && !script.careful);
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
            self.law.before(&mut self.case);
        }
        let learns = script.watched && is_fresh && self.watch.is_affordable(position);
        let watched = careful || learns || (script.watched && (script.careful || script.mode != Mode::Search));
        if watched {
            // An operation that never seems to change anything may be hiding it.
            let count = &self.tally.operations[index];
            let is_suspect = script.careful && count.changed == 0 && count.watched > 100;
            let cross_checks = script.watched && (self.needs.copies || is_suspect);
            self.case.phase = Phase::Watch;
            self.watch.before(&self.case, Care { compares: careful || script.careful, cross_checks });
        }
        match wait {
            Some(wait) => self.pass_time(wait, at)?,
            None => self.call(operation, at, learns || self.case.line.is_some())?,
        }
        self.made += 1;
        if watched {
            self.case.phase = Phase::Watch;
            self.case.step.changed = self.watch.after(&mut self.case)?;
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
        count.add_call(step, watched);
        count.is_plain = matches!(step.answer, Answer::Done | Answer::Err);
        self.case.phase = Phase::Law;
        if self.needs.judges_states && self.case.step.judged {
            self.case.step.judged = self.meets_when();
        }
        let is_due = self.case.step.judged || self.needs.every_step || self.case.world.context.offender.is_some();
        if is_due { self.law.after(&mut self.case) } else { Ok(()) }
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
}
