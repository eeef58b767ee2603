//! A value that only ever moves one way, as a whole or for each key.

use super::{Declaration, Law, MAKE_IT_CHANGE, Measure, Needs, Reader, Refusals, axis, unexcused, unless_exercised};
use crate::debug_text;
use crate::machine::Case;
use crate::trial::{Failure, Vacancy, Verdict};
use std::cmp::Ordering;
use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The flags of `monotonic`. The builder sets them after the law is declared.
#[derive(Debug, Default)]
pub struct Direction {
    pub(crate) decreasing: AtomicBool,
    pub(crate) strict: AtomicBool,
}

impl Direction {
    pub fn new(decreasing: bool, strict: bool) -> Arc<Self> {
        Arc::new(Self { decreasing: decreasing.into(), strict: strict.into() })
    }
}

/// How a value went, where that was not the wrong way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Movement {
    Stayed,
    /// That is enough for `strict`, but compares nothing.
    GainedKey,
    Advanced,
}

/// The error may have words for how it moved the wrong way.
type Judge<V> = fn(&V, &V, Ordering) -> Result<Movement, Option<String>>;

struct Monotonic<V, R> {
    value: Measure<V, R>,
    judge: Judge<V>,
    forward: Ordering,
    strict: bool,
    refusals: Refusals,
    moves: u64,
}

impl<S: 'static> Declaration<S> {
    pub fn monotonic<V: PartialOrd + 'static>(value: Measure<V, impl Reader<S, V>>, direction: Arc<Direction>) -> Self {
        Self::monotonic_by(value, direction, |old, new, forward| advances(old, new, forward).ok_or(None))
    }

    pub fn monotonic_per_key<K, V>(
        pairs: Measure<Vec<(K, V)>, impl Reader<S, Vec<(K, V)>>>,
        direction: Arc<Direction>,
    ) -> Self
    where
        K: PartialEq + Debug + 'static,
        V: PartialOrd + Debug + 'static,
    {
        Self::monotonic_by(pairs, direction, |old, new, forward| per_key(old, new, forward))
    }

    fn monotonic_by<V: 'static>(
        value: Measure<V, impl Reader<S, V>>,
        direction: Arc<Direction>,
        judge: Judge<V>,
    ) -> Self {
        let value = value.maker();
        Self::new(&axis::MONOTONICITY, move |_| {
            let forward = if direction.decreasing.load(Relaxed) { Ordering::Less } else { Ordering::Greater };
            let (strict, refusals) = (direction.strict.load(Relaxed), Refusals::default());
            Ok(Monotonic { value: value(), judge, forward, strict, refusals, moves: 0 })
        })
    }
}

/// `None` if the value moved back or cannot be ordered.
fn advances<V: PartialOrd>(old: &V, new: &V, forward: Ordering) -> Option<Movement> {
    new.partial_cmp(old)
        .filter(|&order| order != forward.reverse())
        .map(|order| if order.is_eq() { Movement::Stayed } else { Movement::Advanced })
}

/// A key may come or go.
fn per_key<K: PartialEq + Debug, V: PartialOrd + Debug>(
    old: &[(K, V)],
    new: &[(K, V)],
    forward: Ordering,
) -> Result<Movement, Option<String>> {
    let (mut moved, mut from) = (Movement::Stayed, 0);
    for (key, now) in new {
        // Entries mostly keep their order, so the search starts where the last one ended.
        let Some(at) = (from..old.len()).chain(0..from).find(|&at| old[at].0 == *key) else {
            moved = moved.max(Movement::GainedKey);
            continue;
        };
        let (show, was) = (debug_text::of, &old[at].1);
        let entry = advances(was, now, forward)
            .ok_or_else(|| format!("at key {} was {} and became {}", show(key), show(was), show(now)))?;
        moved = moved.max(entry);
        from = at + 1;
    }
    Ok(moved)
}

impl<S: 'static, V: 'static, R: Reader<S, V>> Law<S> for Monotonic<V, R> {
    fn needs(&self) -> Needs {
        Needs { waits: true, carries_over: Measure::<V, R>::CARRIES_OVER, refusals: self.strict, ..Needs::default() }
    }

    fn start(&mut self, _: &mut Case<S>) -> Verdict {
        self.value.forget();
        self.refusals.forget();
        Ok(())
    }

    fn before(&mut self, case: &mut Case<S>) {
        self.value.hold(case);
    }

    #[inline]
    fn after(&mut self, case: &mut Case<S>) -> Verdict {
        let must_move = self.strict && !case.step.is_wait && !self.refusals.excuses(case);
        let (old, new) = self.value.both(case)?;
        let detail = match (self.judge)(&old, new, self.forward) {
            Ok(Movement::Stayed) if must_move => {
                let (text, value) = (self.value.text, self.value.latest());
                let detail = format!("{text} stayed at {value}, and `strict` wants every accepted call to move it");
                return unexcused(detail, case.step.is_refused());
            }
            Ok(moved) => {
                self.moves += u64::from(moved == Movement::Advanced);
                return Ok(());
            }
            Err(Some(words)) => format!("{} {words}", self.value.text),
            Err(None) => case.words(|| self.value.movement(&old)),
        };
        Failure::of_law(detail).raise()
    }

    fn exercised(&self) -> u64 {
        self.moves
    }

    fn gap(&self) -> Option<Vacancy> {
        unless_exercised(self.moves, &format!("{} never moved", self.value.text), MAKE_IT_CHANGE)
    }
}
