use crate::harness::planted;
use autotest::prelude::*;
use std::time::Duration;
use tokio::sync::Mutex;

#[derive(Debug)]
struct Dock {
    quay: Mutex<u32>,
    hold: Mutex<u32>,
}

#[autotest(cases = 100, steps = 6, view = async |d| (*d.quay.lock().await, *d.hold.lock().await))]
impl Dock {
    fn new() -> Self {
        Self { quay: Mutex::new(20), hold: Mutex::new(0) }
    }

    #[autotest(skip)]
    async fn crates(&self) -> u32 {
        *self.quay.lock().await + *self.hold.lock().await
    }

    #[autotest(cancel)]
    #[requires(async |d| *d.quay.lock().await >= count)]
    #[conserves(Self::crates, when = async |d| d.crates().await > 0)]
    #[ensures(async |old, new| *new.hold.lock().await == *old.hold.lock().await + count)]
    #[atomic]
    async fn load(&self, #[with(async |d| 1..=*d.quay.lock().await)] count: u32) {
        if planted("never awaits") {
            *self.quay.try_lock().unwrap() -= count;
            *self.hold.try_lock().unwrap() += count;
            return;
        }
        let mut quay = self.quay.lock().await;
        if planted("takes first") {
            *quay -= count;
        }
        *self.hold.lock().await += count;
        if !planted("takes first") {
            *quay -= count;
        }
        // The whole call has been done by now, which `atomic` allows.
        std::future::ready(()).await;
    }
}

#[test]
fn a_call_is_dropped_at_an_await_that_is_always_ready() {
    let law = law!(dock_load_conserves).plant("takes first");
    let report = law.fails("Conservation failed.");
    report.calls(&["load(1)"]).says("cancelled in `load` (tests/tests/end_to_end/faults/cancellation.rs:");
    law.replaying(report.token()).fails("Conservation failed.").says("cancelled in `load`");
}

#[test]
fn atomic_wants_all_or_nothing() {
    let report = law!(dock_load_atomic).plant("takes first").fails("Conservation failed.");
    report.says("Produced (19, 0) Nothing gives (20, 0) All gives (19, 1)");
}

#[test]
fn a_cancellation_that_never_comes_is_a_vacancy() {
    law!(dock_load_conserves).plant("never awaits").is_vacuous().says("`cancel` was asked for");
}

#[derive(Debug, Default)]
struct Pool {
    lent: u32,
}

struct Loan<'a>(&'a mut u32);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        assert!(!std::thread::panicking(), "a cancellation is no panic");
        *self.0 -= 1;
    }
}

#[autotest(cancel, runtime = tokio, cases = 50, steps = 6)]
#[invariant(|p| p.lent == 0, name = "gets_all_back")]
impl Pool {
    async fn query(&mut self) {
        self.lent += 1;
        let loan = Loan(&mut self.lent);
        if planted("leaks") {
            std::mem::forget(loan);
            tokio::time::sleep(Duration::from_secs(1)).await;
            self.lent -= 1;
        } else {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }
}

#[test]
fn a_block_can_ask_for_cancellation() {
    law!(pool_gets_all_back).plant("leaks").fails("Invariant failed.").calls(&["query()"]).says("cancelled");
}

#[derive(Debug, Default)]
struct Seats {
    free: Mutex<i32>,
    sold: Mutex<i32>,
}

#[autotest(cases = 50, steps = 4)]
impl Seats {
    #[autotest(cancel)]
    #[conserves(async |s| *s.free.lock().await + *s.sold.lock().await)]
    pub async fn sell(&self) {
        self.move_one().await;
    }

    async fn move_one(&self) {
        let mut free = self.free.lock().await;
        *free -= i32::from(planted("takes first"));
        *self.sold.lock().await += 1;
        *free -= i32::from(!planted("takes first"));
    }
}

#[test]
fn a_methods_cancel_reaches_the_helpers_in_its_block() {
    law!(seats_sell_conserves).plant("takes first").fails("Conservation failed.").says("cancelled in `move_one`");
}
