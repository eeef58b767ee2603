use crate::harness::planted;
use autotest::prelude::*;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

#[derive(Debug, Default)]
pub struct Tickets(Vec<u64>);

#[autotest(cases = 30, steps = 4)]
#[invariant(|tickets| !tickets.0.contains(&0), name = "are_never_zero")]
impl Tickets {
    pub fn issue(&mut self) {
        let id = RandomState::new().hash_one(()) % 500;
        self.0.push(id + u64::from(!planted("may be zero")));
    }
}

#[test]
fn a_failure_that_needs_its_seed_keeps_it_in_its_token() {
    let law = law!(tickets_are_never_zero).plant("may be zero");
    let report = law.fails("Invariant failed.");
    report.calls(&["issue()"]).lacks("do not fail every time");
    for _ in 0..3 {
        law.clone().replaying(report.token()).fails("Invariant failed.");
    }
}

#[property(cases = 30)]
fn the_first_of_a_set_is_its_least(#[with(1..=3)] count: u8) -> bool {
    let set = HashSet::<u8>::from_iter(0..count);
    (if planted("takes any") { set.iter().next() } else { set.iter().min() }) == Some(&0)
}

#[test]
fn the_order_of_a_hash_table_is_kept_too() {
    let report = law!(the_first_of_a_set_is_its_least).plant("takes any").fails("Property failed.");
    report.lacks("do not fail every time");
}
