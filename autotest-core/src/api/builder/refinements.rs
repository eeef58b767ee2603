//! The builder's methods that refine the law added last.

use super::AutoTest;
use super::laws::Stated;
use crate::laws::events::{EventTerms, Link};
use crate::laws::idempotent::Idempotency;
use crate::laws::monotonic::Monotonicity;
use crate::plan::cast;
use crate::run::{Declaration, Rule};
use std::hash::Hash;
use std::time::Duration;

impl<S: 'static> AutoTest<S> {
    fn misplaced(mut self, option: &str, laws: &str) -> Self {
        self.plan.problems.push(format!("`{option}` refines the law before it, so it must come after {laws}"));
        self
    }

    fn refine_any(mut self, option: &str, change: impl FnOnce(Declaration) -> Declaration) -> Self {
        let Some(law) = self.laws.pop() else { return self.misplaced(option, "a law") };
        self.laws.push(Stated { declaration: change(law.declaration), ..law });
        self
    }

    /// Changes the terms of the last law, which must be one of the `laws` that the `option` is for.
    pub(super) fn refine<R: Rule>(mut self, option: &str, laws: &str, change: impl FnOnce(&mut R)) -> Self {
        match self.laws.last_mut().and_then(|law| law.declaration.terms()).map(change) {
            Some(()) => self,
            None => self.misplaced(option, laws),
        }
    }

    fn refine_events(self, option: &str, change: impl FnOnce(&mut EventTerms)) -> Self {
        self.refine(option, "a law about events", change)
    }

    /// The last law judges these operations alone. The others still lead up to them.
    pub fn only<'a>(self, operations: impl IntoIterator<Item = &'a str>) -> Self {
        self.refine_any("only", |law| law.only(&Vec::from_iter(operations)))
    }

    /// The last law does not judge these operations. They still lead up to the others.
    pub fn except<'a>(self, operations: impl IntoIterator<Item = &'a str>) -> Self {
        self.refine_any("except", |law| law.except(&Vec::from_iter(operations)))
    }

    /// The last law judges only states of which this holds. One must be seen.
    pub fn when(self, holds: impl Fn(&S) -> bool + Send + Sync + 'static) -> Self {
        self.refine_any("when", |law| law.when(move |state, _| holds(cast(state))))
    }

    /// The last law passes only while it is broken.
    pub fn should_fail(self) -> Self {
        self.refine_any("should_fail", Declaration::should_fail)
    }

    /// The last law runs the case in this token before it searches.
    pub fn replay(self, token: &str) -> Self {
        self.refine_any("replay", |law| law.replay(token, true))
    }

    /// With `false`, the calls under the last law meet no faults.
    pub fn faults(self, are_on: bool) -> Self {
        self.refine_any("faults", |law| law.faults(are_on))
    }

    /// The last idempotency law also repeats an accepted call after other calls.
    pub fn redelivered(self) -> Self {
        self.refine("redelivered", "`idempotent`", |terms: &mut Idempotency| terms.redelivered = true)
    }

    /// In the last event law, a `second` event answers only one `first`.
    pub fn one_each(self) -> Self {
        self.refine_events("one_each", EventTerms::one_each)
    }

    /// The value of the last monotonic law never goes up.
    pub fn decreasing(self) -> Self {
        self.refine("decreasing", "`monotonic`", |terms: &mut Monotonicity| terms.decreasing = true)
    }

    /// The value of the last monotonic law moves in every accepted call.
    pub fn strict(self) -> Self {
        self.refine("strict", "`monotonic`", |terms: &mut Monotonicity| terms.strict = true)
    }

    /// In the last event law, a `cancel` event undoes each `first` event with the same key.
    pub fn unless<E: 'static, K: PartialEq + Hash + 'static>(
        self,
        first: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
        cancel: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
    ) -> Self {
        self.refine_events("unless", |terms| terms.unless(Link::new(["", ""], first, cancel, Some(Link::hash))))
    }

    /// In the last event law, the clock runs on for this long after the last call. The default is an hour.
    pub fn horizon(self, horizon: Duration) -> Self {
        self.refine_events("horizon", |terms| terms.horizon(horizon))
    }

    /// In the last event law, `settle` finishes whatever work is left after the last call.
    pub fn settle(self, settle: impl Fn(&mut S) + Send + Sync + 'static) -> Self {
        self.refine_events("settle", |terms| terms.settle(move |slot| settle(slot.get_mut())))
    }
}
