//! A condition that holds at the start and after each call.

use super::{Declaration, Law, MAKE_IT_CHANGE, Needs, Predicate, axis, unless_exercised};
use crate::machine::Case;
use crate::trial::{Failure, Vacancy, Verdict};
use std::any::Any;
use std::sync::Arc;

struct Invariant<S> {
    text: &'static str,
    holds: Predicate<S>,
    checks: u64,
    /// A call has changed the state, or there is none that could.
    was_at_risk: bool,
    stands_on_constructor: bool,
    /// The type has only constructors, and the law is about them all.
    needs_every_constructor: bool,
}

impl<S: 'static> Declaration<S> {
    /// `on_constructor`: it is about that constructor's values and nothing else.
    pub fn invariant(
        text: &'static str,
        on_constructor: bool,
        holds: impl Fn(&S, &dyn Any) -> bool + Send + Sync + 'static,
    ) -> Self {
        let holds: Predicate<S> = Arc::new(holds);
        Self::new(&axis::INVARIANT, move |plan| {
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

impl<S> Law<S> for Invariant<S> {
    fn needs(&self) -> Needs {
        Needs {
            judges_states: true,
            waits: true,
            carries_over: true,
            every_constructor: self.needs_every_constructor,
            ..Needs::default()
        }
    }

    fn start(&mut self, case: &mut Case<S>) -> Verdict {
        if case.is_about_the_type && case.world.context.inspector.is_none() {
            case.inspect_others(self.holds.clone());
        }
        if !case.step.judged {
            return Ok(());
        }
        self.was_at_risk |= self.stands_on_constructor;
        self.after(case)
    }

    #[inline]
    fn after(&mut self, case: &mut Case<S>) -> Verdict {
        // The state may miss `when` while another value meets it.
        if case.step.judged {
            self.checks += 1;
            self.was_at_risk |= case.step.changed;
            if !(self.holds)(case.state(), case.arguments()) {
                return Failure::of_law(format!("{} is false", self.text)).raise();
            }
        }
        let Some(offender) = &case.world.context.offender else { return Ok(()) };
        Failure::of_law(format!("{} is false of another value that the call returned or changed", self.text))
            .row("That value", offender.clone())
            .raise()
    }

    fn exercised(&self) -> u64 {
        if self.was_at_risk { self.checks } else { 0 }
    }

    fn gap(&self) -> Option<Vacancy> {
        unless_exercised(self.exercised(), "no call that it judges ever changed the state", MAKE_IT_CHANGE)
    }
}
