//! An accepted call that comes again after others must change nothing.

use super::{count_events, event_at};
use crate::laws::unless_exercised;
use crate::plan::Lens;
use crate::run::{Call, Case, Difference, Failure, Instance, Vacancy, Verdict};
use crate::tape::hash;

/// A call that was accepted, the length of the history before it, and its number in the report.
struct Delivered {
    call: Call,
    since: usize,
    line: Option<usize>,
}

#[derive(Default)]
pub(super) struct Redelivery {
    delivered: Vec<Delivered>,
    repeats: u64,
}

impl Redelivery {
    pub(super) fn forget(&mut self) {
        self.delivered.clear();
    }

    /// The latest step has been judged.
    pub(super) fn note(&mut self, case: &Case) {
        let call = case.lone_call().filter(|_| !case.step.is_refused());
        self.delivered.extend(call.map(|call| Delivered {
            call: call.clean(),
            since: case.step.since,
            line: case.step.line,
        }));
    }

    /// Delivers earlier calls again, after the latest step. A search tries the first, the last and one other.
    pub(super) fn check(&mut self, case: &mut Case, lens: &Lens) -> Verdict {
        let count = self.delivered.len();
        if count == 0 || !case.is_settled() || !case.affords_experiment() {
            return Ok(());
        }
        let other = case.effort.sampling.map(|seed| hash::combine(seed, case.step.since as u64) as usize % count);
        for index in (0..count).filter(|index| other.is_none_or(|other| [0, other, count - 1].contains(index))) {
            let delivered = &self.delivered[index];
            self.repeats += u64::from(case.with_arguments_of(&delivered.call, delivered.since, |case| {
                case.experiment(|case| delivered.repeat(case, lens))
            })?);
        }
        Ok(())
    }

    pub(super) fn gap(&self) -> Option<Vacancy> {
        unless_exercised(
            self.repeats,
            "no accepted call could be made again after others",
            "Loosen `requires` or `with`.",
        )
    }
}

impl Delivered {
    /// False if the state now rules the call out.
    fn repeat(&self, case: &Case, lens: &Lens) -> Verdict<bool> {
        let operation = &case.plan().operations.all[self.call.operation];
        let (mut again, basis) =
            (case.copy(case.history.len())?, operation.reads_state.then(|| case.rebuilt(self.since)).transpose()?);
        let (before, start) = (case.snapshot(lens, again.state()), again.now);
        let mut logged = count_events(case, again.state());
        if again.attempt(&self.call, case.tape(), basis.as_ref().map(Instance::state))?.is_none() {
            return Ok(false);
        }
        let difference = match before.filter(|_| again.now == start) {
            Some(before) => case.change_since(lens, &before, again.state())?,
            None => {
                // While a slow call runs, tasks do what they would have done anyway.
                let mut idle = case.copy(case.history.len())?;
                if again.now > start {
                    idle.wait(again.now - start, &mut |_, _| true)?;
                }
                logged = count_events(case, idle.state());
                case.difference(lens, idle.state(), again.state(), !case.copies_are_cheap())?
            }
        };
        let which = self.line.map_or_else(|| format!("an earlier `{}`", operation.name), |line| format!("call {line}"));
        match (difference, event_at(case, again.state(), logged)) {
            (Some(Difference(once, twice)), _) => {
                Failure::of_law(format!("{which}, delivered again at the end, changed {}", lens.words))
                    .row("Produced", once)
                    .row("Redelivered", twice)
                    .raise()
            }
            (None, Some(event)) => {
                Failure::of_law(format!("{which}, delivered again at the end, recorded another event: {event}")).raise()
            }
            (None, None) => Ok(true),
        }
    }
}
