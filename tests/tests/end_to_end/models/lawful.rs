use super::DISAGREES;
use crate::harness::planted;
use autotest::prelude::*;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

/// A set that keeps its items in the order that they came, and leaves a hole where one is removed.
#[derive(Debug, Default, Eq)]
struct Bag(Vec<Option<u8>>);

impl Bag {
    fn items(&self) -> Vec<u8> {
        let mut items = Vec::from_iter(self.0.iter().flatten().copied());
        items.sort();
        items
    }
}

impl PartialEq for Bag {
    fn eq(&self, other: &Self) -> bool {
        if planted("subsets are equal") {
            other.items().starts_with(&self.items())
        } else {
            self.items() == other.items()
        }
    }
}

impl Hash for Bag {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match () {
            () if planted("hashes in order") => Vec::from_iter(self.0.iter().flatten()).hash(hasher),
            () if planted("hashes the holes") => (self.items(), self.0.len()).hash(hasher),
            () => self.items().hash(hasher),
        }
    }
}

#[autotest(cases = 100, steps = 12)]
#[lawful(Eq, Hash, name = "is a key")]
impl Bag {
    fn insert(&mut self, item: u8) {
        if !self.0.contains(&Some(item)) && !planted("stays empty") {
            self.0.push(Some(item));
        }
    }

    fn remove(&mut self, item: u8) {
        self.0.iter_mut().for_each(|slot| *slot = slot.filter(|&it| it != item));
    }
}

#[test]
fn it_fills_a_collection_in_another_order() {
    let report = law!(bag_is_a_key).plant("hashes in order").fails(DISAGREES);
    report.says("`a == b`, but their hashes differ").says("with the calls in reverse order");
}

#[test]
fn it_compares_with_the_value_before_a_removal() {
    law!(bag_is_a_key).plant("hashes the holes").fails(DISAGREES).calls(&["insert(0)", "remove(0)"]);
}

#[test]
fn equality_is_symmetric() {
    law!(bag_is_a_key).plant("subsets are equal").fails(DISAGREES).says("`a == b`, but `b != a`");
}

#[test]
fn with_one_value_it_is_vacuous() {
    law!(bag_is_a_key).plant("stays empty").is_vacuous().says("all the values that were reached are equal");
}

#[derive(Debug, Eq)]
struct Rank {
    name: String,
    level: i8,
}

impl Clone for Rank {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), level: if planted("clone forgets") { 0 } else { self.level } }
    }

    fn clone_from(&mut self, source: &Self) {
        self.name.clone_from(&source.name);
        self.level = if planted("clone_from keeps") { self.level } else { source.level };
    }
}

impl PartialEq for Rank {
    fn eq(&self, other: &Self) -> bool {
        self.level == other.level && self.name.to_lowercase() == other.name.to_lowercase()
    }
}

impl Ord for Rank {
    fn cmp(&self, other: &Self) -> Ordering {
        let name = |rank: &Self| if planted("case matters") { rank.name.clone() } else { rank.name.to_lowercase() };
        let levels = match self.level.abs_diff(other.level) {
            2 if planted("goes round") => other.level.cmp(&self.level),
            _ => self.level.cmp(&other.level),
        };
        levels.then_with(|| name(self).cmp(&name(other)))
    }
}

#[allow(clippy::non_canonical_partial_ord_impl)]
impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(if planted("two orders") { other.cmp(self) } else { self.cmp(other) })
    }
}

#[autotest(cases = 100, steps = 12)]
#[lawful(Ord, Clone, name = "is ordered")]
impl Rank {
    fn new(name: &str, level: i8) -> Self {
        Self { name: name.to_owned(), level }
    }
}

#[test]
fn it_tries_the_other_letter_case() {
    law!(rank_is_ordered).plant("case matters").fails(DISAGREES).says("but `a == b` is true").says("name: \"A\"");
}

#[test]
fn an_order_is_transitive_across_values_from_separate_starts() {
    law!(rank_is_ordered).plant("goes round").fails(DISAGREES).says("`a < b` and `b < c`, but not `a < c`");
}

#[test]
fn the_two_orders_agree() {
    law!(rank_is_ordered).plant("two orders").fails(DISAGREES).says("but `a.cmp(&b)` is");
}

#[test]
fn a_clone_is_equal() {
    law!(rank_is_ordered).plant("clone forgets").fails(DISAGREES).says("`a.clone()` is not equal to `a`");
    law!(rank_is_ordered).plant("clone_from keeps").fails(DISAGREES).says("after `b.clone_from(&a)`");
}

/// A NaN is not equal to itself, which only `Eq` forbids.
#[derive(Debug, Clone, PartialEq, PartialOrd, Generate)]
struct Reading(f64);

#[autotest(cases = 100, steps = 12)]
#[lawful(PartialEq, PartialOrd, Clone)]
impl Reading {
    fn spoil(&mut self) {
        self.0 = f64::NAN;
    }
}

/// Its panics are those of its model, and one may come while the argument of `append` is built.
#[derive(Debug, Default, Clone, Eq)]
struct Sequence(Vec<u8>);

impl PartialEq for Sequence {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && !(planted("pairs differ") && self.0.len() == 2)
    }
}

#[autotest(cases = 100, steps = 8)]
#[mirrors(Vec<u8>)]
#[lawful(Eq, name = "is comparable")]
impl Sequence {
    #[mirrors(|| vec![9 / divisor])]
    pub fn ninth(#[with(0..3)] divisor: u8) -> Self {
        Self(vec![9 / divisor])
    }

    pub fn remove(&mut self, at: usize) -> u8 {
        self.0.remove(at)
    }

    pub fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }
}

#[test]
fn the_panics_of_a_type_with_a_model_are_excused_in_its_arguments_and_constructors() {
    law!(sequence_is_comparable).passes();
    law!(sequence_is_comparable).plant("pairs differ").fails(DISAGREES).says("append(");
}
