use super::DISAGREES;
use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeSet;

#[derive(Debug, Default)]
struct Rope(Vec<u8>);

#[autotest(cases = 100, steps = 12)]
#[mirrors(Vec<u8>, name = "is a vec")]
impl Rope {
    /// The model's changes it in place.
    fn push(mut self, item: u8) -> Self {
        self.0.push(item);
        self
    }

    #[mirrors(|items| items.iter().rev().copied().collect())]
    fn reversed(&self) -> Self {
        Self(if planted("not reversed") { self.0.clone() } else { self.0.iter().rev().copied().collect() })
    }

    fn split_off(&mut self, at: usize) -> Self {
        let mut tail = self.0.split_off(at);
        tail.truncate(if planted("short tail") { 1 } else { 99 });
        Self(tail)
    }

    fn append(&mut self, other: &mut Self) {
        self.0.extend(other.0.drain(..).take(if planted("appends one") { 1 } else { 99 }));
    }

    fn swap_with_slice(&mut self, other: &mut [u8]) {
        if planted("only takes") { self.0.copy_from_slice(other) } else { self.0.swap_with_slice(other) }
    }

    fn as_slice(&self) -> &[u8] {
        &self.0
    }
}

#[test]
fn the_case_goes_on_with_a_returned_value() {
    law!(rope_is_a_vec).plant("not reversed").fails(DISAGREES).says("3. reversed() 4.");
    law!(rope_is_a_vec).plant("short tail").fails(DISAGREES).says("Rope([0]), which the case goes on with");
}

#[test]
fn an_argument_of_the_type_has_a_model_of_its_own() {
    law!(rope_is_a_vec).plant("appends one").fails(DISAGREES).says("append(Rope([0, 0]))");
}

#[test]
fn what_is_left_in_an_argument_is_judged() {
    law!(rope_is_a_vec).plant("only takes").fails(DISAGREES).says("left something else in `other`");
}

#[derive(Debug, Default)]
struct Club(BTreeSet<u8>);

impl IntoIterator for Club {
    type Item = u8;
    type IntoIter = std::collections::btree_set::IntoIter<u8>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

#[autotest(cases = 100, steps = 12)]
#[mirrors(BTreeSet<u8>, name = "is a set")]
impl Club {
    fn insert(&self, member: u8) -> Self {
        Self(&self.0 | &BTreeSet::from([member]))
    }

    /// The model's gives an iterator, and stays as it is.
    fn union(&self, other: &Self) -> Self {
        Self(if planted("drops the shared") { &self.0 ^ &other.0 } else { &self.0 | &other.0 })
    }

    fn len(&self) -> usize {
        self.0.len()
    }
}

#[test]
fn a_returned_value_is_compared_with_the_items_that_the_model_gives() {
    law!(club_is_a_set).plant("drops the shared").fails(DISAGREES).calls(&["insert(0)", "union(Club({0}))"]);
}
