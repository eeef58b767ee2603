//! Cutting a call short: dropping its future, or unwinding out of it as if the process had died.

use super::{Act, Effects, current, enter, warm_up};
use crate::host::panics;
use crate::host::runtime::{self, block_on};
use std::cell::Cell;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::pin;
use std::task::Poll;

thread_local! {
    static HALTS: Cell<u64> = const { Cell::new(0) };
    static WAS_SWALLOWED: Cell<bool> = const { Cell::new(false) };
}

/// What a halted call unwinds with. Code that catches a crash and drops this crashes again.
struct Halt {
    /// Its place among the halts of the thread. A later one drops it while unwinding.
    number: u64,
    /// The runtime catches the crash of a task, and must be left to.
    is_in_task: bool,
}

impl Drop for Halt {
    fn drop(&mut self) {
        let is_swallowed = !self.is_in_task && HALTS.get() == self.number && !panics::is_unwinding();
        if is_swallowed && current(false).is_some_and(|effects| effects.has_crashed()) {
            WAS_SWALLOWED.set(true);
            halted();
        }
    }
}

/// Whether code has caught a crash and come to no point before dropping it, since this was last asked.
pub(crate) fn take_swallowed_crash() -> bool {
    WAS_SWALLOWED.take()
}

/// Unwinds to [`Effects::around`]. No panic hook runs.
pub(crate) fn halted() -> ! {
    HALTS.set(HALTS.get() + 1);
    resume_unwind(Box::new(Halt { number: HALTS.get(), is_in_task: runtime::is_in_task() }))
}

/// Runs the future of a call to its end, unless the call is cancelled or a task crashes.
pub(crate) fn awaited<F: IntoFuture>(future: F) -> F::Output {
    let Some(effects) = current(false).filter(Effects::may_halt) else { return block_on(future) };
    // A cancelled future is dropped before unwinding begins, as a caller that gives up would drop it.
    block_on(effects.until_halted(future.into_future())).unwrap_or_else(|| halted())
}

impl Effects {
    fn may_halt(&self) -> bool {
        self.expects(Act::Cancel) || self.expects(Act::Crash)
    }

    /// Whether the crash in its script has come.
    pub(crate) fn has_crashed(&self) -> bool {
        self.expects(Act::Crash) && self.halt() == Some(Act::Crash)
    }

    /// `None` if the call is cancelled. The crash of a task unwinds through the future, as the call's own would.
    pub(crate) async fn until_halted<F: Future>(&self, future: F) -> Option<F::Output> {
        let mut future = pin!(future);
        poll_fn(|context| match self.halt().is_none().then(|| future.as_mut().poll(context)) {
            Some(Poll::Ready(output)) => Poll::Ready(Some(output).filter(|_| self.halt() != Some(Act::Cancel))),
            _ if self.has_crashed() => halted(),
            _ if self.ends_pending() => Poll::Ready(None),
            _ => Poll::Pending,
        })
        .await
    }

    /// Runs a call that is to meet these effects. `None` if it did not return, as it was halted or its crash put off.
    pub(crate) fn around<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        let outer = enter(Some(self.clone()));
        if !self.may_halt() {
            return Some(call());
        }
        if self.expects(Act::Crash) {
            warm_up::begin_call();
        }
        let outcome = catch_unwind(AssertUnwindSafe(call));
        // From here on, dropping a `Halt` does nothing.
        drop(outer);
        match outcome {
            Ok(value) => Some(value),
            // What a dead process would have panicked at does not matter.
            Err(payload) if payload.is::<Halt>() || self.has_crashed() || self.is_crash_put_off() => None,
            Err(payload) => resume_unwind(payload),
        }
    }
}
