//! Code whose path depends on the order of a hash table.

use crate::harness::planted;
use autotest::prelude::*;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

#[derive(Debug, Default, Clone, PartialEq)]
struct Pool {
    idle: HashSet<u8>,
    is_lost: bool,
}

#[autotest(cases = 100, steps = 12)]
#[invariant(|p| !p.is_lost, name = "loses_none")]
impl Pool {
    #[ensures(|old, new| new.idle.len() >= old.idle.len())]
    fn give(&mut self, #[with(0..=9)] id: u8) {
        self.idle.insert(id);
    }

    fn take_any(&mut self) -> Option<u8> {
        let id = *self.idle.iter().next()?;
        self.is_lost |= planted("expects the least") && self.idle.iter().any(|&other| other < id);
        self.idle.take(&id)
    }
}

#[test]
fn a_failure_that_comes_and_goes_is_shrunk_and_replayed() {
    for law in law!(pool_loses_none).plant("expects the least").under_seeds(5) {
        let report = law.fails("Invariant failed.");
        report.says("4. take_any()").lacks("5. ");
        law.replaying(report.token()).fails("Invariant failed.");
    }
}

/// What it gives out is offered to later calls, so making the calls again may find no such value.
#[derive(Debug, Default, Clone, PartialEq)]
struct Tray(Vec<u8>);

#[autotest(cases = 300)]
impl Tray {
    #[ensures(|old, new| new.0.len() > old.0.len())]
    fn give(&mut self, id: u8) {
        self.0.push(id);
    }

    fn take_any(&mut self) -> Option<u8> {
        self.0.pop_if(|_| RandomState::new().hash_one(0) > u64::MAX / 4)
    }
}

#[test]
fn a_clone_is_trusted_where_the_calls_cannot_be_made_again() {
    law!(tray_give_ensures).under_seeds(3).for_each(|law| drop(law.passes()));
}
