//! A condition that holds at the start and after each call.

use super::{MAKE_IT_CHANGE, axis, unless_exercised};
use crate::plan::{Failure, Plan, Predicate, Vacancy, Verdict};
use crate::run::{Case, Declaration, Judges, Law, Step, StepResult, Tally};
use std::any::Any;
use std::sync::Arc;

struct Invariant {
    text: &'static str,
    holds: Predicate,
    checks: u64,
    /// A call has changed the state, or there is none that could.
    was_at_risk: bool,
    stands_on_constructor: bool,
    /// The type has only constructors, and the law is about them all.
    needs_every_constructor: bool,
}

impl Declaration {
    /// `on_constructor`: it is about that constructor's values and nothing else.
    pub fn invariant(text: &'static str, on_constructor: bool, holds: fn(&dyn Any, &dyn Any) -> bool) -> Self {
        Self::always(text, on_constructor, Arc::new(holds))
    }

    pub(crate) fn always(text: &'static str, on_constructor: bool, holds: Predicate) -> Self {
        Self::new(&axis::INVARIANT, move |plan: &Plan| {
            Ok(Invariant {
                text,
                holds: holds.clone(),
                checks: 0,
                was_at_risk: false,
                stands_on_constructor: on_constructor || plan.has_only_starts(),
                needs_every_constructor: !on_constructor && plan.has_only_starts(),
            })
        })
    }
}

impl Law for Invariant {
    fn judges(&self) -> Judges {
        Judges::States
    }

    fn holds_of_every_value(&self) -> Option<&Predicate> {
        Some(&self.holds)
    }

    fn start(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.was_at_risk |= result.is_judged && self.stands_on_constructor;
        if result.is_judged { self.after(case, step, result) } else { self.after_other(case, step, result) }
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.checks += 1;
        self.was_at_risk = self.was_at_risk || result.changed || case.risked_a_loss(step);
        if !(self.holds)(case.state(), step.arguments()) {
            return Failure::of_law(format!("{} is false", self.text)).raise();
        }
        self.after_other(case, step, result)
    }

    /// The state may miss `when` while another value meets it.
    fn after_other(&mut self, _: &Case, _: &Step, result: &StepResult<'_>) -> Verdict {
        let Some(offender) = result.output.extras.as_ref().and_then(|extras| extras.offender.as_ref()) else {
            return Ok(());
        };
        Failure::of_law(format!("{} is false of another value that the call returned or changed", self.text))
            .row("That value", offender.clone())
            .raise()
    }

    fn exercised(&self) -> u64 {
        if self.was_at_risk { self.checks } else { 0 }
    }

    fn gap(&self, tally: &Tally) -> Option<Vacancy> {
        let next = format!("{MAKE_IT_CHANGE} If no call is meant to change it, say so with `#[ensures]`.");
        let unchanged = || unless_exercised(self.exercised(), "no call that it judges ever changed the state", &next);
        tally.constructor_gap().filter(|_| self.needs_every_constructor).or_else(unchanged)
    }
}
