use crate::harness::planted;
use autotest::prelude::*;
use std::sync::{Condvar, Mutex};

#[derive(Debug, Default)]
pub struct Forks([Mutex<u32>; 2]);

#[autotest(concurrent, cases = 60, steps = 6)]
#[never_panics(name = "are_shared")]
impl Forks {
    pub fn eat(&self, #[with(0..2)] seat: usize) {
        let first = if planted("left first") { seat } else { 0 };
        let mut one = self.0[first].lock().unwrap();
        *one += *self.0[1 - first].lock().unwrap() % 2;
    }
}

#[test]
fn a_deadlock_is_shrunk_and_says_where_each_call_waits() {
    let report = law!(forks_are_shared).plant("left first").fails("Calls deadlocked.");
    report
        .calls(&["eat(0)", "eat(1)"])
        .says("Waiting call 2 at tests/tests/end_to_end/overlap/deadlocks.rs:")
        .says("call 3 at");
}

#[derive(Debug, Default)]
pub struct Queue {
    items: Mutex<u32>,
    filled: Condvar,
}

#[autotest(concurrent, cases = 60, steps = 8)]
#[never_panics(name = "flows")]
impl Queue {
    pub fn put(&self) {
        *self.items.lock().unwrap() += 1;
        self.filled.notify_one();
    }

    #[requires(|q| *q.items.lock().unwrap() > 0 || planted("takes from nothing"))]
    pub fn take(&self) {
        *self.filled.wait_while(self.items.lock().unwrap(), |items| *items == 0).unwrap() -= 1;
    }
}

#[test]
fn a_call_that_blocks_alone_is_named_as_that() {
    let report = law!(queue_flows).plant("takes from nothing").fails("Calls deadlocked.");
    report.calls(&["take()"]).says("even when it is alone").says("#[requires(…)]");
}

#[derive(Debug, Default)]
pub struct Rooms([tokio::sync::Mutex<u32>; 2]);

#[autotest(concurrent, cases = 60, steps = 6)]
#[never_panics(name = "swap")]
impl Rooms {
    pub async fn enter(&self, #[with(0..2)] room: usize) {
        let first = if planted("own first") { room } else { 0 };
        let mut one = self.0[first].lock().await;
        *one += *self.0[1 - first].lock().await % 2;
    }
}

#[test]
fn async_calls_deadlock_too() {
    law!(rooms_swap).plant("own first").fails("Calls deadlocked.").calls(&["enter(0)", "enter(1)"]).says("call 3 at");
}
