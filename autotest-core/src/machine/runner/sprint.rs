//! Random calls that nobody watches, under a law that only looks at the state before and after.
//!
//! Most calls of a search are such, so they get a loop without the bookkeeping of `step`. It draws the same choices,
//! but keeps no history, and records only the arguments until a failure calls for the whole tape.

use super::Runner;
use crate::laws::{Declaration, Law, Needs};
use crate::machine::case::Step;
use crate::machine::tally::Count;
use crate::machine::{Arguments, Case, Operation, Plan};
use crate::session::Pulse;
use crate::tape::{Choice, Kind, subtree};
use crate::trial::{Phase, Stop, Verdict};

pub(super) fn is_possible<S: 'static>(plan: &Plan<S>, declaration: &Declaration<S>, needs: &Needs) -> bool {
    let law_is_plain = !(needs.change || needs.refusals || needs.result || needs.experiments) && needs.checkpoints == 0;
    let calls_are_plain = plan.clock().is_none() && plan.operations.iter().all(|operation| !operation.consumes);
    law_is_plain && calls_are_plain && declaration.when.is_none() && !declaration.reads_arguments
}

/// What a sprint needs of its runner, besides the law and the case.
pub(crate) struct Sprint<'a, S> {
    operations: &'a [Operation<S>],
    in_scope: &'a [bool],
    counts: &'a mut [Count],
    arguments: &'a mut [Arguments],
    picks: &'a [u32],
    sprinted_at: &'a mut [usize],
    pulse: &'a Pulse,
}

impl<S> Sprint<'_, S> {
    /// Makes the rest of the calls, or gives false at one that cannot be made.
    #[inline(always)]
    pub(crate) fn run(self, law: &mut (impl Law<S> + ?Sized), case: &mut Case<S>) -> Verdict<bool> {
        let Self { operations, arguments, picks, pulse, .. } = self;
        // Slices of one length need only one bounds check.
        let (in_scope, counts) = (&self.in_scope[..operations.len()], &mut self.counts[..operations.len()]);
        let (sprinted_at, needs) = (&mut self.sprinted_at[..picks.len()], law.needs());
        let (mut index, mut is_prepared) = (case.step.since, false);
        while index < picks.len() {
            let (source, operation, position) = (&mut case.world.context.source, picks[index] as usize, index + 1);
            let (body, judged) = (&*operations[operation].body, in_scope[operation]);
            (sprinted_at[index], source.handles.position.0) = (source.tape.len(), position);
            (case.step.operation, case.step.judged, case.step.since) = (operation, judged, position);
            pulse.reach(position);
            case.phase = Phase::Arguments;
            let answer = if is_prepared || !judged {
                body.call(&mut case.world.state, &mut case.world.context, &mut case.phase)
            } else if body.draw(case.world.state.as_ref(), source, &mut *arguments[operation], true) {
                case.phase = Phase::Law;
                law.before(case);
                case.phase = Phase::Call;
                Some(body.perform(&mut case.world.state, &mut *arguments[operation], &mut case.world.context))
            } else {
                None
            };
            let Some(answer) = answer else { return Ok(false) };
            (case.step.answer, case.phase) = (answer, Phase::Law);
            counts[operation].answers[answer as usize] += 1;
            if judged || needs.every_step {
                law.after(case)?;
            }
            (index, is_prepared) = (position, judged && needs.carries_over);
        }
        Ok(true)
    }
}

impl<S> Runner<S> {
    pub(super) fn sprint(&mut self, plan: &Plan<S>) -> Verdict {
        (self.case.step, self.case.has_history) = (Step::NONE, false);
        self.case.world.context.source.enter_unrecorded_call();
        if self.sprinted_at.len() < self.picker.picks().len() {
            self.sprinted_at.resize(self.picker.picks().len(), 0);
        }
        loop {
            let sprint = Sprint {
                operations: &plan.operations,
                in_scope: &self.reach.operations,
                counts: &mut self.tally.operations,
                arguments: &mut self.arguments,
                picks: self.picker.picks(),
                sprinted_at: &mut self.sprinted_at,
                pulse: &self.pulse,
            };
            if self.law.sprint(&mut self.case, sprint)? {
                return Ok(());
            }
            self.case.step.since -= 1;
            let pick = self.case.step.since;
            self.case.world.context.source.rewind(self.sprinted_at[pick]);
            if !self.missed(plan, Some(pick))? {
                return Ok(());
            }
        }
    }

    /// Makes the tape of a sprint that was stopped what it would have been in `step`.
    pub(super) fn record_sprint(&mut self, stop: &Stop) {
        // The law has asked for the history, and will again.
        self.can_sprint &= !matches!(stop, Stop::Again);
        let (names, tape) = (&self.plan.operation_names, &mut self.case.world.context.source.tape);
        let (starts, arguments) = (&self.sprinted_at[..self.case.step.since], std::mem::take(tape));
        tape.extend_from_slice(subtree(&arguments, 0));
        for (index, &at) in starts.iter().enumerate() {
            let (operation, end) =
                (self.picker.picks()[index], starts.get(index + 1).copied().unwrap_or(arguments.len()));
            let call = Choice::new(Kind::Call, operation.into(), 0, names.len() as i128 - 1);
            tape.push(Choice { name: names[operation as usize], len: (end - at) as u32, ..call });
            tape.extend_from_slice(&arguments[at..end]);
        }
    }
}
