//! Calls that block until another lets them go on.

use crate::harness::planted;
use autotest::prelude::*;
use std::sync::{Condvar, Mutex};

#[derive(Debug, Default)]
pub struct Queue {
    items: Mutex<u32>,
    filled: Condvar,
}

#[autotest(cases = 60, steps = 6)]
#[linearizable(name = "flows")]
impl Queue {
    pub fn put(&self) -> u32 {
        let mut items = self.items.lock().unwrap();
        *items += 1;
        if !planted("wakes nobody") {
            self.filled.notify_one();
        }
        *items
    }

    #[requires(|queue| *queue.items.lock().unwrap() > 0, waits)]
    pub fn take(&self) {
        let mut items = self.items.lock().unwrap();
        if planted("looks once") && *items == 0 {
            items = self.filled.wait(items).unwrap();
        } else {
            items = self.filled.wait_while(items, |items| *items == 0).unwrap();
        }
        *items = items.checked_sub(1).expect("there is an item");
    }
}

#[test]
fn a_call_that_is_never_woken_is_a_deadlock() {
    let law = law!(queue_flows).plant("wakes nobody");
    let report = law.fails("Calls deadlocked.");
    report.calls(&["put()", "take()"]);
    law.clone().replaying(report.token()).fails("Calls deadlocked.");
    law.set("AUTOTEST_SIMULATE", "off").replaying(report.token()).passes().says("it needs a world");
}

#[test]
fn a_wait_may_end_for_no_reason() {
    let report = law!(queue_flows).plant("looks once").fails("A call panicked.");
    report.calls(&["put()", "take()"]).says("woken for no reason");
}
