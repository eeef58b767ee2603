//! A value that only ever moves one way, as a whole or for each key.

use super::reading::Reading;
use super::refusals::{Refusals, unexcused};
use super::{MAKE_IT_CHANGE, axis, unless_exercised};
use crate::host::debug_text;
use crate::plan::{Failure, Lens, Measure, Plan, Role, Vacancy, Verdict, cast};
use crate::run::{Case, Declaration, Judges, Law, Needs, Rule, Step, StepResult, Tally};
use std::any::Any;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt::Debug;

/// Formatting a key costs about as much as so many comparisons.
const SCANS: usize = 16;

/// The terms of `monotonic`.
pub(crate) struct Monotonicity {
    value: Lens,
    judge: MoveCheck,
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
            restarts: 0,
            judges_others: false,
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
type MoveCheck = fn(&dyn Any, &dyn Any, Ordering) -> Result<Movement, Option<String>>;

struct Monotonic {
    value: Reading,
    judge: MoveCheck,
    forward: Ordering,
    strict: bool,
    refusals: Refusals,
    moves: u64,
    /// A law that judges only restarts is at risk in each, though none moves the value.
    restarts: u64,
    judges_others: bool,
}

impl Declaration {
    pub fn monotonic<V: PartialOrd + 'static>(value: Measure<V>, decreasing: bool, strict: bool) -> Self {
        let judge: MoveCheck = |old, new, forward| advances::<V>(cast(old), cast(new), forward).ok_or(None);
        Self::new(&axis::MONOTONICITY, Monotonicity { value: value.0, judge, decreasing, strict })
    }

    pub fn monotonic_per_key<K, V>(pairs: Measure<Vec<(K, V)>>, decreasing: bool, strict: bool) -> Self
    where
        K: PartialEq + Debug + 'static,
        V: PartialOrd + Debug + 'static,
    {
        let judge: MoveCheck = |old, new, forward| per_key(cast::<Vec<(K, V)>>(old), cast::<Vec<(K, V)>>(new), forward);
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
    let mut moved = Movement::Stayed;
    for ((key, now), at) in new.iter().zip(places(old, new)) {
        let Some(at) = at else {
            moved = moved.max(Movement::GainedKey);
            continue;
        };
        let (show, was) = (debug_text::of, &old[at].1);
        let entry = advances(was, now, forward)
            .ok_or_else(|| format!("at key {} was {} and became {}", show(key), show(was), show(now)))?;
        moved = moved.max(entry);
    }
    Ok(moved)
}

/// For each key of `new`, its place in `old`.
fn places<K: PartialEq + Debug, V>(old: &[(K, V)], new: &[(K, V)]) -> Vec<Option<usize>> {
    // Entries mostly keep their order, so each search starts where the last one ended.
    let (mut places, mut from, mut compared) = (Vec::with_capacity(new.len()), 0, 0);
    for (key, _) in new {
        if compared > SCANS * (old.len() + new.len()) {
            return places_by_text(old, new);
        }
        let place = (from..old.len()).chain(0..from).inspect(|_| compared += 1).find(|&at| old[at].0 == *key);
        from = place.map_or(from, |at| at + 1);
        places.push(place);
    }
    places
}

/// The same in any order. Keys can be neither hashed nor sorted, but their text can.
fn places_by_text<K: PartialEq + Debug, V>(old: &[(K, V)], new: &[(K, V)]) -> Vec<Option<usize>> {
    let mut unclaimed: HashMap<String, Vec<usize>> = HashMap::with_capacity(old.len());
    for (at, (key, _)) in old.iter().enumerate().rev() {
        unclaimed.entry(debug_text::of(key)).or_default().push(at);
    }
    let mut claim = |key: &K| {
        let alike = unclaimed.get_mut(&debug_text::of(key))?;
        let index = alike.iter().rposition(|&at| old[at].0 == *key)?;
        // The last stays, for a key that comes again.
        Some(if alike.len() > 1 { alike.remove(index) } else { alike[index] })
    };
    let mut places: Vec<_> = new.iter().map(|(key, _)| claim(key)).collect();
    // Equal keys may differ in their text, so those that seem to have come are compared with those that seem gone.
    let mut is_kept = vec![false; old.len()];
    places.iter().flatten().for_each(|&at| is_kept[at] = true);
    let gone: Vec<usize> = (0..old.len()).filter(|&at| !is_kept[at]).collect();
    for (place, (key, _)) in places.iter_mut().zip(new).filter(|(place, _)| place.is_none()) {
        *place = gone.iter().copied().find(|&at| old[at].0 == *key);
    }
    places
}

impl Law for Monotonic {
    fn judges(&self) -> Judges {
        Judges::Steps
    }

    fn looks_through(&self) -> Option<&Lens> {
        Some(&self.value.lens)
    }

    fn forget(&mut self) {
        self.value.forget();
        self.refusals.forget();
    }

    fn before(&mut self, case: &Case, step: &Step) -> Needs {
        self.value.before(case, step);
        Needs { refusal: self.strict, ..Needs::NOTHING }
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        let must_move = self.strict
            && case.operation(&step.call).role == Role::Method
            && !self.refusals.excuses(case, step, result);
        let (old, new) = self.value.after(case, step)?;
        let detail = match (self.judge)(old, new, self.forward) {
            Ok(Movement::Stayed) if must_move => {
                let (text, value) = (self.value.lens.words, self.value.latest());
                let detail = format!("{text} stayed at {value}, and `strict` wants every accepted call to move it");
                return unexcused(detail, result.is_refused());
            }
            Ok(moved) => {
                self.moves += u64::from(moved == Movement::Advanced);
                self.judges_others |= case.operation(&step.call).role != Role::Restart;
                self.restarts += u64::from(!self.judges_others && case.risked_a_loss(step));
                return Ok(());
            }
            Err(Some(words)) => format!("{} {words}", self.value.lens.words),
            Err(None) => case.words(|| self.value.movement()),
        };
        Failure::of_law(detail).raise()
    }

    fn exercised(&self) -> u64 {
        if self.judges_others { self.moves } else { self.moves + self.restarts }
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        unless_exercised(self.exercised(), &format!("{} never moved", self.value.lens.words), MAKE_IT_CHANGE)
    }
}

#[cfg(test)]
mod tests {
    use super::places;
    use std::cell::Cell;

    thread_local!(static COMPARISONS: Cell<usize> = const { Cell::new(0) });

    /// Its note shows in its text, and has no say in `==`.
    #[derive(Debug)]
    struct NotedKey(usize, #[allow(dead_code, reason = "only `Debug` reads it")] bool);

    impl PartialEq for NotedKey {
        fn eq(&self, other: &Self) -> bool {
            COMPARISONS.set(COMPARISONS.get() + 1);
            self.0 == other.0
        }
    }

    #[test]
    fn keys_in_another_order_are_found_in_linear_time() {
        let old: Vec<_> = (0..2000).map(|key| (NotedKey(key, false), ())).collect();
        let new: Vec<_> = (0..3000).rev().map(|key| (NotedKey(key, key == 7), ())).collect();
        let expected: Vec<_> = (0..3000).rev().map(|key| (key < 2000).then_some(key)).collect();
        assert_eq!(places(&old, &new), expected);
        assert!(COMPARISONS.get() < 20 * (old.len() + new.len()));
    }
}
