//! A promise about a result that borrows from the state. The call is made again, on a copy that the result may hold on to.

use super::refusals::Refusals;
use super::{axis, unless_exercised};
use crate::plan::{Plan, Slot};
use crate::run::{Case, Declaration, Exposure, Failure, Instance, Judges, Law, Tally, Vacancy, Verdict};
use std::any::Any;
use std::sync::Arc;

/// Whether the promise holds, and if not, the text of the result.
type Outcome = (bool, Option<String>);

/// Takes the old state, the new one and the law's arguments, and then a copy of the old state and arguments to call it with.
type Promise = Arc<dyn Fn(&dyn Any, &dyn Any, &dyn Any, &mut Slot, &mut dyn Any) -> Option<Outcome> + Send + Sync>;

struct Ensures {
    text: &'static str,
    holds: Promise,
    reads_old: bool,
    refusals: Refusals,
    accepted: u64,
}

impl Declaration {
    pub fn ensures_of_a_borrow<A: 'static>(
        text: &'static str,
        reads_old: bool,
        holds: fn(&dyn Any, &dyn Any, &dyn Any, &mut Slot, A) -> Outcome,
    ) -> Self {
        let holds: Promise = Arc::new(move |old, new, arguments, slot, own| {
            Some(holds(old, new, arguments, slot, own.downcast_mut::<Option<A>>()?.take()?))
        });
        Self::new(&axis::ENSURES, move |_: &Plan| {
            Ok(Ensures { text, holds: holds.clone(), reads_old, refusals: Refusals::default(), accepted: 0 })
        })
    }
}

impl Ensures {
    fn outcome(&self, case: &Case, old: &dyn Any, mut copy: Instance) -> Option<Outcome> {
        let mut arguments = copy.arguments_of(&case.lone_call()?, case.tape())?;
        let _current = crate::host::runtime::enter(&copy.runtime);
        (self.holds)(old, case.state(), case.arguments(), &mut copy.slot, &mut *arguments)
    }

    /// A clone may lose what the result depends on, and a rebuilt state may differ by chance, as with a random id. So
    /// one that is rebuilt has the last word, but only if the calls repeat.
    fn confirmed(&self, case: &mut Case, outcome: Option<Outcome>) -> Verdict<Option<Outcome>> {
        let verdict = |outcome: &Option<Outcome>| outcome.as_ref().map(|outcome| outcome.0);
        let is_broken = verdict(&outcome) == Some(false);
        if !case.copies_are_cheap() {
            return if is_broken { case.require_repeatable(&case.lens).map(|()| outcome) } else { Ok(outcome) };
        }
        if !is_broken && !case.effort.watched {
            return Ok(outcome);
        }
        let rebuilt = case.experiment(|case| {
            let rebuild = || case.rebuilt(case.step.since).ok();
            Ok(rebuild().zip(rebuild()).and_then(|(old, copy)| self.outcome(case, old.state(), copy)))
        })?;
        let overrules = rebuilt.is_some() && verdict(&rebuilt) != verdict(&outcome);
        Ok(if overrules && case.require_repeatable(&case.lens).is_ok() { rebuilt } else { outcome })
    }
}

impl Law for Ensures {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    /// The second call would not meet the faults of the first.
    fn exposure(&self) -> Exposure {
        Exposure::None
    }

    fn start(&mut self, _: &mut Case) -> Verdict {
        self.refusals.forget();
        Ok(())
    }

    fn before(&mut self, case: &mut Case) {
        case.watch_refusal();
        case.checkpoint(1);
    }

    fn after(&mut self, case: &mut Case) -> Verdict {
        let is_refused = self.refusals.excuses(case);
        if !case.affords_experiment() {
            return Ok(());
        }
        if self.reads_old {
            case.recall()?;
        }
        let outcome = case.experiment(|case| {
            let old = if self.reads_old { case.old() } else { case.state() };
            Ok(self.outcome(case, old, case.copy(case.step.since)?))
        })?;
        let outcome = self.confirmed(case, outcome)?;
        let Some((holds, result)) = outcome else { return Ok(()) };
        self.accepted += u64::from(!is_refused);
        if holds {
            return Ok(());
        }
        let result = result.map(|result| format!(" of the result {result}")).unwrap_or_default();
        Failure::of_law(format!("{} is false{result}", self.text)).raise()
    }

    fn exercised(&self) -> u64 {
        self.accepted
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        let next =
            "Aim the arguments with `#[with(…)]`, or add a start or an operation after which the call is accepted.";
        unless_exercised(self.accepted, "every call that it judges was refused", next)
    }
}
