//! Races, cancellations and crashes inside macros.

use crate::harness::planted;
use autotest::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use tokio::sync::Mutex;

#[derive(Debug, Default)]
struct Ids(AtomicU32);

#[autotest(cases = 50, steps = 4)]
#[linearizable(name = "are_adjacent")]
impl Ids {
    pub fn pair(&self) -> Vec<u32> {
        if planted("takes one at a time") {
            return vec![self.0.fetch_add(1, SeqCst), self.0.fetch_add(1, SeqCst)];
        }
        let first = self.0.fetch_add(2, SeqCst);
        vec![first, first + 1]
    }
}

#[test]
fn calls_give_way_inside_a_macro() {
    let law = law!(ids_are_adjacent).plant("takes one at a time");
    let report = law.fails("Linearizability failed.");
    law.replaying(report.token()).fails("Linearizability failed.");
}

#[derive(Debug, Default)]
struct Seats {
    free: Mutex<i32>,
    sold: Mutex<i32>,
}

#[autotest(cancel, cases = 50, steps = 4)]
impl Seats {
    #[conserves(async |s| *s.free.lock().await + *s.sold.lock().await)]
    pub async fn sell(&self) {
        let early = i32::from(planted("takes before the select"));
        let in_arm = i32::from(planted("takes in the arm"));
        *self.free.lock().await -= early;
        tokio::select! {
            biased;
            mut free = self.free.lock() => {
                *free -= in_arm;
                *(if early == 0 { self.sold.lock().await } else { self.sold.try_lock().unwrap() }) += 1;
                *free -= 1 - early - in_arm;
            }
            () = std::future::ready(()) => panic!("the first branch is always ready"),
        }
    }
}

#[test]
fn a_call_is_cancelled_at_a_select_and_in_its_arms() {
    for bug in ["takes before the select", "takes in the arm"] {
        let law = law!(seats_sell_conserves).plant(bug);
        let report = law.fails("Conservation failed.");
        law.replaying(report.token()).fails("Conservation failed.").says("cancelled in `sell`");
    }
}

/// Stands in for the crate, whose macros are known by their path.
mod anyhow {
    macro_rules! require {
        ($condition:expr, $message:literal) => {
            if !$condition {
                return Err($message);
            }
        };
    }
    pub(super) use require as ensure;
}

#[derive(Debug, Default)]
struct Stock {
    shelf: Mutex<i32>,
    sent: Mutex<i32>,
}

#[autotest(cancel, cases = 50, steps = 4)]
impl Stock {
    #[conserves(async |s| *s.shelf.lock().await + *s.sent.lock().await)]
    pub async fn send(&self) -> Result<(), &'static str> {
        let early = i32::from(planted("takes before the check"));
        let mut shelf = self.shelf.lock().await;
        *shelf -= early;
        anyhow::ensure!(*self.sent.lock().await < i32::MAX, "the van is full");
        *self.sent.try_lock().unwrap() += 1;
        *shelf -= 1 - early;
        Ok(())
    }
}

#[test]
fn a_call_is_cancelled_in_a_macro_of_anyhow() {
    law!(stock_send_conserves).plant("takes before the check").fails("Conservation failed.");
}
