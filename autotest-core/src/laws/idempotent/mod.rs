//! A second call with the same arguments, at once or after a wait, changes nothing more.

mod redelivery;
mod repeat;
mod retries;

use super::blindness::Blindness;
use super::{MAKE_IT_CHANGE, axis, comparing, unless_exercised};
use crate::draw::Source;
use crate::host::debug_text::duration;
use crate::plan::{Failure, Lens, Plan, Vacancy, Verdict};
use crate::run::{
    Case, Declaration, Difference, Judges, Law, Needs, Rule, Snapshot, Step, StepKind, StepResult, Tally,
};
use redelivery::Redelivery;
use repeat::{Repeat, count_events, has_only_caught_up, repeat};
use std::time::Duration;

/// How late a repeat comes where the type has declared no clock. Code may rightly forget a request in the end.
const LATEST_RETRY: Duration = Duration::from_secs(5);

struct Idempotent {
    lens: Lens,
    has_clock: bool,
    /// Its only clock is that of its world.
    is_clock_lent: bool,
    /// How long to wait before the latest call is repeated for a second time.
    delay: Duration,
    blindness: Blindness,
    redelivery: Option<Redelivery>,
    /// First calls that changed the state, and those of them that could be repeated.
    changes: u64,
    exercised: u64,
}

/// The terms of `idempotent`.
pub(crate) struct Idempotency {
    part: Option<Lens>,
    pub redelivered: bool,
}

impl Declaration {
    pub fn idempotent(part: Option<Lens>, redelivered: bool) -> Self {
        Self::new(&axis::IDEMPOTENCY, Idempotency { part, redelivered })
    }
}

impl Rule for Idempotency {
    fn law(&self, plan: &Plan) -> Result<Box<dyn Law>, String> {
        Ok(Box::new(Idempotent {
            lens: comparing(&self.part, plan)?,
            has_clock: plan.clock().is_some(),
            is_clock_lent: plan.settings.has_waits,
            delay: Duration::ZERO,
            blindness: Blindness::default(),
            redelivery: self.redelivered.then(Redelivery::default),
            changes: 0,
            exercised: 0,
        }))
    }
}

impl Idempotent {
    /// Repeats the latest call, at once and after a wait.
    fn first_call(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.blindness.check(case, step, result, &self.lens);
        if !case.affords_experiment() {
            return Ok(());
        }
        self.changes += u64::from(result.changed);
        // A call that was refused or did nothing may rightly succeed later.
        let is_late = !self.delay.is_zero() && result.changed && !result.is_refused();
        let sameness = case.sameness(&self.lens, step.arguments());
        let mut is_repeated = false;
        for delay in [Duration::ZERO].into_iter().chain(is_late.then_some(self.delay)) {
            let second = || match &case.operation(&step.call).name {
                name if delay.is_zero() => format!("a second `{name}`"),
                name => format!("a second `{name}`, {} later,", duration(delay)),
            };
            let failure = match case.past().experiment(|| repeat(case, sameness, &step.call.clean(), delay))? {
                Repeat::NotMade => continue,
                Repeat::Harmless => {
                    is_repeated = true;
                    continue;
                }
                Repeat::Changed(Difference(once, twice)) => {
                    let detail = format!("{} changed {} again", second(), self.lens.words);
                    Failure::of_law(detail).row("Once gave", once).row("Twice gave", twice)
                }
                Repeat::Recorded(event) => Failure::of_law(format!("{} recorded another event: {event}", second())),
            };
            if self.is_clock_lent && !delay.is_zero() && has_only_caught_up(case, sameness, step, delay)? {
                continue;
            }
            return if result.may_be_refused() && self.did_nothing(case, step)? { Ok(()) } else { failure.raise() };
        }
        self.exercised += u64::from(is_repeated && result.changed);
        Ok(())
    }

    /// Whether the latest call left alone what the law looks at. If it was refused too, it is no first call, and its
    /// retry may act.
    fn did_nothing(&self, case: &Case, step: &Step) -> Verdict<bool> {
        let is_logged = count_events(case, case.past().before(step)?.state()) != count_events(case, case.state());
        Ok(!is_logged && case.sameness(&self.lens, step.arguments()).change_of_case(&Snapshot::before(step))?.is_none())
    }
}

impl Law for Idempotent {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    fn compares(&self) -> Option<&Lens> {
        Some(&self.lens)
    }

    fn judges_groups(&self, twins: bool) -> bool {
        twins
    }

    fn draw(&mut self, source: &mut Source) {
        if self.has_clock {
            self.delay = source.optional_wait().min(if self.is_clock_lent { LATEST_RETRY } else { Duration::MAX });
        } else {
            // A token from a world has a delay here, which is none or else keeps it from running at all.
            source.optional_mark(false);
        }
    }

    fn before(&mut self, case: &Case, step: &Step) -> Needs {
        let looks_back = case.operation(&step.call).reads_state || step.may_meet_a_fault || step.calls > 1;
        Needs { change: self.has_clock, refusal: self.redelivery.is_some(), result: false, past: looks_back.into() }
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        match step.kind {
            StepKind::Call if step.call.met_a_fault() && result.may_be_refused() => {
                retries::after_a_fault(case, step, &self.lens)?
            }
            StepKind::Call => self.first_call(case, step, result)?,
            StepKind::Group { .. } => retries::double_click(case, step, &self.lens)?,
            StepKind::Start | StepKind::Wait(_) => {}
        }
        self.after_other(case, step, result)?;
        if let Some(redelivery) = &mut self.redelivery {
            redelivery.note(step, result);
        }
        Ok(())
    }

    fn after_other(&mut self, case: &Case, step: &Step, _: &StepResult<'_>) -> Verdict {
        self.redelivery.as_mut().map_or(Ok(()), |redelivery| redelivery.check(case, step, &self.lens))
    }

    fn forget(&mut self) {
        if let Some(redelivery) = &mut self.redelivery {
            redelivery.forget();
        }
    }

    fn exercised(&self) -> u64 {
        self.exercised
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        if let Some(blindness) = self.blindness.gap(&self.lens) {
            return Some(blindness);
        }
        if self.exercised > 0 {
            return self.redelivery.as_ref()?.gap();
        }
        if self.changes > 0 {
            let because = "after a call that changed the state, the same call could never be made again";
            return unless_exercised(
                self.exercised,
                because,
                "Loosen `requires` or `with`, and derive `Clone` for its arguments.",
            );
        }
        unless_exercised(0, "a first call never changed the state, so repeating it proved nothing", MAKE_IT_CHANGE)
    }
}
