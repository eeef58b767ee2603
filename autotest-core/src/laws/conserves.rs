//! A quantity that no call changes.

use super::reading::Reading;
use super::{MAKE_IT_CHANGE, axis, unless_exercised};
use crate::plan::{Failure, Lens, Measure, Plan, Traits, Vacancy, Verdict, cast};
use crate::run::{Case, Declaration, Difference, Judges, Law, Needs, Step, StepKind, StepResult, Tally};
use std::any::Any;
use std::sync::Arc;

type Equivalence = Arc<dyn Fn(&dyn Any, &dyn Any) -> bool + Send + Sync>;

struct Conserves {
    quantity: Reading,
    same: Equivalence,
    exercised: u64,
}

impl Declaration {
    pub fn conserves<V: PartialEq + 'static>(quantity: Measure<V>) -> Self {
        Self::conserves_by(quantity.0, Arc::new(Traits::comparer::<V>()))
    }

    pub fn conserves_within<V: Tolerant + 'static>(
        quantity: Measure<V>,
        tolerance: impl Fn() -> V + Send + Sync + 'static,
    ) -> Self {
        Self::conserves_by(quantity.0, Arc::new(move |old, new| cast::<V>(old).is_within(cast(new), &tolerance())))
    }

    fn conserves_by(quantity: Lens, same: Equivalence) -> Self {
        Self::new(&axis::CONSERVATION, move |_: &Plan| {
            Ok(Conserves { quantity: Reading::new(&quantity), same: same.clone(), exercised: 0 })
        })
    }
}

/// A quantity that can be compared within a tolerance.
#[diagnostic::on_unimplemented(
    message = "`tolerance` needs a quantity that can be ordered and subtracted, which `{Self}` cannot"
)]
pub trait Tolerant {
    #[doc(hidden)]
    fn is_within(&self, other: &Self, tolerance: &Self) -> bool;
}

impl<T: Clone + PartialOrd + std::ops::Sub<Output = T> + 'static> Tolerant for T {
    fn is_within(&self, other: &T, tolerance: &T) -> bool {
        let (low, high) = if self < other { (self, other) } else { (other, self) };
        // Large floats are spaced more widely than any fixed tolerance, so a few roundings are allowed on top of it.
        let float = |value: &T| {
            let value: &dyn Any = value;
            let narrow = value.downcast_ref::<f32>().map(|&value| (value.into(), f32::EPSILON.into()));
            narrow.or(value.downcast_ref::<f64>().map(|&value| (value, f64::EPSILON)))
        };
        match (float(low), float(high), float(tolerance)) {
            _ if low == high => true,
            (Some((low, epsilon)), Some((high, _)), Some((tolerance, _))) => {
                (high - low).is_finite() && high - low <= tolerance + 4.0 * epsilon * low.abs().max(high.abs())
            }
            _ => high.clone() - low.clone() <= *tolerance,
        }
    }
}

impl Law for Conserves {
    fn judges(&self) -> Judges {
        Judges::Steps
    }

    fn looks_through(&self) -> Option<&Lens> {
        Some(&self.quantity.lens)
    }

    fn before(&mut self, case: &Case, step: &Step) -> Needs {
        self.quantity.before(case, step);
        Needs::NOTHING
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        let (old, new) = self.quantity.after(case, step)?;
        if !(self.same)(old, new) {
            return Failure::of_law(case.words(|| self.quantity.movement())).raise();
        }
        if (result.changed && !result.is_refused()) || case.risked_a_loss(step) {
            self.exercised += 1;
        }
        Ok(())
    }

    /// Time may change the quantity, so a restart during a wait is judged where the wait alone does not.
    fn after_other(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        let (StepKind::Wait(duration), true) = (step.kind, result.hides_a_restart) else { return Ok(()) };
        let (lens, before) = (&self.quantity.lens, case.past().before(step)?);
        let is_kept = |state: &dyn Any| {
            let [mut old, mut new] = [None, None];
            lens.read(before.state(), &(), &mut old);
            lens.read(state, &(), &mut new);
            old.zip(new).is_none_or(|(old, new)| (self.same)(&*old, &*new))
        };
        if is_kept(case.state()) {
            return Ok(());
        }
        case.past().experiment(|| {
            let mut unharmed = case.past().fork(step.since)?;
            unharmed.wait(duration, &mut |_, _| true)?;
            match case.sameness(lens, &()).against_case(before.version())?.filter(|_| is_kept(unharmed.state())) {
                Some(Difference(new, old)) => {
                    Failure::of_law(format!("{} was {} and became {}", lens.words, old.line, new.line)).raise()
                }
                None => Ok(()),
            }
        })
    }

    fn forget(&mut self) {
        self.quantity.forget();
    }

    fn exercised(&self) -> u64 {
        self.exercised
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        if self.quantity.lens.traits.is_unit {
            let because = format!("{} gives `()`, which cannot change", self.quantity.lens.words);
            return Some(Vacancy::new(because, "Have the expression give the quantity. Does a `;` stand at its end?"));
        }
        let because = "no accepted call that it judges ever changed the state, so the quantity was never at risk";
        unless_exercised(self.exercised, because, MAKE_IT_CHANGE)
    }
}
