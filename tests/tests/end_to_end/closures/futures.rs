//! A closure's future is ready at once, or after a point.

use super::caught;
use crate::harness::planted;
use autotest::prelude::*;
use std::cell::Cell;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

#[property(cases = 100)]
async fn is_awaited(load: impl AsyncFn() -> u8) -> bool {
    let polled = pin!(load()).poll(&mut Context::from_waker(Waker::noop()));
    polled == Poll::Ready(load().await) || (polled.is_pending() && !planted("polls once"))
}

#[test]
fn a_future_may_be_pending() {
    caught(law!(is_awaited), "polls once", "Property failed.").says("is_awaited(|| async { yield_now().await; 0 })");
}

#[derive(Debug, Default)]
struct Limiter {
    running: Cell<u8>,
}

struct Permit<'a>(&'a Cell<u8>);

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

#[autotest(cases = 100, steps = 4, cancel)]
#[invariant(|limiter| limiter.running.get() == 0, name = "is_idle")]
impl Limiter {
    async fn run<F: FnOnce() -> Fut, Fut: Future<Output = T>, T>(&self, work: F) -> T {
        self.running.set(self.running.get() + 1);
        let permit = (!planted("leaks")).then(|| Permit(&self.running));
        let output = work().await;
        drop(permit.unwrap_or_else(|| Permit(&self.running)));
        output
    }
}

#[test]
fn a_call_is_cancelled_while_it_waits_for_one() {
    caught(law!(limiter_is_idle), "leaks", "Invariant failed.").says("run(|| async {");
}
