//! A value that only ever moves one way, as a whole or for each key.

use super::reading::Reading;
use super::refusals::{Refusals, unexcused};
use super::{MAKE_IT_CHANGE, axis, unless_exercised};
use crate::host::debug_text;
use crate::plan::{Lens, Measure, Plan, cast};
use crate::run::{Case, Declaration, Failure, Judges, Law, Rule, Tally, Vacancy, Verdict};
use std::any::Any;
use std::cmp::Ordering;
use std::fmt::Debug;

/// The terms of `monotonic`.
pub(crate) struct Monotonicity {
    value: Lens,
    judge: Judge,
    pub decreasing: bool,
    pub strict: bool,
}

impl Rule for Monotonicity {
    fn law(&self, _: &Plan) -> Result<Box<dyn Law>, String> {
        let forward = if self.decreasing { Ordering::Less } else { Ordering::Greater };
        Ok(Box::new(Monotonic {
            value: Reading::new(&self.value),
            judge: self.judge,
            forward,
            strict: self.strict,
            refusals: Refusals::default(),
            moves: 0,
        }))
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
type Judge = fn(&dyn Any, &dyn Any, Ordering) -> Result<Movement, Option<String>>;

struct Monotonic {
    value: Reading,
    judge: Judge,
    forward: Ordering,
    strict: bool,
    refusals: Refusals,
    moves: u64,
}

impl Declaration {
    pub fn monotonic<V: PartialOrd + 'static>(value: Measure<V>, decreasing: bool, strict: bool) -> Self {
        let judge: Judge = |old, new, forward| advances::<V>(cast(old), cast(new), forward).ok_or(None);
        Self::new(&axis::MONOTONICITY, Monotonicity { value: value.0, judge, decreasing, strict })
    }

    pub fn monotonic_per_key<K, V>(pairs: Measure<Vec<(K, V)>>, decreasing: bool, strict: bool) -> Self
    where
        K: PartialEq + Debug + 'static,
        V: PartialOrd + Debug + 'static,
    {
        let judge: Judge = |old, new, forward| per_key(cast::<Vec<(K, V)>>(old), cast::<Vec<(K, V)>>(new), forward);
        Self::new(&axis::MONOTONICITY, Monotonicity { value: pairs.0, judge, decreasing, strict })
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

impl Law for Monotonic {
    fn judges(&self) -> Judges {
        Judges::Steps
    }

    fn start(&mut self, _: &mut Case) -> Verdict {
        self.value.forget();
        self.refusals.forget();
        Ok(())
    }

    fn before(&mut self, case: &mut Case) {
        if self.strict {
            case.watch_refusal();
        }
        self.value.before(case);
    }

    fn after(&mut self, case: &mut Case) -> Verdict {
        let must_move = self.strict && !case.step.is_wait && !self.refusals.excuses(case);
        let (old, new) = self.value.after(case)?;
        let detail = match (self.judge)(old, new, self.forward) {
            Ok(Movement::Stayed) if must_move => {
                let (text, value) = (self.value.lens.words, self.value.latest());
                let detail = format!("{text} stayed at {value}, and `strict` wants every accepted call to move it");
                return unexcused(detail, case.step.is_refused());
            }
            Ok(moved) => {
                self.moves += u64::from(moved == Movement::Advanced);
                return Ok(());
            }
            Err(Some(words)) => format!("{} {words}", self.value.lens.words),
            Err(None) => case.words(|| self.value.movement()),
        };
        Failure::of_law(detail).raise()
    }

    fn exercised(&self) -> u64 {
        self.moves
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        unless_exercised(self.moves, &format!("{} never moved", self.value.lens.words), MAKE_IT_CHANGE)
    }
}
