use crate::harness::planted;
use autotest::prelude::*;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Debug, Clone, PartialEq)]
enum Event {
    Queued(u8),
    Sent(u8),
}

#[derive(Debug, Default)]
struct Durable {
    queue: Mutex<VecDeque<u8>>,
    log: Mutex<Vec<Event>>,
}

#[may_fail((), cleanly)]
async fn send(durable: &Durable, letter: u8) -> Result<(), ()> {
    durable.log.lock().unwrap().push(Event::Sent(letter));
    Ok(())
}

async fn relay(durable: Arc<Durable>) {
    loop {
        let next = durable.queue.lock().unwrap().front().copied();
        match next {
            Some(letter) if send(&durable, letter).await.is_ok() || planted("drops on failure") => {
                durable.queue.lock().unwrap().pop_front();
                if planted("drops equal letters") {
                    durable.queue.lock().unwrap().retain(|&it| it != letter);
                }
            }
            _ => tokio::time::sleep(Duration::from_secs(600)).await,
        }
    }
}

fn enqueue(durable: &Durable, letter: u8) {
    durable.queue.lock().unwrap().push_back(letter);
    durable.log.lock().unwrap().push(Event::Queued(letter));
}

#[derive(Debug)]
struct Post(Arc<Durable>);

#[autotest(runtime = tokio, events = async |p| p.0.log.lock().unwrap().clone(), cases = 60, steps = 6)]
#[eventually(Event::Queued(letter) => Event::Sent(letter), one_each, name = "sends_all")]
#[invariant(|p| Arc::strong_count(&p.0) <= 2, name = "has_one_relay")]
impl Post {
    fn new() -> Self {
        let durable = Arc::<Durable>::default();
        tokio::spawn(relay(durable.clone()));
        Self(durable)
    }

    #[autotest(restart)]
    fn reopen(&mut self) {
        if !planted("starts no relay") {
            tokio::spawn(relay(self.0.clone()));
        }
    }

    fn post(&mut self, letter: u8) {
        enqueue(&self.0, letter);
    }
}

#[test]
fn faults_reach_a_task_while_time_passes() {
    let law = law!(post_sends_all).plant("drops on failure");
    let report = law.fails("Liveness failed.");
    report.calls(&["post(0)", "wait 10m"]).says("`send` failed before it ran");
    law.replaying(report.token()).fails("Liveness failed.");
}

#[test]
fn a_restart_ends_the_tasks() {
    law!(post_sends_all).plant("starts no relay").fails("Liveness failed.").says("reopen");
}

#[test]
fn with_one_each_an_answer_is_for_one_trigger() {
    law!(post_sends_all).plant("drops equal letters").fails("Liveness failed.").calls(&["post(0)", "post(0)"]);
}
