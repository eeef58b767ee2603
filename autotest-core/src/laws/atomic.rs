//! A refused call changes nothing.

use super::blindness::Blindness;
use super::{axis, comparing, unless_exercised};
use crate::plan::{Answer, Lens, Plan};
use crate::run::{Case, Declaration, Difference, Failure, Judges, Law, Snapshot, Tally, Vacancy, Verdict};

struct Atomic {
    lens: Lens,
    /// Any `None` is a refusal. Otherwise only one that changed nothing is, so that only an `Err` can break the law.
    none_refuses: bool,
    old: Option<Snapshot>,
    blindness: Blindness,
    refusals: u64,
}

impl Declaration {
    pub fn atomic(part: Option<Lens>, none_refuses: bool) -> Self {
        Self::new(&axis::ATOMIC, move |plan: &Plan| {
            Ok(Atomic {
                lens: comparing(&part, plan)?,
                none_refuses,
                old: None,
                blindness: Blindness::default(),
                refusals: 0,
            })
        })
    }
}

impl Law for Atomic {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    fn compares(&self) -> Option<&Lens> {
        Some(&self.lens)
    }

    fn before(&mut self, case: &mut Case) {
        if !self.none_refuses {
            case.watch_refusal();
        }
        self.old = case.snapshot(&self.lens, case.state());
    }

    fn after(&mut self, case: &mut Case) -> Verdict {
        let old = self.old.take();
        self.blindness.check(case, &self.lens);
        if !(case.step.is_refused() || self.none_refuses && case.step.answer == Answer::None) {
            return Ok(());
        }
        self.refusals += 1;
        let Some(Difference(_, new)) = case.change_in_step(&self.lens, old.as_ref())? else { return Ok(()) };
        Failure::of_law(format!("`{}` was refused, and changed the state all the same", case.operation().name))
            .row("Produced", new)
            .raise()
    }

    fn exercised(&self) -> u64 {
        self.refusals
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        let next =
            "Let the arguments reach values that are refused with an `Err` or a `None`: loosen `with` or `requires`.";
        unless_exercised(self.refusals, "no call that it judges was ever refused", next)
            .or_else(|| self.blindness.gap(&self.lens))
    }
}
