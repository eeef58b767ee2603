//! An argument of an annotated type is built by that type's own constructors and calls.

use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeSet;

#[derive(Debug, Clone, Copy, PartialEq)]
struct Even(u8);

#[autotest]
impl Even {
    fn new(number: u8) -> Option<Self> {
        number.is_multiple_of(2).then_some(Self(number))
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Pairs(BTreeSet<u8>);

#[autotest(cases = 100, steps = 6)]
#[invariant(|p| p.0.iter().all(|number| number.is_multiple_of(2)))]
impl Pairs {
    fn add(&mut self, number: Even) {
        self.0.insert(number.0 + u8::from(planted("odd") && number.0 > 2));
    }

    fn add_all(&mut self, numbers: Vec<Even>, extra: Option<&Even>) {
        self.0.extend(numbers.iter().chain(extra).map(|number| number.0));
    }

    #[idempotent]
    fn merge(&mut self, other: &Self) {
        self.0 = if planted("toggles") { &self.0 ^ &other.0 } else { &self.0 | &other.0 };
    }
}

#[test]
fn a_validated_argument_is_valid_and_is_shrunk() {
    // Some seeds first meet the fault inside the argument of `merge`.
    for law in law!(pairs_invariant).plant("odd").under_seeds(8) {
        law.fails("Invariant failed.").calls(&["add(Even(4))"]);
    }
}

#[test]
fn an_argument_of_the_type_itself_is_built_by_its_calls() {
    law!(pairs_merge_idempotent).plant("toggles").fails("Idempotency failed.").calls(&["merge(Pairs({0}))"]);
}

#[derive(Debug, Default)]
struct Jug(u8);

#[autotest]
impl Jug {
    fn fill(&mut self) {
        assert!(!(planted("spills") && self.0 == 3));
        self.0 = self.0.saturating_add(1);
    }

    #[never_panics]
    fn match_level(&mut self, other: &Self) {
        self.0 = other.0;
    }
}

#[test]
fn a_panic_while_an_argument_is_built_is_shown_as_calls() {
    for report in super::found(law!(jug_match_level_never_panics), "spills", "A call panicked.") {
        report.says("the last call panicked").says("Started from Jug(3)");
    }
}
