//! The runtime swallows whatever unwinds in a task. The case still learns of it.

use crate::harness::planted;
use autotest::prelude::*;
use std::panic;
use tokio::task::spawn_blocking;

#[derive(Debug, Default)]
struct Scaler(u32);

fn scale(width: u8, bug: &str) {
    assert!(!(planted(bug) && width == 3), "no such width");
}

#[autotest(runtime = tokio, cases = 20, steps = 4)]
#[never_panics(name = "is_safe")]
impl Scaler {
    async fn make(&mut self, #[with(0..=4)] width: u8) {
        let _ = spawn_blocking(move || scale(width, "in an awaited job")).await;
        spawn_blocking(move || scale(width, "in a detached job"));
        if planted("behind a kept hook") && self.0 == 0 {
            static KEPT: std::sync::Once = std::sync::Once::new();
            KEPT.call_once(|| std::mem::forget(panic::take_hook()));
        }
        tokio::spawn(async move {
            if planted("behind a new hook") {
                panic::set_hook(Box::new(|_| {}));
            }
            scale(width, "behind a new hook");
            scale(width, "behind a kept hook");
            // What unwinds without a panic is the code's own affair.
            panic::resume_unwind(Box::new(()));
        });
        self.0 += 1;
    }
}

#[test]
fn a_panic_is_seen_wherever_it_is() {
    for bug in ["in an awaited job", "in a detached job", "behind a new hook", "behind a kept hook"] {
        law!(scaler_is_safe).plant(bug).fails("A call panicked.").calls(&["make(3)"]).says("no such width");
    }
}

#[property(runtime = tokio, cases = 100)]
async fn a_task_may_discard(#[with(0..=9)] number: u8, is_blocking: bool) -> bool {
    let check = move || assume(!planted("discards all") && (number != 3 || planted("lets 3 through")));
    if is_blocking { spawn_blocking(check) } else { tokio::spawn(async move { check() }) }.await.unwrap();
    number != 3
}

#[test]
fn assume_in_a_task_discards_the_case() {
    law!(a_task_may_discard).plant("lets 3 through").fails("Property failed.").says("(3, false)");
    law!(a_task_may_discard).plant("discards all").is_vacuous().says("`assume`");
}
