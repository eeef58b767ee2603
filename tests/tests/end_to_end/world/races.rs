//! What `concurrent` finds only in a world.

use crate::harness::planted;
use autotest::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::thread;

#[interruptible]
fn count(counter: &AtomicU32) {
    if planted("loads and stores") {
        let seen = counter.load(SeqCst);
        counter.store(seen + 1, SeqCst);
    } else {
        counter.fetch_add(1, SeqCst);
    }
}

#[derive(Debug, Default)]
pub struct Batch {
    started: u32,
    done: Arc<AtomicU32>,
}

#[autotest(concurrent, cases = 60, steps = 3)]
#[invariant(|batch| batch.done.load(SeqCst) == batch.started, name = "counts_all")]
impl Batch {
    pub fn run(&mut self) {
        self.started += 2;
        thread::scope(|scope| (0..2).for_each(|_| _ = scope.spawn(|| count(&self.done))));
    }
}

#[test]
fn a_types_own_threads_race_and_their_schedule_repeats() {
    let law = law!(batch_counts_all).plant("loads and stores");
    let report = law.fails("Invariant failed.");
    report.calls(&["run()"]).lacks("do not fail every time");
    assert_eq!(law.replaying(report.token()).fails("Invariant failed.").token(), report.token());
}

#[derive(Debug, Default)]
pub struct Visits(AtomicU32);

#[autotest(runtime = tokio, view = |visits| visits.0.load(SeqCst), cases = 40, steps = 4)]
#[linearizable(name = "add_up")]
impl Visits {
    pub async fn note(&self) {
        count(&self.0);
    }
}

#[test]
fn async_calls_race_where_they_await_nothing() {
    law!(visits_add_up).plant("loads and stores").fails("Linearizability failed.").calls(&["note()", "note()"]);
}

#[derive(Debug, Default)]
pub struct Crawl {
    started: u32,
    done: Arc<tokio::sync::Mutex<u32>>,
}

#[autotest(runtime = tokio, concurrent, cases = 60, steps = 3)]
#[invariant(|crawl| *crawl.done.try_lock().unwrap() == crawl.started, name = "counts_all")]
impl Crawl {
    pub async fn run(&mut self) {
        self.started += 2;
        let tasks = [self.done.clone(), self.done.clone()].map(|done| {
            tokio::spawn(async move {
                let seen = *done.lock().await;
                let mut done = done.lock().await;
                *done = 1 + if planted("unlocks between") { seen } else { *done };
            })
        });
        futures::future::join_all(tasks).await;
    }
}

#[test]
fn a_types_own_tasks_race() {
    let report = law!(crawl_counts_all).plant("unlocks between").fails("Invariant failed.");
    report.calls(&["run()"]).says("went on in the middle of `run`");
}
