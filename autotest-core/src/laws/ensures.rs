//! A promise about the state before a call, the state after it, and its result.

use super::{Declaration, Law, Needs, Refusals, axis, unexcused, unless_exercised};
use crate::machine::Case;
use crate::trial::{Stop, Vacancy, Verdict};
use std::any::Any;
use std::sync::Arc;

/// Takes the old state, the new one, the arguments and the result. `None` if the result is not of the expected type.
type Promise<S> = Arc<dyn Fn(&S, &S, &dyn Any, &dyn Any) -> Option<bool> + Send + Sync>;

struct Ensures<S> {
    text: &'static str,
    holds: Promise<S>,
    reads_old: bool,
    reads_result: bool,
    refusals: Refusals,
    accepted: u64,
}

impl<S: 'static> Declaration<S> {
    pub fn ensures(
        text: &'static str,
        reads_old: bool,
        reads_result: bool,
        holds: impl Fn(&S, &S, &dyn Any, &dyn Any) -> Option<bool> + Send + Sync + 'static,
    ) -> Self {
        let holds: Promise<S> = Arc::new(holds);
        Self::new(&axis::ENSURES, move |_| {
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

impl<S> Law<S> for Ensures<S> {
    fn needs(&self) -> Needs {
        Needs {
            copies: self.reads_old,
            refusals: true,
            result: self.reads_result,
            checkpoints: self.reads_old.into(),
            ..Needs::default()
        }
    }

    fn start(&mut self, _: &mut Case<S>) -> Verdict {
        self.refusals.forget();
        Ok(())
    }

    fn after(&mut self, case: &mut Case<S>) -> Verdict {
        let result = case.world.context.result.take();
        let is_refused = self.refusals.excuses(case);
        if is_refused && !self.reads_result {
            return Ok(());
        }
        self.accepted += u64::from(!is_refused);
        if self.reads_old {
            case.recall()?;
        }
        let old = if self.reads_old { case.old() } else { case.state() };
        match (self.holds)(old, case.state(), case.arguments(), result.as_deref().unwrap_or(&())) {
            Some(true) => Ok(()),
            Some(false) => {
                if self.reads_old && case.old_is_rebuilt() {
                    case.require_repeatable(&*case.lens)?;
                }
                unexcused(format!("{} is false", self.text), case.step.is_refused() && !self.reads_result)
            }
            None => Err(Box::new(Stop::Misuse(format!(
                "`ensures` cannot see the result of `{}`: it must be of the type that the closure takes and borrow nothing, \
                 and if it holds the next state, that must be `Clone`",
                case.operation().name
            )))),
        }
    }

    fn exercised(&self) -> u64 {
        self.accepted
    }

    fn gap(&self) -> Option<Vacancy> {
        let next =
            "Aim the arguments with `#[with(…)]`, or add a start or an operation after which the call is accepted.";
        unless_exercised(self.accepted, "every call that it judges was refused", next)
    }
}
