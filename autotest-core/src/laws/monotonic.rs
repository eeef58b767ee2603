//! A value that only ever moves one way, as a whole or for each key.

use super::{Declaration, Law, MAKE_IT_CHANGE, Measure, Needs, axis, unless_exercised};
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

/// Whether a value moved the right way, or the words for how it moved the wrong way.
type Judge<V> = fn(&V, &V, Ordering) -> Result<bool, Option<String>>;

struct Monotonic<S, V> {
    value: Measure<S, V>,
    judge: Judge<V>,
    forward: Ordering,
    strict: bool,
    moves: u64,
}

impl<S: 'static> Declaration<S> {
    pub fn monotonic<V: PartialOrd + 'static>(value: Measure<S, V>, direction: Arc<Direction>) -> Self {
        Self::monotonic_by(value, direction, |old, new, forward| advances(old, new, forward).ok_or(None))
    }

    pub fn monotonic_per_key<K, V>(pairs: Measure<S, Vec<(K, V)>>, direction: Arc<Direction>) -> Self
    where
        K: PartialEq + Debug + 'static,
        V: PartialOrd + Debug + 'static,
    {
        Self::monotonic_by(pairs, direction, |old, new, forward| per_key(old, new, forward))
    }

    fn monotonic_by<V: 'static>(value: Measure<S, V>, direction: Arc<Direction>, judge: Judge<V>) -> Self {
        let value = value.maker();
        Self::new(&axis::MONOTONICITY, move |_| {
            let forward = if direction.decreasing.load(Relaxed) { Ordering::Less } else { Ordering::Greater };
            Ok(Monotonic { value: value(), judge, forward, strict: direction.strict.load(Relaxed), moves: 0 })
        })
    }
}

/// Whether the value moved forward, or `None` if it moved back or cannot be ordered.
fn advances<V: PartialOrd>(old: &V, new: &V, forward: Ordering) -> Option<bool> {
    new.partial_cmp(old).filter(|&order| order != forward.reverse()).map(Ordering::is_ne)
}

/// A key may come or go. A new one counts as a move.
fn per_key<K: PartialEq + Debug, V: PartialOrd + Debug>(
    old: &[(K, V)],
    new: &[(K, V)],
    forward: Ordering,
) -> Result<bool, Option<String>> {
    let (mut moved, mut from) = (false, 0);
    for (key, now) in new {
        // Entries mostly keep their order, so the search starts where the last one ended.
        let Some(at) = (from..old.len()).chain(0..from).find(|&at| old[at].0 == *key) else {
            moved = true;
            continue;
        };
        let (show, was) = (debug_text::of, &old[at].1);
        moved |= advances(was, now, forward)
            .ok_or_else(|| format!("at key {} was {} and became {}", show(key), show(was), show(now)))?;
        from = at + 1;
    }
    Ok(moved)
}

impl<S: 'static, V: 'static> Law<S> for Monotonic<S, V> {
    fn needs(&self) -> Needs {
        Needs { waits: true, refusals: self.strict, ..Needs::default() }
    }

    fn start(&mut self, _: &mut Case<S>) -> Verdict {
        self.value.forget();
        Ok(())
    }

    fn before(&mut self, case: &mut Case<S>) -> Verdict {
        self.value.hold(case);
        Ok(())
    }

    fn after(&mut self, case: &mut Case<S>) -> Verdict {
        let (old, new) = self.value.both(case)?;
        let detail = match (self.judge)(&old, new, self.forward) {
            Ok(false) if self.strict && !case.step.is_wait && !case.step.is_refused() => {
                format!(
                    "{} stayed at {}, and `strict` wants every accepted call to move it",
                    self.value.text,
                    self.value.latest()
                )
            }
            Ok(moved) => {
                self.moves += u64::from(moved);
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
