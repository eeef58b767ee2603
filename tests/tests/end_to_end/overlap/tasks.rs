use crate::harness::planted;
use autotest::prelude::*;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use tokio::sync::{broadcast, mpsc};

/// It is not `Sync`, which async calls do not need.
#[derive(Debug, Default)]
pub struct Seats {
    taken: RefCell<Vec<u8>>,
    is_locked: Cell<bool>,
}

async fn latency() {}

#[autotest(cases = 100, steps = 6)]
#[linearizable(name = "are_sold_once")]
impl Seats {
    pub async fn book(&self, #[with(0..3)] seat: u8) -> bool {
        if planted("never awaits") {
            return false;
        }
        while self.is_locked.replace(true) && !planted("takes no lock") {
            latency().await;
        }
        let is_free = !self.taken.borrow().contains(&seat);
        latency().await;
        self.taken.borrow_mut().push(seat);
        self.is_locked.set(false);
        is_free
    }
}

#[test]
fn async_calls_switch_where_they_await() {
    let law = law!(seats_are_sold_once).plant("takes no lock");
    let report = law.fails("Linearizability failed.");
    report.calls(&["book(0)", "book(0)"]).says(": latency().await;");
    law.replaying(report.token()).fails("Linearizability failed.");
}

#[test]
fn calls_that_never_overlap_are_a_vacancy() {
    law!(seats_are_sold_once).plant("never awaits").is_vacuous().says("no two calls ever overlapped");
}

#[derive(Debug)]
pub struct Meter {
    jobs: mpsc::Sender<u32>,
    news: broadcast::Sender<u32>,
    sent: u32,
    counted: Arc<AtomicU32>,
}

#[autotest(concurrent, runtime = tokio, cases = 60, steps = 6, view = |m| (m.sent, m.counted.load(SeqCst)))]
#[invariant(|m| m.sent == m.counted.load(SeqCst), name = "counts_all")]
#[conserves(|m| i64::from(m.sent) - i64::from(m.counted.load(SeqCst)), name = "owes_nothing")]
impl Meter {
    pub fn new() -> Self {
        let ((jobs, mut queue), (news, early)) =
            (mpsc::channel(if planted("has one slot") { 1 } else { 64 }), broadcast::channel(64));
        let counted = Arc::<AtomicU32>::default();
        let (for_jobs, for_news, late) = (counted.clone(), counted.clone(), news.clone());
        tokio::spawn(async move {
            while let Some(count) = queue.recv().await {
                for_jobs.fetch_add(count, SeqCst);
            }
        });
        tokio::spawn(async move {
            let mut news = if planted("subscribes late") { late.subscribe() } else { early };
            while let Ok(count) = news.recv().await {
                for_news.fetch_add(count, SeqCst);
            }
        });
        Self { jobs, news, sent: 0, counted }
    }

    pub fn queue(&mut self) {
        self.sent += 1;
        let _ = self.jobs.try_send(1);
    }

    pub fn announce(&mut self) {
        self.sent += 1;
        let _ = self.news.send(1);
    }

    pub async fn is_open(&self) -> bool {
        !self.jobs.is_closed()
    }
}

#[test]
fn a_call_may_come_before_a_ready_task() {
    for (law, headline) in
        [(law!(meter_counts_all), "Invariant failed."), (law!(meter_owes_nothing), "Conservation failed.")]
    {
        law.plant("has one slot").fails(headline).calls(&["queue()", "queue()"]).says("before the tasks had run");
    }
}

#[test]
fn the_first_call_may_come_before_the_tasks_of_the_start() {
    law!(meter_counts_all).plant("subscribes late").fails("Invariant failed.").calls(&["announce()"]);
}
