//! A `Debug` that sums the state up must not make a change look like a refusal.

use crate::harness::planted;
use autotest::prelude::*;
use std::fmt;

/// Keeps the last two names.
#[derive(Default)]
struct Recents {
    names: Vec<u8>,
    visits: u32,
}

impl fmt::Debug for Recents {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} names", self.names.len())
    }
}

#[autotest(cases = 100, steps = 8)]
impl Recents {
    /// Gives the old position of a name that was known.
    #[ensures(|_, new| new.names.last() == Some(&name))]
    #[monotonic(|r| r.visits, strict)]
    fn visit(&mut self, name: u8) -> Option<usize> {
        let known = self.names.iter().position(|&known| known == name);
        let evicts = known.is_none() && self.names.len() == 2;
        if let Some(at) = known.or(evicts.then_some(0)) {
            self.names.remove(at);
        }
        self.names.insert(if evicts && planted("misplaces") { 0 } else { self.names.len() }, name);
        self.visits += u32::from(!(evicts && planted("miscounts")));
        known
    }

    #[ensures(|old, new| new.names.len() == old.names.len() - 1)]
    fn pop(&mut self) -> Option<u8> {
        self.names.pop()
    }

    #[invariant(|r| r.names.len() <= 2, cases = 10)]
    fn flip(&mut self) {
        self.names.reverse();
        if !planted("only reorders") {
            self.names.pop();
        }
    }
}

#[test]
fn a_none_that_may_hide_a_change_is_judged() {
    let calls = ["visit(0)", "visit(1)", "visit(2)"];
    law!(recents_visit_ensures).plant("misplaces").fails("Invariant failed.").calls(&calls).says("Produced");
    law!(recents_visit_monotonic).plant("miscounts").fails("Monotonicity failed.").calls(&calls).says("PartialEq");
}

#[test]
fn vacancy_suggests_a_view() {
    law!(recents_flip_invariant).plant("only reorders").is_vacuous().says("view");
}
