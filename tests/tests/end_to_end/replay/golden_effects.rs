//! Golden tokens for faults, chosen values and schedules. Never change one to make a test pass.
//!
//! A token also names its law and the functions that its faults are in, so these keep their names and their module.

use crate::harness::{Child, planted};
use autotest::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

/// Asserts that the token gives a report with these words, and that its case is still written as that token.
#[track_caller]
fn assert_golden(law: Child, token: &str, words: &[&str]) {
    let report = law.plant("any").replaying(token).fails("Invariant failed.");
    assert_eq!(words.iter().fold(&report, |report, word| report.says(word)).token(), token);
}

#[may_fail(())]
fn store(stored: &mut u32) -> Result<(), ()> {
    *stored += 1;
    Ok(())
}

#[derive(Debug, Default)]
struct Courier {
    stored: u32,
    is_unlucky: bool,
}

#[autotest(cases = 200, steps = 4)]
#[invariant(|courier| !(courier.is_unlucky && planted("any")), name = "is_lucky")]
impl Courier {
    pub fn deliver(&mut self) {
        self.stored = 0;
        let replies = [store(&mut self.stored), store(&mut self.stored)];
        self.is_unlucky = replies == [Err(()); 2] && self.stored == 1 && autotest::choose(0..4_u8) == 2;
    }
}

#[test]
fn failures_and_chosen_values() {
    assert_golden(
        law!(courier_is_lucky),
        "1kxnarc6r36rv3ykb35h243a3pa6e880h043a3pa6e890h840818000j1ym",
        &["`store` failed", "its reply was lost", "`choose` gave 2"],
    );
}

#[derive(Debug, Default)]
struct Ladder {
    rung: u32,
}

#[autotest(cases = 200, steps = 4)]
#[invariant(|ladder| !(ladder.rung == 2 && planted("any")), name = "is_left")]
impl Ladder {
    #[autotest(restart)]
    pub fn reopen(&mut self) {}

    pub fn climb(&mut self) {
        // The point inside the macro does not move the turns of the others.
        assert_ne!(std::mem::replace(&mut self.rung, 1), u32::MAX);
        self.rung = 2;
        self.rung = 3;
    }
}

#[test]
fn a_crash() {
    assert_golden(law!(ladder_is_left), "1qdbprc6r38n1kykb35h64v3b3f7ega000g5c4", &["crashed in `climb`", "rung: 2"]);
}

#[derive(Debug, Default)]
struct Lift {
    floor: u32,
}

#[autotest(cancel, cases = 200, steps = 4)]
#[invariant(|lift| !(lift.floor == 2 && planted("any")), name = "arrives")]
impl Lift {
    pub async fn rise(&mut self) {
        for floor in 1..=3 {
            std::future::ready(()).await;
            self.floor = floor;
        }
    }
}

#[test]
fn a_cancellation() {
    assert_golden(law!(lift_arrives), "12nmjrc6r394w3ykb35h442yb6pq2ca000s9c5", &["cancelled in `rise`", "floor: 2"]);
}

#[derive(Debug, Default)]
struct Turnstile {
    passed: AtomicU32,
    counted: AtomicU32,
}

#[autotest(concurrent, cases = 200, steps = 4)]
#[invariant(|gate| gate.counted.load(SeqCst) == gate.passed.load(SeqCst) || !planted("any"), name = "counts")]
impl Turnstile {
    pub fn pass(&self) {
        // The point inside the macro does not move the turns of the others.
        assert_ne!(self.passed.fetch_add(1, SeqCst), u32::MAX);
        let counted = self.counted.load(SeqCst);
        self.counted.store(counted + 1, SeqCst);
    }
}

#[test]
fn a_schedule() {
    assert_golden(
        law!(turnstile_counts),
        "1r6wfrc6r3bxs3ykb35hc40a20006qvj7x6p6b2m80g000wk6b",
        &["at the same time as call 2", "passed: 2, counted: 1"],
    );
}
