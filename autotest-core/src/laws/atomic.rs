//! A refused call changes nothing.

use super::{Declaration, Law, Needs, axis, comparing, unless_exercised};
use crate::machine::{Answer, Case, Difference, Lens, Snapshot};
use crate::trial::{Failure, Vacancy, Verdict};
use std::sync::Arc;

struct Atomic<S> {
    lens: Arc<dyn Lens<S>>,
    /// On a method, any `None` is a refusal. Otherwise only one that changed nothing would be, and the law could not fail.
    none_refuses: bool,
    old: Option<Snapshot>,
    refusals: u64,
}

impl<S: 'static> Declaration<S> {
    pub fn atomic(part: Option<Arc<dyn Lens<S>>>, none_refuses: bool) -> Self {
        Self::new(&axis::ATOMIC, move |plan| {
            Ok(Atomic { lens: comparing(&part, plan)?, none_refuses, old: None, refusals: 0 })
        })
    }
}

impl<S> Law<S> for Atomic<S> {
    fn needs(&self) -> Needs {
        Needs { copies: true, refusals: !self.none_refuses, ..Needs::default() }
    }

    fn before(&mut self, case: &mut Case<S>) {
        self.old = case.snapshot(&*self.lens, case.state());
    }

    fn after(&mut self, case: &mut Case<S>) -> Verdict {
        let old = self.old.take();
        if !(case.step.is_refused() || self.none_refuses && case.step.answer == Answer::None) {
            return Ok(());
        }
        self.refusals += 1;
        let difference = match old {
            Some(old) => case.change_since(&*self.lens, &old, case.state())?,
            None => {
                case.recall()?;
                case.difference(&*self.lens, case.old(), case.state(), case.old_is_rebuilt())?
            }
        };
        let Some(Difference(_, new)) = difference else { return Ok(()) };
        Failure::of_law(format!("`{}` was refused, and changed the state all the same", case.operation().name))
            .row("Produced", new)
            .raise()
    }

    fn exercised(&self) -> u64 {
        self.refusals
    }

    fn gap(&self) -> Option<Vacancy> {
        let next =
            "Let the arguments reach values that are refused with an `Err` or a `None`: loosen `with` or `requires`.";
        unless_exercised(self.refusals, "no call that it judges was ever refused", next)
    }
}
