//! The builder's laws, and the methods that refine the law added last.

use super::{AutoTest, measure};
use crate::laws::events::{EventOptions, EventRule, Link};
use crate::laws::monotonic::Direction;
use crate::laws::reorder::rearrange;
use crate::laws::transitions::Stage;
use crate::laws::{Declaration, Predicate, Scope};
use crate::machine::Traits;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Sub;
use std::panic::Location;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// A law, and those of its options that only some laws have.
pub(super) struct Stated<S> {
    pub declaration: Declaration<S>,
    /// Of an invariant: what generated starts must meet.
    pub condition: Option<Predicate<S>>,
    direction: Option<Arc<Direction>>,
    events: Option<Arc<Mutex<EventOptions<S>>>>,
}

impl<S> Stated<S> {
    pub(super) fn of(declaration: Declaration<S>) -> Self {
        Self { declaration, condition: None, direction: None, events: None }
    }
}

impl<S: 'static> AutoTest<S> {
    #[track_caller]
    fn state(mut self, name: &str, mut law: Stated<S>) -> Self {
        let (about, place) = (&mut law.declaration.about, Location::caller());
        (about.name, about.file, about.line) = (name.to_owned(), place.file(), place.line());
        // The file's name stands in for the module. Its folder is spelt differently from one machine to the next.
        about.module = place.file().rsplit(['/', '\\']).next().unwrap_or_default();
        self.laws.push(law);
        self
    }

    #[track_caller]
    fn law(self, name: &str, declaration: Declaration<S>) -> Self {
        self.state(name, Stated::of(declaration))
    }

    /// The condition holds at the start and after each call.
    #[track_caller]
    pub fn invariant(self, name: &str, holds: impl Fn(&S) -> bool + Send + Sync + 'static) -> Self {
        let condition: Predicate<S> = Arc::new(move |state, _| holds(state));
        let holds = condition.clone();
        let law =
            Stated::of(Declaration::invariant("the condition", false, move |state, arguments| holds(state, arguments)));
        self.state(name, Stated { condition: Some(condition), ..law })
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
        let traits = Traits { debug: Some(V::fmt), eq: Some(V::eq), clone: Some(V::clone) };
        self.law(
            name,
            Declaration::transitions("the value", names, move |state, _, verbose| {
                let value = value(state);
                Stage::new(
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
        self.law(name, Declaration::ensures("the condition", true, false, move |old, new, _, _| Some(holds(old, new))))
    }

    /// The condition holds of the old state, the new state, the arguments and the result of every call of `operation`.
    #[track_caller]
    pub fn ensures_call<A: 'static, R: 'static>(
        self,
        name: &str,
        operation: &str,
        holds: impl Fn(&S, &S, &A, &R) -> bool + Send + Sync + 'static,
    ) -> Self {
        let mut law = Declaration::ensures("the condition", true, true, move |old, new, arguments, result| {
            Some(holds(old, new, arguments.downcast_ref::<Option<A>>()?.as_ref()?, result.downcast_ref()?))
        });
        law.reads_arguments = true;
        self.law(name, law).only([operation])
    }

    /// No call panics, not even with an overflow at an extreme number.
    #[track_caller]
    pub fn never_panics(self, name: &str) -> Self {
        self.law(name, Declaration::never_panics())
    }

    /// A second call with the same arguments leaves the state as the first did.
    #[track_caller]
    pub fn idempotent(self, name: &str) -> Self {
        self.law(name, Declaration::idempotent("the state", None))
    }

    /// A second call with the same arguments leaves `part` as the first did.
    #[track_caller]
    pub fn idempotent_on<V: Debug + PartialEq + 'static>(
        self,
        name: &str,
        part: impl Fn(&S) -> V + Send + Sync + 'static,
    ) -> Self {
        self.law(name, Declaration::idempotent("the part", Some(measure("", part).lens())))
    }

    /// The value never goes down. See [`decreasing`](Self::decreasing) and [`strict`](Self::strict).
    #[track_caller]
    pub fn monotonic<V: Debug + PartialOrd + 'static>(
        self,
        name: &str,
        value: impl Fn(&S) -> V + Send + Sync + 'static,
    ) -> Self {
        let direction = Direction::new(false, false);
        let law = Stated::of(Declaration::monotonic(measure("the value", value), direction.clone()));
        self.state(name, Stated { direction: Some(direction), ..law })
    }

    /// The value of each key never goes down.
    #[track_caller]
    pub fn monotonic_per_key<K, V, I>(self, name: &str, pairs: impl Fn(&S) -> I + Send + Sync + 'static) -> Self
    where
        K: Debug + PartialEq + 'static,
        V: Debug + PartialOrd + 'static,
        I: IntoIterator<Item = (K, V)>,
    {
        let (direction, pairs) =
            (Direction::new(false, false), measure("the value", move |state| pairs(state).into_iter().collect()));
        let law = Stated::of(Declaration::monotonic_per_key(pairs, direction.clone()));
        self.state(name, Stated { direction: Some(direction), ..law })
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

    /// A call that returns `Err` or `None` changes nothing.
    #[track_caller]
    pub fn atomic(self, name: &str) -> Self {
        self.law(name, Declaration::atomic(None, true))
    }

    /// The same calls in another order end in the same state.
    #[track_caller]
    pub fn confluent(self, name: &str) -> Self {
        self.law(name, Declaration::confluent("the state", None))
    }

    /// The same calls in another order end with the same `part`.
    #[track_caller]
    pub fn confluent_on<V: Debug + PartialEq + 'static>(
        self,
        name: &str,
        part: impl Fn(&S) -> V + Send + Sync + 'static,
    ) -> Self {
        self.law(name, Declaration::confluent("the part", Some(measure("", part).lens())))
    }

    /// Reordering the list that `items` finds in the arguments of `operation` leaves the state as it would have been.
    #[track_caller]
    pub fn confluent_over<A: 'static, T: Debug + 'static>(
        self,
        name: &str,
        operation: &str,
        items: fn(&mut A) -> &mut Vec<T>,
    ) -> Self {
        let law = Declaration::confluent_over::<A, ()>("the list", None, None, move |arguments, turn| {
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
        let (link, options) = (
            Link::new(["the first pattern", "the second pattern"], first, second, Some(Link::hash)),
            EventOptions::new().shared(),
        );
        let law = Stated::of(Declaration::about_events(rule, link, options.clone()));
        self.state(name, Stated { events: Some(options), ..law })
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

    /// Changes the last law. `change` gives `None` if that is not one of the `laws` that the `option` is for.
    fn refine(mut self, option: &str, laws: &str, change: impl FnOnce(&mut Stated<S>) -> Option<()>) -> Self {
        if self.laws.last_mut().and_then(change).is_none() {
            self.plan.problems.push(format!("`{option}` refines the law before it, so it must come after {laws}"));
        }
        self
    }

    fn refine_any(self, option: &str, change: impl FnOnce(&mut Declaration<S>)) -> Self {
        self.refine(option, "a law", |law| {
            change(&mut law.declaration);
            Some(())
        })
    }

    fn refine_events(self, option: &str, change: impl FnOnce(&mut EventOptions<S>)) -> Self {
        self.refine(option, "a law about events", |law| {
            change(&mut law.events.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner));
            Some(())
        })
    }

    /// The last law judges these operations alone. The others still lead up to them.
    pub fn only<'a>(self, operations: impl IntoIterator<Item = &'a str>) -> Self {
        self.refine_any("only", |law| {
            if let Scope::Block { only, .. } = &mut law.scope {
                only.extend(operations.into_iter().map(str::to_owned));
            }
        })
    }

    /// The last law does not judge these operations. They still lead up to the others.
    pub fn except<'a>(self, operations: impl IntoIterator<Item = &'a str>) -> Self {
        self.refine_any("except", |law| {
            if let Scope::Block { except, .. } = &mut law.scope {
                except.extend(operations.into_iter().map(str::to_owned));
            }
        })
    }

    /// The last law judges only states of which this holds. One must be seen.
    pub fn when(self, holds: impl Fn(&S) -> bool + Send + Sync + 'static) -> Self {
        self.refine_any("when", |law| law.when(move |state, _| holds(state)))
    }

    /// The last law passes only while it is broken.
    pub fn should_fail(self) -> Self {
        self.refine_any("should_fail", |law| law.about.should_fail = true)
    }

    /// The last law runs the case in this token before it searches.
    pub fn replay(self, token: &str) -> Self {
        self.refine_any("replay", |law| law.about.replays.push((token.to_owned(), true)))
    }

    /// The value of the last monotonic law never goes up.
    pub fn decreasing(self) -> Self {
        self.refine("decreasing", "`monotonic`", |law| {
            law.direction.as_ref().map(|direction| direction.decreasing.store(true, Relaxed))
        })
    }

    /// The value of the last monotonic law moves in every accepted call.
    pub fn strict(self) -> Self {
        self.refine("strict", "`monotonic`", |law| {
            law.direction.as_ref().map(|direction| direction.strict.store(true, Relaxed))
        })
    }

    /// In the last event law, a `cancel` event undoes each `first` event with the same key.
    pub fn unless<E: 'static, K: PartialEq + Hash + 'static>(
        self,
        first: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
        cancel: impl Fn(&E) -> Option<K> + Send + Sync + 'static,
    ) -> Self {
        self.refine_events("unless", |options| {
            options.unless = Some(Link::new(["", ""], first, cancel, Some(Link::hash)))
        })
    }

    /// In the last event law, the clock runs on for this long after the last call. The default is an hour.
    pub fn horizon(self, horizon: Duration) -> Self {
        self.refine_events("horizon", |options| options.horizon = Some(horizon))
    }

    /// In the last event law, `settle` finishes whatever work is left after the last call.
    pub fn settle(self, settle: impl Fn(&mut S) + Send + Sync + 'static) -> Self {
        self.refine_events("settle", |options| options.settle(move |state, _| settle(state)))
    }
}
