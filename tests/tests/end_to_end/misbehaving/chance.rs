//! Code whose path depends on the order of a hash table.

use crate::harness::planted;
use autotest::prelude::*;
use std::collections::HashSet;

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
