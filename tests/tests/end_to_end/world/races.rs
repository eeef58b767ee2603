//! What `concurrent` finds only in a world.

use crate::harness::planted;
use autotest::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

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
    report.calls(&["run()"]).says("went on at a point in `run`");
}

const SECOND: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
pub struct Buffer {
    added: u32,
    /// How many lines are pending, and how many are flushed.
    lines: Arc<Mutex<[u32; 2]>>,
}

#[autotest(concurrent, cases = 20, steps = 12, start = Buffer::new)]
#[invariant(|buffer| buffer.lines.lock().unwrap().iter().sum::<u32>() == buffer.added, name = "loses_nothing")]
impl Buffer {
    pub fn new() -> Self {
        let buffer = Self::default();
        let lines = Arc::downgrade(&buffer.lines);
        thread::spawn(move || {
            while let Some(lines) = (thread::sleep(SECOND), lines.upgrade()).1 {
                let [seen, _] = *lines.lock().unwrap();
                let mut lines = lines.lock().unwrap();
                *lines = [0, lines[1] + if planted("unlocks between") { seen } else { lines[0] }];
            }
        });
        buffer
    }

    pub fn add(&mut self) {
        self.added += 1;
        self.lines.lock().unwrap()[0] += 1;
    }
}

#[test]
fn a_thread_on_a_timer_races_with_a_call() {
    let report =
        law!(buffer_loses_nothing).set("AUTOTEST_CASES", "5000").plant("unlocks between").fails("Invariant failed.");
    report.calls(&["wait 1s", "add()"]);
}

#[derive(Debug, Default)]
pub struct Room {
    is_taken: Mutex<bool>,
    freed: Condvar,
    inside: AtomicU32,
}

#[autotest(concurrent, cases = 40, steps = 4)]
#[never_panics(name = "holds_one")]
impl Room {
    pub fn visit(&self) {
        let is_taken = self.is_taken.lock().unwrap();
        let (mut is_taken, wait) = self.freed.wait_timeout_while(is_taken, SECOND, |is_taken| *is_taken).unwrap();
        if wait.timed_out() && !planted("barges in") {
            return;
        }
        *is_taken = true;
        drop(is_taken);
        assert_eq!(self.inside.fetch_add(1, SeqCst), 0);
        self.inside.fetch_sub(1, SeqCst);
        *self.is_taken.lock().unwrap() = false;
        self.freed.notify_one();
    }
}

#[test]
fn a_timer_runs_out_while_another_call_is_held_up() {
    let report = law!(room_holds_one).plant("barges in").fails("A call panicked.");
    report.calls(&["visit()", "visit()"]).says("held up while time passed");
}

/// Its task wants the lock that a call may be held up with.
#[derive(Debug)]
pub struct Inbox(tokio::sync::mpsc::UnboundedSender<()>, Arc<Mutex<[u32; 2]>>);

#[autotest(runtime = tokio, concurrent, cases = 300, steps = 4)]
#[invariant(|inbox| matches!(*inbox.1.lock().unwrap(), [sent, read] if sent == read), name = "is_read")]
impl Inbox {
    pub fn new() -> Self {
        let ((sender, mut letters), counts) = (tokio::sync::mpsc::unbounded_channel(), Arc::new(Mutex::new([0; 2])));
        let inbox = Self(sender, counts.clone());
        tokio::spawn(async move {
            while letters.recv().await.is_some() {
                counts.lock().unwrap()[1] += 1;
            }
        });
        inbox
    }

    pub fn send(&self) {
        let mut counts = self.1.lock().unwrap();
        self.0.send(()).unwrap();
        counts[0] += 1;
    }
}
