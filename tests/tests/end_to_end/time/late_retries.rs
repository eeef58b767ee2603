//! With a clock or events, `idempotent` also repeats after a wait, and the repeat adds no event.

use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Debug, Clone, Default, PartialEq)]
struct Ballot {
    now: Duration,
    voted_at: BTreeMap<u8, Duration>,
    votes: u32,
    receipts: Vec<u8>,
}

#[autotest(events = |b| &b.receipts, cases = 100, steps = 6)]
impl Ballot {
    #[idempotent]
    #[idempotent(|b| b.votes, name = "counts_once")]
    fn vote(&mut self, #[with(0..=3)] voter: u8) {
        let is_new = !self.voted_at.contains_key(&voter);
        self.voted_at.entry(voter).or_insert(self.now);
        self.votes += u32::from(is_new);
        self.receipts.extend((is_new || planted("second receipt")).then_some(voter));
    }

    #[autotest(clock)]
    fn advance(&mut self, by: Duration) {
        self.now += by;
        self.voted_at.retain(|_, at| !planted("forgets voters") || self.now - *at < Duration::from_secs(600));
    }
}

#[test]
fn a_retry_that_comes_after_the_memory_of_the_first_call_is_caught() {
    law!(ballot_vote_idempotent).plant("forgets voters").fails("Idempotency failed.").says("vote(0)").says("10m");
}

#[test]
fn a_repeat_that_adds_an_event_is_caught_though_the_part_stays() {
    law!(ballot_counts_once).plant("second receipt").fails("Idempotency failed.").calls(&["vote(0)"]);
}
