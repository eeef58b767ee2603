//! One call or wait, with all that a law, a report or the search may want of it.

use super::{Runner, Trial};
use crate::draw::{Input, Mismatch, Mode, Watching};
use crate::host::runtime;
use crate::plan::{Answer, Operation, Phase, Plan, Role};
use crate::run::case::Step;
use crate::run::watch::Care;
use crate::run::{Entry, Judges, Verdict};
use crate::tape::{Kind, Seal};
use std::time::Duration;

/// A call or a wait that has been drawn.
struct Drawn {
    /// Its place on the tape.
    at: usize,
    wait: Option<Duration>,
}

/// What is to be seen of a step.
#[derive(Clone, Copy)]
struct Attention {
    watches: bool,
    learns: bool,
}

impl Runner {
    /// Draws a call and, if it can be made, makes and judges it.
    pub(super) fn step(&mut self, plan: &Plan, trial: &mut Trial<'_>, is_followed: bool) -> Verdict<bool> {
        let runtime = self.case.instance.runtime.clone();
        let _current = runtime::enter(&runtime);
        let Some(Drawn { at, wait }) = self.draw(plan, trial, is_followed)? else { return Ok(false) };
        let attention = self.before(trial.input, is_followed);
        match wait {
            Some(wait) => self.pass_time(wait, at)?,
            None => self.call(&plan.operations.all[self.case.step.operation], at, attention.learns)?,
        }
        self.progress.made += 1;
        self.after(trial, attention)?;
        Ok(true)
    }

    fn draw(&mut self, plan: &Plan, trial: &mut Trial<'_>, is_followed: bool) -> Verdict<Option<Drawn>> {
        let (case, names, position) = (&mut self.case, &plan.operations.names, self.progress.made);
        let (context, state) = (&mut case.instance.context, case.instance.slot.value());
        let (source, mut fallback, mut seal) = (&mut context.source, 0, Seal::NONE);
        source.handles.position = (position, if is_followed { self.progress.followed } else { usize::MAX });
        if is_followed {
            seal = source.cursor.upcoming().map_or(seal, |call| call.seal);
            self.progress.followed += 1;
        } else {
            fallback = self.operations.next(&mut source.chooser.rng);
        }
        let (frame, index) = source.open_variant(Kind::Call, names.len(), names, fallback);
        let (operation, judged) = (&plan.operations.all[index], self.coverage.operations[index]);
        let is_wait = matches!(operation.role, Role::Wait);
        context.phase = Phase::Arguments;
        case.step = Step { operation: index, is_wait, judged, since: case.history.len(), position, ..Step::NONE };
        let wait = if is_wait { Some(source.wait(&self.law.aims(case.instance.now))) } else { None };
        if !is_wait && !operation.body.draw(state, source, &mut *self.arguments[index], true) {
            return self.abandon(frame).map(|()| None);
        }
        if judged {
            self.law.draw(source);
        }
        self.announce(operation, frame, seal, wait, trial)?;
        if judged && self.declaration.reads_arguments {
            self.draw_for_law(operation, frame.at, wait);
        }
        Ok(Some(Drawn { at: frame.at, wait }))
    }

    /// Makes a second set of the arguments, as the call consumes its own. Without one, the call is not judged.
    fn draw_for_law(&mut self, operation: &Operation, at: usize, wait: Option<Duration>) {
        let (instance, mut arguments) = (&mut self.case.instance, operation.body.no_arguments());
        let (drawn, mismatch) = instance
            .context
            .source
            .again(at, |source| operation.body.draw(instance.slot.value(), source, &mut *arguments, false));
        self.case.arguments = match wait {
            Some(wait) => Some(Box::new(Some((wait,)))),
            None => (drawn && mismatch != Some(Mismatch::NoHandle)).then_some(arguments),
        };
        self.case.step.judged = self.case.arguments.is_some();
    }

    fn before(&mut self, input: &Input, is_followed: bool) -> Attention {
        // The followed part of a search's case has been looked at before, except for its last state.
        let is_fresh = !is_followed
            || input.profile.mutation > 0
            || input.profile.watching == Watching::Tied
            || !self.source().is_following();
        let (watched, careful) = (self.case.effort.watched, self.case.effort.careful);
        self.case.effort.is_retracing = !is_fresh && watched && !careful && input.mode == Mode::Search;
        self.case.instance.context.phase = Phase::Law;
        self.case.instance.context.wants.result = false;
        if self.case.step.judged && !matches!(self.judges, Judges::States) {
            self.case.step.judged = self.meets_when();
        }
        if self.case.step.judged {
            self.law.before(&mut self.case);
        }
        let step = &self.case.step;
        let is_needed = step.needs_change || (step.needs_refusal && !self.tally.operations[step.operation].is_plain);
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

    fn call(&mut self, operation: &Operation, at: usize, learns: bool) -> Verdict {
        let case = &mut self.case;
        let (index, spare) = (case.step.operation, case.instance.spare_for(operation));
        case.instance.context.phase = Phase::Call;
        case.instance.context.wants.text = learns || case.step.line.is_some();
        case.history.push(Entry::Call { operation: index, at, position: case.step.position, undone: false });
        case.step.answer = case.instance.call(operation, &mut *self.arguments[index])?;
        // A method that used the value up leaves no next state for a block's law to judge.
        let is_used_up = case.instance.slot.is_empty() && !case.instance.context.record.holds_next;
        if is_used_up && !case.step.may_be_refused() && matches!(self.judges, Judges::Steps | Judges::Calls) {
            case.step.judged &= !self.declaration.scope.is_block() || self.declaration.about.is_never_panics();
        }
        if case.instance.slot.is_empty() { case.restore(spare) } else { Ok(()) }
    }

    fn pass_time(&mut self, wait: Duration, at: usize) -> Verdict {
        let start = self.case.now();
        self.law.wait(&mut self.case, wait)?;
        // A search cuts short a wait that is too much work, and the tape must say what really happened.
        let passed = (self.case.now() - start).min(wait);
        self.case.instance.context.source.amend(at + 1, passed.as_millis() as i128);
        Ok(())
    }

    fn after(&mut self, trial: &mut Trial<'_>, attention: Attention) -> Verdict {
        if attention.watches {
            self.case.enter(Phase::Watch);
            self.case.step.changed = self.watch.after(&mut self.case)?;
            if attention.learns {
                self.learn(trial.input);
            }
        } else {
            self.watch.is_current = false;
        }
        let (step, context) = (&self.case.step, &mut self.case.instance.context);
        if let Some(story) = &mut trial.story {
            story.answer(context.record.text.take().filter(|_| !step.is_wait));
        }
        let count = &mut self.tally.operations[step.operation];
        count.add_call(step, attention.watches);
        count.is_plain = matches!(step.answer, Answer::Done | Answer::Err);
        context.phase = Phase::Law;
        let has_offender = context.record.offender.is_some();
        if matches!(self.judges, Judges::States) && self.case.step.judged {
            self.case.step.judged = self.meets_when();
        }
        if self.case.step.judged || has_offender || matches!(self.judges, Judges::Events) {
            self.law.after(&mut self.case)?;
        }
        if self.case.instance.context.wants.result {
            self.case.instance.context.release_result();
        }
        Ok(())
    }
}
