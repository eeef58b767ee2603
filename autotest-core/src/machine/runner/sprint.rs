//! Random calls that nobody watches, under a law that only looks at the state before and after.
//!
//! Most calls of a search are such, so they get a loop without the bookkeeping of `step`. It draws the same choices.

use super::{DEAD_END, Runner};
use crate::laws::{Declaration, Needs};
use crate::machine::case::Step;
use crate::machine::{Past, Plan};
use crate::trial::{Phase, Verdict};

pub(super) fn is_possible<S: 'static>(plan: &Plan<S>, declaration: &Declaration<S>, needs: &Needs) -> bool {
    let law_is_plain = !(needs.change || needs.refusals || needs.result || needs.experiments) && needs.checkpoints == 0;
    let calls_are_plain = plan.clock().is_none() && plan.operations.iter().all(|operation| !operation.consumes);
    law_is_plain
        && calls_are_plain
        && declaration.when.is_none()
        && !declaration.reads_arguments
        && !plan.operations.is_empty()
}

impl<S> Runner<S> {
    #[inline(never)]
    pub(super) fn sprint(&mut self, plan: &Plan<S>, calls: usize) -> Verdict {
        let (case, law, pulse) = (&mut self.case, &mut *self.law, &*self.pulse);
        let (operations, in_scope, counts) = (&*plan.operations, &*self.reach.operations, &mut *self.tally.operations);
        let (last, mut misses) = (self.made + calls, 0);
        case.step = Step::NONE;
        case.world.context.source.handles.position.1 = usize::MAX;
        while self.made < last && misses <= DEAD_END {
            let (position, source) = (self.made, &mut case.world.context.source);
            let operation = self.picker.next(&mut source.dice, in_scope, misses);
            if self.picker.is_hopeless(operation) {
                misses += 1;
                continue;
            }
            let (at, judged) = (source.open_free_call(operation, operations.len()), in_scope[operation]);
            source.handles.position.0 = position;
            (case.step.operation, case.step.judged, case.step.since) = (operation, judged, position);
            pulse.reach(position);
            case.phase = Phase::Arguments;
            let Some(answer) = operations[operation].body.call(case, law, at)? else {
                case.world.context.source.rewind(at);
                case.world.context.source.handles.check_none_lost()?;
                counts[operation].last_skip = Some(case.world.context.source.skip);
                self.picker.missed(operation, operations[operation].reads_state, case.world.context.source.skip);
                misses += 1;
                continue;
            };
            case.history.push(Past::Call { operation, at, position, undone: false });
            (self.made, misses, case.step.answer, case.phase) = (position + 1, 0, answer, Phase::Law);
            counts[operation].add_call(&case.step, false);
            if judged || self.needs.every_step {
                law.after(case)?;
            }
        }
        Ok(())
    }
}
