//! An accepted call that comes again after others must change nothing.

use super::repeat::{Repeat, repeat};
use crate::laws::unless_exercised;
use crate::plan::{Arguments, Failure, Lens, Vacancy, Verdict};
use crate::run::{Call, Case, Difference, Step, StepResult};
use std::time::Duration;

#[derive(Default)]
pub(super) struct Redelivery {
    /// The calls that were accepted, each with whether the law reads its arguments.
    delivered: Vec<(Call, bool)>,
    repeats: u64,
}

impl Redelivery {
    pub(super) fn forget(&mut self) {
        self.delivered.clear();
    }

    /// The latest step has been judged.
    pub(super) fn note(&mut self, step: &Step, result: &StepResult<'_>) {
        let call = step.lone_call().filter(|_| !result.is_refused());
        self.delivered.extend(call.map(|call| (call.clean(), step.arguments.is_some())));
    }

    /// Delivers earlier calls again, after the latest step. A search tries the first, the last and one other.
    pub(super) fn check(&mut self, case: &Case, step: &Step, lens: &Lens) -> Verdict {
        let count = self.delivered.len();
        if count == 0 || step.call.defers_tasks() || !case.affords_experiment() {
            return Ok(());
        }
        let other = case.sample(step.since, count);
        for index in (0..count).filter(|index| other.is_none_or(|other| [0, other, count - 1].contains(index))) {
            let (call, is_read) = &self.delivered[index];
            let arguments: Option<Arguments> = if *is_read {
                case.past().rebuild(call.since)?.arguments_of(call, case.tape())
            } else {
                Some(Box::new(()))
            };
            if let Some(arguments) = arguments {
                let sameness = case.sameness(lens, &*arguments);
                let repeat = case.past().experiment(|| repeat(case, sameness, call, Duration::ZERO))?;
                self.repeats += u64::from(judge(case, call, lens, repeat)?);
            }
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

/// False if the state ruled the call out.
fn judge(case: &Case, call: &Call, lens: &Lens, repeat: Repeat) -> Verdict<bool> {
    let which = || {
        call.line.map_or_else(|| format!("an earlier `{}`", case.operation(call).name), |line| format!("call {line}"))
    };
    match repeat {
        Repeat::NotMade => Ok(false),
        Repeat::Harmless => Ok(true),
        Repeat::Changed(Difference(once, twice)) => {
            let detail = format!("{}, delivered again at the end, changed {}", which(), lens.words);
            Failure::of_law(detail).row("Produced", once).row("Redelivered", twice).raise()
        }
        Repeat::Recorded(event) => {
            Failure::of_law(format!("{}, delivered again at the end, recorded another event: {event}", which())).raise()
        }
    }
}
