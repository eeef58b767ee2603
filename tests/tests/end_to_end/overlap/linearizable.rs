use crate::harness::planted;
use autotest::prelude::*;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

#[derive(Debug, Default)]
pub struct Tickets {
    next: AtomicU32,
}

#[autotest(cases = 60, steps = 8)]
#[linearizable(name = "are_unique")]
impl Tickets {
    pub fn take(&self) -> u32 {
        if planted("loads then stores") {
            let ticket = self.next.load(SeqCst);
            self.next.store(ticket + 1, SeqCst);
            return ticket;
        }
        self.next.fetch_add(1, SeqCst)
    }
}

#[test]
fn a_race_is_shown_side_by_side_and_replayed() {
    let law = law!(tickets_are_unique).plant("loads then stores");
    let report = law.fails("Linearizability failed.");
    report
        .calls(&["take()", "take()"])
        .says("at the same time as call 2")
        .says("Who ran when call 2, take() | call 3, take()");
    report.says(": self.next.store(ticket + 1, SeqCst);").says("call 2 -> 0, call 3 -> 1 call 3 -> 0, call 2 -> 1");
    law.replaying(report.token()).fails("Linearizability failed.").calls(&["take()", "take()"]);
    law!(tickets_are_unique).replaying(report.token()).passes();
}

/// Which of two pushes came first shows only in later calls.
#[derive(Debug, Default)]
pub struct Stack {
    items: RwLock<Vec<u8>>,
    names: Mutex<HashMap<u8, u8>>,
}

#[autotest(cases = 100, steps = 10)]
#[linearizable(name = "is_a_stack")]
impl Stack {
    pub fn push(&self, item: u8) {
        if planted("copies") {
            let mut items = self.items.read().unwrap().clone();
            items.push(item);
            *self.items.write().unwrap() = items;
        } else {
            self.items.write().unwrap().push(item);
        }
    }

    #[requires(|s| !s.items.read().unwrap().is_empty())]
    pub fn pop(&self) -> u8 {
        self.items.write().unwrap().pop().expect("`requires` holds in every order")
    }

    pub fn len(&self) -> usize {
        self.items.read().unwrap().len()
    }

    pub fn name(&self, key: u8) -> HashMap<u8, u8> {
        let mut names = self.names.lock().unwrap();
        names.insert(key, key);
        names.clone()
    }
}

#[test]
fn the_calls_after_a_group_count_too() {
    let report = law!(stack_is_a_stack).plant("copies").fails("Linearizability failed.");
    assert_eq!(report.text().matches(". push(").count(), 2, "{report}");
}

#[derive(Debug, Default)]
pub struct Spinner {
    is_held: AtomicBool,
    count: AtomicU32,
}

#[autotest(concurrent = 4, cases = 15, steps = 6, view = |s| s.count.load(SeqCst))]
#[linearizable(name = "counts")]
impl Spinner {
    pub fn count(&self) {
        while self.is_held.swap(true, SeqCst) && !planted("does not wait") {}
        let count = self.count.load(SeqCst);
        std::thread::sleep(Duration::from_micros(200));
        self.count.store(count + 1, SeqCst);
        self.is_held.store(false, SeqCst);
    }
}

#[test]
fn the_state_is_compared_where_it_can_be() {
    law!(spinner_counts)
        .plant("does not wait")
        .fails("Linearizability failed.")
        .calls(&["count()", "count()"])
        .says("leaving 2");
}

pub struct Receipt;

#[derive(Default)]
pub struct Meter {
    hits: AtomicU32,
}

impl std::fmt::Debug for Meter {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Meter")
    }
}

#[autotest(cases = 30, steps = 6)]
#[linearizable(name = "loses_no_hit")]
impl Meter {
    pub fn hit(&self) -> Receipt {
        self.hits.fetch_add(1, SeqCst);
        Receipt
    }

    pub fn check(&self) -> Result<(), u32> {
        let hits = self.hits.load(SeqCst);
        if hits < 2 || planted("has no limit") { Ok(()) } else { Err(hits) }
    }
}

#[test]
fn what_cannot_be_compared_is_owned_up_to() {
    law!(meter_loses_no_hit).passes().says("the result of `hit` is not compared").lacks("the result of `check`");
    law!(meter_loses_no_hit).plant("has no limit").is_vacuous().says("no result could tell two orders");
}

#[derive(Debug, Default)]
pub struct Turnstile {
    is_held: AtomicBool,
    count: AtomicU32,
}

#[autotest(cases = 30, steps = 8)]
#[linearizable(name = "counts_each")]
impl Turnstile {
    pub fn pass(&self) -> u32 {
        if planted("tests then sets") {
            while self.is_held.load(SeqCst) {
                std::hint::spin_loop();
            }
            self.is_held.store(true, SeqCst);
        } else {
            while self.is_held.swap(true, SeqCst) {
                std::hint::spin_loop();
            }
        }
        let count = self.count.load(SeqCst);
        self.count.store(count + 1, SeqCst);
        self.is_held.store(false, SeqCst);
        count
    }
}

#[test]
fn a_call_that_spins_does_not_spoil_the_aim_of_switches() {
    for law in law!(turnstile_counts_each).plant("tests then sets").set("AUTOTEST_CASES", "2000").under_seeds(6) {
        law.fails("Linearizability failed.").calls(&["pass()", "pass()"]);
    }
}
