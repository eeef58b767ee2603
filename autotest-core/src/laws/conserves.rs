//! A quantity that no call changes.

use super::{Declaration, Law, MAKE_IT_CHANGE, Measure, Needs, Reader, axis, unless_exercised};
use crate::machine::Case;
use crate::trial::{Vacancy, Verdict};

struct Conserves<V, R, F> {
    quantity: Measure<V, R>,
    same: F,
    exercised: u64,
}

impl<S: 'static> Declaration<S> {
    pub fn conserves<V: PartialEq + 'static>(quantity: Measure<V, impl Reader<S, V>>) -> Self {
        Self::conserves_by(quantity, V::eq)
    }

    pub fn conserves_within<V: Tolerant + 'static>(
        quantity: Measure<V, impl Reader<S, V>>,
        tolerance: impl Fn() -> V + Copy + Send + Sync + 'static,
    ) -> Self {
        Self::conserves_by(quantity, move |old, new| old.is_within(new, &tolerance()))
    }

    pub(crate) fn conserves_by<V: 'static>(
        quantity: Measure<V, impl Reader<S, V>>,
        same: impl Fn(&V, &V) -> bool + Clone + Send + Sync + 'static,
    ) -> Self {
        let quantity = quantity.maker();
        Self::new(&axis::CONSERVATION, move |_| {
            Ok(Conserves { quantity: quantity(), same: same.clone(), exercised: 0 })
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
            let value: &dyn std::any::Any = value;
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

impl<S: 'static, V: 'static, R: Reader<S, V>, F: Fn(&V, &V) -> bool> Law<S> for Conserves<V, R, F> {
    fn needs(&self) -> Needs {
        Needs { waits: true, carries_over: Measure::<V, R>::CARRIES_OVER, ..Needs::default() }
    }

    fn start(&mut self, _: &mut Case<S>) -> Verdict {
        self.quantity.forget();
        Ok(())
    }

    fn before(&mut self, case: &mut Case<S>) {
        self.quantity.hold(case);
    }

    #[inline]
    fn after(&mut self, case: &mut Case<S>) -> Verdict {
        let (old, new) = self.quantity.both(case)?;
        if !(self.same)(&old, new) {
            return self.quantity.moved(case, old);
        }
        if case.step.changed && !case.step.is_refused() {
            self.exercised += 1;
        }
        Ok(())
    }

    fn exercised(&self) -> u64 {
        self.exercised
    }

    fn gap(&self) -> Option<Vacancy> {
        let because = "no accepted call that it judges ever changed the state, so the quantity was never at risk";
        unless_exercised(self.exercised, because, MAKE_IT_CHANGE)
    }
}
