//! A method is async by the type that it returns, whatever that is called.

use crate::harness::{failure_of, planted};
use autotest::prelude::*;
use std::cell::Cell;
use std::pin::Pin;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;
use tokio::task::yield_now;
use tokio::time::{Sleep, sleep};

type Reply<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

#[derive(Debug, Default)]
struct Pacer {
    issued: AtomicU32,
    paced: AtomicU32,
}

#[autotest(runtime = tokio, concurrent, cases = 30, steps = 8)]
#[invariant(|p| p.issued.load(SeqCst) == p.paced.load(SeqCst), name = "counts_every_turn")]
impl Pacer {
    fn turn(&self) -> Sleep {
        if self.issued.fetch_add(1, SeqCst) != 2 || !planted("skips a turn") {
            self.paced.fetch_add(1, SeqCst);
        }
        sleep(Duration::from_secs(1))
    }
}

#[test]
fn a_struct_that_waits_on_a_timer_overlaps_as_a_task() {
    law!(pacer_counts_every_turn).plant("skips a turn").fails("Invariant failed.").lacks("never");
}

/// It is not `Sync`, which tasks need not be.
#[derive(Debug, Default)]
struct Tickets {
    last: Cell<u32>,
}

#[autotest(cases = 100, steps = 8)]
#[linearizable(name = "are_numbered_once")]
impl Tickets {
    fn issue(&self) -> Reply<'_, u32> {
        Box::pin(async move {
            let early = self.last.get();
            yield_now().await;
            self.last.set(if planted("reads early") { early } else { self.last.get() } + 1);
            self.last.get()
        })
    }
}

#[test]
fn a_future_behind_an_alias_overlaps_others() {
    law!(tickets_are_numbered_once)
        .plant("reads early")
        .fails("Linearizability failed.")
        .calls(&["issue()", "issue()"]);
}

#[derive(Debug, Default)]
struct Seats {
    free: Cell<i32>,
    sold: Cell<i32>,
}

impl Seats {
    async fn transfer(&self, count: i32) {
        self.free.set(self.free.get() - count);
        if planted("waits midway") {
            yield_now().await;
        }
        self.sold.set(self.sold.get() + count);
    }
}

#[autotest(cancel, cases = 100, steps = 8)]
#[conserves(|s| s.free.get() + s.sold.get(), only(sell), name = "are_kept")]
impl Seats {
    fn sell(&self) -> Reply<'_, ()> {
        Box::pin(async move { self.transfer(1).await })
    }
}

#[autotest]
impl Seats {
    #[autotest(cancel)]
    #[conserves(|s| s.free.get() + s.sold.get())]
    fn refund(&mut self) -> Reply<'_, ()> {
        Box::pin(async move { self.transfer(-1).await })
    }
}

#[test]
fn cancel_takes_a_future_behind_an_alias() {
    law!(seats_are_kept).plant("waits midway").fails("Conservation failed.").calls(&["sell()"]).says("cancelled");
    law!(seats_refund_conserves).plant("waits midway").fails("Conservation failed.").calls(&["refund()"]);
}

#[test]
#[allow(unnameable_test_items, reason = "this law never passes, so it is kept from the test harness")]
fn cancel_on_a_block_needs_a_future() {
    #[derive(Debug, Default)]
    struct Till;

    struct Receipt;

    #[autotest(cancel)]
    #[never_panics(name = "runs")]
    impl Till {
        fn ring(&mut self) -> Receipt {
            Receipt
        }
    }

    failure_of(till_runs).says("its block has no async operation");
}
