//! The builder's laws.

use super::{AutoTest, measure};
use crate::laws::events::{EventRule, EventTerms, Link};

use crate::laws::reorder::rearrange;
use crate::laws::transitions::Classified;
use crate::plan::{Predicate, Traits, cast};
use crate::run::Declaration;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Sub;
use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

/// A law as the builder holds it.
pub(super) struct Stated {
    pub declaration: Declaration,
    /// Of an invariant: what generated starts must meet.
    pub condition: Option<Predicate>,
}

impl<S: 'static> AutoTest<S> {
    #[track_caller]
    fn state(mut self, name: &str, declaration: Declaration, condition: Option<Predicate>) -> Self {
        let place = Location::caller();
        // The file's name stands in for the module. Its folder is spelt differently from one machine to the next.
        let module = place.file().rsplit(['/', '\\']).next().unwrap_or_default();
        self.laws.push(Stated {
            declaration: declaration.named(name, module, (place.file(), place.line()), &[]),
            condition,
        });
        self
    }

    #[track_caller]
    pub(super) fn law(self, name: &str, declaration: Declaration) -> Self {
        self.state(name, declaration, None)
    }

    /// The condition holds at the start and after each call.
    #[track_caller]
    pub fn invariant(self, name: &str, holds: impl Fn(&S) -> bool + Send + Sync + 'static) -> Self {
        let holds: Predicate = Arc::new(move |state, _| holds(cast(state)));
        self.state(name, Declaration::always("the condition", false, holds.clone()), Some(holds))
    }

    /// The value stays as it is, or moves along one of the `(from, to)` edges.
    #[track_caller]
    pub fn transitions<V>(
        self,
        name: &str,
        value: impl Fn(&S) -> V + Send + Sync + 'static,
        edges: impl IntoIterator<Item = (V, V)>,
    ) -> Self
    where
        V: Debug + Clone + PartialEq + Send + Sync + 'static,
    {
        let edges: Vec<(V, V)> = edges.into_iter().collect();
        let names = edges.iter().map(|(from, to)| format!("{from:?} => {to:?}")).collect();
        let traits =
            Traits::of::<V>(Some(Traits::shower::<V>()), Some(Traits::comparer::<V>()), Some(Traits::cloner::<V>()));
        self.law(
            name,
            Declaration::transitions("the value", names, move |state, _, verbose| {
                let value = value(cast(state));
                Classified::new(
                    &value,
                    traits,
                    verbose,
                    edges.iter().map(|(from, to)| (*from == value, *to == value)).collect(),
                )
            }),
        )
    }

    /// The condition holds of the states before and after each accepted call.
    #[track_caller]
    pub fn ensures(self, name: &str, holds: impl Fn(&S, &S) -> bool + Send + Sync + 'static) -> Self {
        self.law(
            name,
            Declaration::ensures("the condition", true, false, move |old, new, _, _| Some(holds(cast(old), cast(new)))),
        )
    }

    /// The condition holds of the old state, the new state, the arguments and the result of every call of `operation`.
    #[track_caller]
    pub fn ensures_call<A: 'static, R: 'static>(
        self,
        name: &str,
        operation: &str,
        holds: impl Fn(&S, &S, &A, &R) -> bool + Send + Sync + 'static,
    ) -> Self {
        let law = Declaration::ensures("the condition", true, true, move |old, new, arguments, result| {
            Some(holds(cast(old), cast(new), arguments.downcast_ref::<Option<A>>()?.as_ref()?, result.downcast_ref()?))
        });
        self.law(name, law.reading_arguments()).only([operation])
    }

    /// No call panics, not even with an overflow at an extreme number.
    #[track_caller]
    pub fn never_panics(self, name: &str) -> Self {
        self.law(name, Declaration::never_panics())
    }

    /// A second call with the same arguments leaves the state as the first did.
    #[track_caller]
    pub fn idempotent(self, name: &str) -> Self {
        self.law(name, Declaration::idempotent(None, false))
    }

    /// A second call with the same arguments leaves `part` as the first did.
    #[track_caller]
    pub fn idempotent_on<V: Debug + PartialEq + 'static>(
        self,
        name: &str,
        part: impl Fn(&S) -> V + Send + Sync + 'static,
    ) -> Self {
        self.law(name, Declaration::idempotent(Some(measure("the part", part).lens()), false))
    }

    /// The value never goes down. See [`decreasing`](Self::decreasing) and [`strict`](Self::strict).
    #[track_caller]
    pub fn monotonic<V: Debug + PartialOrd + 'static>(
        self,
        name: &str,
        value: impl Fn(&S) -> V + Send + Sync + 'static,
    ) -> Self {
        self.law(name, Declaration::monotonic(measure("the value", value), false, false))
    }

    /// The value of each key never goes down.
    #[track_caller]
    pub fn monotonic_per_key<K, V, I>(self, name: &str, pairs: impl Fn(&S) -> I + Send + Sync + 'static) -> Self
    where
        K: Debug + PartialEq + 'static,
        V: Debug + PartialOrd + 'static,
        I: IntoIterator<Item = (K, V)>,
    {
        let pairs = measure("the value", move |state| pairs(state).into_iter().collect());
        self.law(name, Declaration::monotonic_per_key(pairs, false, false))
    }

    /// The quantity is the same before and after each call.
    #[track_caller]
    pub fn conserves<V: Debug + PartialEq + 'static>(
        self,
        name: &str,
        quantity: impl Fn(&S) -> V + Send + Sync + 'static,
    ) -> Self {
        self.law(name, Declaration::conserves(measure("the quantity", quantity)))
    }

    /// The quantity changes by no more than `tolerance` in any call.
    #[track_caller]
    pub fn conserves_within<V>(
        self,
        name: &str,
        quantity: impl Fn(&S) -> V + Send + Sync + 'static,
        tolerance: V,
    ) -> Self
    where
        V: Debug + Copy + PartialOrd + Sub<Output = V> + Send + Sync + 'static,
    {
        self.law(name, Declaration::conserves_within(measure("the quantity", quantity), move || tolerance))
    }

    /// A call that returns `Err` or `None` changes nothing, and one that is cancelled or crashed does all or nothing.
    #[track_caller]
    pub fn atomic(self, name: &str) -> Self {
        self.law(name, Declaration::atomic(None, true))
    }

    /// A refused call leaves `part` as it was. One that is cancelled or crashed may also leave it as a whole call would.
    #[track_caller]
    pub fn atomic_on<V: Debug + PartialEq + 'static>(
        self,
        name: &str,
        part: impl Fn(&S) -> V + Send + Sync + 'static,
    ) -> Self {
        self.law(name, Declaration::atomic(Some(measure("the part", part).lens()), true))
    }

    /// The same calls in another order end in the same state.
    #[track_caller]
    pub fn confluent(self, name: &str) -> Self {
        self.law(name, Declaration::confluent(None))
    }

    /// The same calls in another order end with the same `part`.
    #[track_caller]
    pub fn confluent_on<V: Debug + PartialEq + 'static>(
        self,
        name: &str,
        part: impl Fn(&S) -> V + Send + Sync + 'static,
    ) -> Self {
        self.law(name, Declaration::confluent(Some(measure("the part", part).lens())))
    }

    /// Reordering the list that `items` finds in the arguments of `operation` leaves the state as it would have been.
    #[track_caller]
    pub fn confluent_over<A: 'static, T: Debug + 'static>(
        self,
        name: &str,
        operation: &str,
        items: fn(&mut A) -> &mut Vec<T>,
    ) -> Self {
        let law = Declaration::confluent_over::<A>("the list", None, None, move |arguments, turn| {
            rearrange(items(arguments), turn)
        });
        self.law(name, law).only([operation])
    }

    #[track_caller]
    fn event_law<E: 'static, K: PartialEq + Hash + 'static>(
        self,
        name: &str,
        rule: EventRule,
        first: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
        second: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
    ) -> Self {
        let link = Link::new(["the first pattern", "the second pattern"], first, second, Some(Link::hash));
        self.law(name, Declaration::about_events(EventTerms::new(rule, link)))
    }

    /// No event is `forbidden`.
    #[track_caller]
    pub fn never<E: 'static>(self, name: &str, forbidden: impl Fn(&E) -> bool + Send + Sync + 'static) -> Self {
        self.event_law(name, EventRule::Never, move |event| forbidden(event).then_some(()), |_| None)
    }

    /// No `second` event follows a `first` one with the same key. A pattern gives the key of an event that it matches.
    #[track_caller]
    pub fn never_after<E: 'static, K: PartialEq + Hash + 'static>(
        self,
        name: &str,
        first: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
        second: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
    ) -> Self {
        self.event_law(name, EventRule::NeverAfter, first, second)
    }

    /// No `second` event comes without an earlier `first` one with the same key.
    #[track_caller]
    pub fn never_without<E: 'static, K: PartialEq + Hash + 'static>(
        self,
        name: &str,
        first: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
        second: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
    ) -> Self {
        self.event_law(name, EventRule::NeverBefore, first, second)
    }

    /// Each `first` event is followed, no later than `limit`, by a `second` one with the same key.
    #[track_caller]
    pub fn within<E: 'static, K: PartialEq + Hash + 'static>(
        self,
        name: &str,
        limit: Duration,
        first: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
        second: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
    ) -> Self {
        self.event_law(name, EventRule::Within(limit), first, second)
    }

    /// Once the run has settled, each `first` event has been followed by a `second` one with the same key.
    #[track_caller]
    pub fn eventually<E: 'static, K: PartialEq + Hash + 'static>(
        self,
        name: &str,
        first: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
        second: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
    ) -> Self {
        self.event_law(name, EventRule::Eventually, first, second)
    }
}
