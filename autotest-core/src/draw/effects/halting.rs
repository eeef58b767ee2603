//! Cutting a call short: dropping its future, or unwinding out of it as if the process had died.

use super::{Act, Effects, current, enter};
use crate::host::panics;
use crate::host::runtime::block_on;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::pin;
use std::task::Poll;

struct Halt;

/// Unwinds to [`Effects::around`]. No panic hook runs.
pub(crate) fn halted() -> ! {
    resume_unwind(Box::new(Halt))
}

/// Runs the future of a call to its end, unless the call is cancelled or a task crashes.
pub(crate) fn awaited<F: IntoFuture>(future: F) -> F::Output {
    let Some(effects) = current(false).filter(Effects::may_halt) else { return block_on(future) };
    // The future is dropped before unwinding begins, as a caller that gives up would drop it.
    block_on(effects.until_halted(future.into_future())).unwrap_or_else(|| halted())
}

/// Runs `work` from a destructor while the thread unwinds. A guard that is taken there does not poison its lock.
fn while_unwinding(work: &mut dyn FnMut()) {
    struct OnDrop<'a>(&'a mut dyn FnMut());

    impl Drop for OnDrop<'_> {
        fn drop(&mut self) {
            self.0();
        }
    }

    let _ = catch_unwind(AssertUnwindSafe(|| {
        let _work = OnDrop(work);
        halted()
    }));
}

impl Effects {
    fn may_halt(&self) -> bool {
        self.expects(Act::Cancel) || self.expects(Act::Crash)
    }

    pub(crate) async fn until_halted<F: Future>(&self, future: F) -> Option<F::Output> {
        let mut future = pin!(future);
        poll_fn(|context| match self.halt().is_none().then(|| future.as_mut().poll(context)) {
            Some(Poll::Ready(output)) => Poll::Ready(Some(output).filter(|_| self.halt() != Some(Act::Cancel))),
            _ if self.ends_pending() => Poll::Ready(None),
            _ => Poll::Pending,
        })
        .await
    }

    /// Runs a call that is to meet these effects. `None` if it did not return, as it was halted.
    pub(crate) fn around<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        let _outer = enter(Some(self.clone()));
        if !self.may_halt() {
            return Some(call());
        }
        panics::forget_unwinding();
        let (mut call, mut outcome) = (Some(call), None);
        let mut work = || outcome = call.take().map(|call| catch_unwind(AssertUnwindSafe(call)));
        if self.expects(Act::Crash) {
            while_unwinding(&mut work)
        } else {
            work()
        }
        match outcome? {
            Ok(value) => Some(value),
            // What a dead process would have panicked at does not matter.
            Err(payload) if payload.is::<Halt>() || self.halt() == Some(Act::Crash) => None,
            Err(payload) => resume_unwind(payload),
        }
    }
}
