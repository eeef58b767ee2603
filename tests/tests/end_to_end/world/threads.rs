//! Threads that the code starts.

use crate::harness::planted;
use autotest::prelude::*;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

#[derive(Debug)]
pub struct Full;

#[may_fail(Full, cleanly)]
fn write(disk: &Mutex<u32>, lines: u32) -> Result<(), Full> {
    *disk.lock().unwrap() += lines;
    Ok(())
}

/// Writes its lines once none has come for a second.
#[derive(Debug)]
pub struct Log {
    lines: mpsc::Sender<u8>,
    sent: u32,
    pending: Arc<Mutex<u32>>,
    disk: Arc<Mutex<u32>>,
}

#[autotest(cases = 30, steps = 6)]
#[invariant(|log| *log.pending.lock().unwrap() + *log.disk.lock().unwrap() == log.sent, name = "loses_nothing")]
impl Log {
    pub fn new() -> Self {
        let (lines, inbox) = mpsc::channel();
        let log = Self { lines, sent: 0, pending: Arc::default(), disk: Arc::default() };
        let (pending, disk) = (log.pending.clone(), log.disk.clone());
        thread::spawn(move || {
            while let Ok(line) = inbox.recv() {
                let mut next = Ok(line);
                while let Ok(line) = next {
                    assert!(!(planted("chokes") && line == 7), "cannot write a 7");
                    *pending.lock().unwrap() += 1;
                    next = inbox.recv_timeout(Duration::from_secs(1));
                }
                let mut pending = pending.lock().unwrap();
                if next == Err(RecvTimeoutError::Timeout) && (write(&disk, *pending).is_ok() || planted("gives up")) {
                    *pending = 0;
                }
            }
        });
        log
    }

    pub fn add(&mut self, #[with(0..10)] line: u8) {
        self.sent += u32::from(self.lines.send(line).is_ok());
    }
}

#[test]
fn a_thread_meets_time_and_faults() {
    let report = law!(log_loses_nothing).plant("gives up").fails("Invariant failed.");
    report.calls(&["add(0)", "wait 1s"]).says("`write` failed");
}

#[test]
fn a_panic_that_nobody_joins_fails_the_case() {
    let report = law!(log_loses_nothing).plant("chokes").fails("A call panicked.");
    report.calls(&["add(7)"]).says("cannot write a 7");
}

#[property(cases = 10)]
fn a_panic_that_is_joined_is_the_codes_own_affair(number: u8) -> bool {
    thread::spawn(move || assert!(number.is_multiple_of(2))).join().is_ok() == number.is_multiple_of(2)
}

#[property(cases = 20)]
fn a_thread_may_discard_its_case(#[with(0..4)] number: u8) {
    thread::spawn(move || {
        autotest::assume(number > 0);
        assert!(number > 0);
    });
}

#[derive(Debug)]
pub struct Relay(mpsc::Sender<()>);

#[autotest(cases = 10, steps = 3)]
#[never_panics(name = "may_end_in_a_panic")]
impl Relay {
    pub fn new() -> Self {
        let (sender, inbox) = mpsc::channel();
        thread::spawn(move || {
            loop {
                inbox.recv().expect("the relay is gone");
            }
        });
        Self(sender)
    }

    pub fn send(&mut self) {
        self.0.send(()).unwrap();
    }
}

#[property(cases = 10)]
fn a_reply_is_awaited(#[with(0..4)] number: u8) {
    let (reply, inbox) = mpsc::channel();
    let sender = reply.clone();
    thread::spawn(move || (!planted("forgets") || number != 2).then(|| sender.send(())));
    inbox.recv().unwrap();
}

#[test]
fn a_lone_call_that_nothing_can_wake_is_a_deadlock() {
    law!(a_reply_is_awaited).plant("forgets").fails("Calls deadlocked.").says("(2)");
}

#[property(cases = 1)]
fn a_long_sleep_ends_beside_a_ticking_thread(_any: bool) {
    let (_stop, stopped) = mpsc::channel::<()>();
    thread::spawn(move || while stopped.recv_timeout(Duration::from_millis(1)) == Err(RecvTimeoutError::Timeout) {});
    thread::spawn(|| thread::sleep(Duration::from_secs(600))).join().unwrap();
}

#[property(cases = 20)]
fn a_call_may_spin_for_its_thread(_any: bool) {
    let (reply, inbox) = mpsc::channel();
    thread::spawn(move || reply.send(()));
    while inbox.try_recv().is_err() {}
}
