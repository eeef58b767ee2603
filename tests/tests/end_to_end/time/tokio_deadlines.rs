//! Deadlines on tokio's paused clock are exact, wherever the events come from.

use crate::harness::planted;
use Event::{Answered, Rang};
use autotest::prelude::*;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::time::sleep;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Event {
    Rang(u32),
    Answered(u32),
}

type Log = Arc<Mutex<Vec<Event>>>;

/// Rings after `delay` milliseconds, and answers exactly five seconds later, unless `bug` is planted.
async fn ring(log: Log, call: u32, delay: u64, bug: &str) {
    if delay > 0 {
        sleep(Duration::from_millis(delay)).await;
    }
    log.lock().unwrap().push(Rang(call));
    sleep(Duration::from_millis(5000 + u64::from(planted(bug)))).await;
    log.lock().unwrap().push(Answered(call));
}

#[derive(Debug, Default)]
struct Switchboard {
    calls: u32,
    log: Log,
}

#[autotest(runtime = tokio, events = |s| s.log.lock().unwrap().clone(), cases = 60, steps = 6)]
#[within("5s", Rang(call) => Answered(call))]
impl Switchboard {
    fn dial(&mut self) {
        self.calls += 1;
        tokio::spawn(ring(self.log.clone(), self.calls, 0, "late in a task"));
    }

    fn schedule(&mut self) {
        self.calls += 1;
        tokio::spawn(ring(self.log.clone(), self.calls, 1237, "late after a timer"));
    }

    async fn hold(&mut self) {
        self.calls += 1;
        ring(self.log.clone(), self.calls, 311, "late within a call").await;
        sleep(Duration::from_secs(9)).await;
    }
}

#[test]
fn a_millisecond_late_is_late() {
    law!(switchboard_within).plant("late in a task").fails("Temporal failed.").calls(&["dial()"]);
}

#[test]
fn it_is_late_too_when_the_trigger_came_in_the_middle_of_a_wait() {
    law!(switchboard_within).plant("late after a timer").fails("Temporal failed.").calls(&["schedule()"]);
}

#[test]
fn events_inside_a_slow_call_have_their_own_times() {
    law!(switchboard_within).plant("late within a call").fails("Temporal failed.").calls(&["hold()"]);
}

#[derive(Debug)]
struct Voicemail {
    calls: u32,
    waiting: Arc<Mutex<Vec<u32>>>,
    log: Log,
}

#[autotest(runtime = tokio, events = |v| v.log.lock().unwrap().clone(), cases = 10, steps = 4)]
#[within("60s", Rang(call) => Answered(call))]
impl Voicemail {
    /// Starts a task that never ends.
    fn new() -> Self {
        let voicemail = Self { calls: 0, waiting: Arc::default(), log: Log::default() };
        let (waiting, log) = (voicemail.waiting.clone(), voicemail.log.clone());
        tokio::spawn(async move {
            loop {
                sleep(Duration::from_secs(if planted("slow ticks") { 61 } else { 60 })).await;
                log.lock().unwrap().extend(waiting.lock().unwrap().drain(..).map(Answered));
            }
        });
        voicemail
    }

    fn leave(&mut self) {
        self.calls += 1;
        self.log.lock().unwrap().push(Rang(self.calls));
        self.waiting.lock().unwrap().push(self.calls);
    }
}

#[test]
fn a_ticking_task_runs_and_does_not_keep_the_case_from_ending() {
    law!(voicemail_within).plant("slow ticks").fails("Temporal failed.").calls(&["leave()"]);
}
