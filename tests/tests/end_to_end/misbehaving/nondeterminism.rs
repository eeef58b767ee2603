use crate::harness::planted;
use autotest::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

static CALLS: AtomicU32 = AtomicU32::new(0);

#[derive(Debug, Clone, Default, PartialEq)]
struct Tally(u32);

#[autotest(cases = 100, steps = 8)]
impl Tally {
    #[ensures(|old, new| new.0 == old.0 + 1)]
    fn count(&mut self) {
        let is_the_one = CALLS.fetch_add(1, Relaxed) == 100;
        assert!(!(is_the_one && planted("panics once")), "a fluke");
        self.0 += 1 + u32::from(is_the_one && planted("skips once"));
        self.0 += u32::from(planted("skips once, and later always") && (is_the_one || CALLS.load(Relaxed) > 1500));
    }
}

#[test]
fn a_failure_that_does_not_repeat_still_fails_and_says_what_was_seen() {
    law!(tally_count_ensures)
        .plant("skips once")
        .fails("Not deterministic.")
        .says("count()")
        .says("new.0 == old.0 + 1");
    law!(tally_count_ensures).plant("panics once").fails("Not deterministic.").says("a fluke");
}

#[test]
fn the_search_goes_on_for_a_failure_that_does_repeat() {
    law!(tally_count_ensures).plant("skips once, and later always").fails("Invariant failed.").calls(&["count()"]);
}
