//! A promise about the state before a call, the state after it, and its result.

use super::refusals::{Refusals, unexcused};
use super::{axis, unless_exercised};
use crate::host::panics;
use crate::plan::Plan;
use crate::run::{Case, Declaration, Judges, Law, Stop, Tally, Vacancy, Verdict};
use std::any::Any;
use std::sync::Arc;

/// Takes the old state, the new one, the arguments and the result. `None` if the result is not of the expected type.
type Promise = Arc<dyn Fn(&dyn Any, &dyn Any, &dyn Any, &dyn Any) -> Option<bool> + Send + Sync>;

struct Ensures {
    text: &'static str,
    holds: Promise,
    reads_old: bool,
    reads_result: bool,
    refusals: Refusals,
    accepted: u64,
}

impl Declaration {
    pub fn ensures(
        text: &'static str,
        reads_old: bool,
        reads_result: bool,
        holds: impl Fn(&dyn Any, &dyn Any, &dyn Any, &dyn Any) -> Option<bool> + Send + Sync + 'static,
    ) -> Self {
        Self::promising(text, reads_old, reads_result, Arc::new(holds))
    }

    fn promising(text: &'static str, reads_old: bool, reads_result: bool, holds: Promise) -> Self {
        Self::new(&axis::ENSURES, move |_: &Plan| {
            Ok(Ensures {
                text,
                holds: holds.clone(),
                reads_old,
                reads_result,
                refusals: Refusals::default(),
                accepted: 0,
            })
        })
    }
}

impl Ensures {
    fn holds_from(&self, case: &Case, old: &dyn Any) -> Option<bool> {
        (self.holds)(old, case.state(), case.arguments(), case.result().unwrap_or(&()))
    }

    /// A clone may lose what the law reads, such as a capacity, or share it with the state where `Debug` does not show
    /// that. So its `answer` is checked against a rebuilt state. Where they differ and a clone of that one goes the way
    /// of the first, clones are at fault. Otherwise it is the rebuilding, as with an id drawn at random.
    fn doubt_the_clone(&self, case: &mut Case, answer: bool) -> Verdict {
        let Some(clone) = case.cloner() else { return Ok(()) };
        if !case.try_to_rebuild_old() || self.holds_from(case, case.rebuilt_old()) == Some(answer) {
            return Ok(());
        }
        let misleads = || -> Verdict<bool> {
            let mut original = case.rebuilt(case.step.since)?;
            if self.holds_from(case, original.state()) == Some(answer) {
                return Ok(false);
            }
            let copy = clone(original.state());
            let is_lossy = self.holds_from(case, &*copy) == Some(answer);
            original.relive(&case.history[case.step.since..], case.tape())?;
            Ok(is_lossy || self.holds_from(case, &*copy) == Some(answer))
        };
        // Calls that do not go as they went say nothing against clones.
        if matches!(panics::catch(misleads), Ok(Ok(true))) { case.distrust_clones() } else { Ok(()) }
    }
}

impl Law for Ensures {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    fn start(&mut self, _: &mut Case) -> Verdict {
        self.refusals.forget();
        Ok(())
    }

    fn before(&mut self, case: &mut Case) {
        case.watch_refusal();
        if self.reads_result {
            case.keep_result();
        }
        if self.reads_old {
            case.checkpoint(1);
        }
    }

    fn after(&mut self, case: &mut Case) -> Verdict {
        let is_refused = self.refusals.excuses(case);
        if case.step.is_halted || (is_refused && !self.reads_result) {
            return Ok(());
        }
        self.accepted += u64::from(!is_refused);
        if self.reads_old {
            case.recall()?;
        }
        let Some(holds) = self.holds_from(case, if self.reads_old { case.old() } else { case.state() }) else {
            let problem = format!(
                "`ensures` cannot see the result of `{}`: it must be of the type that the closure takes and borrow \
                 nothing, and if it holds the next state, that must be `Clone`",
                case.operation().name
            );
            return Stop::Misuse(problem).raise();
        };
        let is_audited = !holds || (case.effort.watched && !case.effort.is_retracing);
        match self.reads_old.then(|| case.old_is_rebuilt()) {
            Some(false) if is_audited => self.doubt_the_clone(case, holds)?,
            Some(true) if !holds => case.require_repeatable(&case.lens)?,
            _ => {}
        }
        if holds {
            Ok(())
        } else {
            unexcused(format!("{} is false", self.text), case.step.is_refused() && !self.reads_result)
        }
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
