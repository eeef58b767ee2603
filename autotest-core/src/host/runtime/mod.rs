//! Drives futures: on a bare executor, or on tokio's paused clock.

#[cfg(not(feature = "tokio"))]
mod absent;
mod ambient;
mod bare;
#[cfg(feature = "tokio")]
mod lookout;
#[cfg(feature = "tokio")]
mod paused;
#[cfg(all(test, feature = "tokio"))]
mod tests;

#[cfg(not(feature = "tokio"))]
pub(crate) use absent::{Runtime, is_in_task};
#[cfg(feature = "tokio")]
pub(crate) use paused::{Runtime, is_in_task};

pub(crate) use ambient::{carried, has_tasks};

use super::{Interruption, interrupt};
use std::cell::RefCell;
use std::pin::{Pin, pin};
use std::rc::Rc;

/// A future with its output taken care of, so that executors need not be generic.
type PinnedFuture<'a> = Pin<&'a mut dyn Future<Output = ()>>;

thread_local!(static CURRENT: RefCell<Option<Rc<Runtime>>> = const { RefCell::new(None) });

/// Puts back the runtime that was current before.
struct EnteredRuntime(Option<Rc<Runtime>>);

impl Drop for EnteredRuntime {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

/// Makes the runtime, if there is one, current until the result is dropped.
pub(crate) fn enter(runtime: &Option<Rc<Runtime>>) -> Option<impl Sized> {
    let Some(runtime) = runtime else { return None };
    Some((runtime.enter(), EnteredRuntime(CURRENT.replace(Some(Rc::clone(runtime))))))
}

/// Runs `future` to its end on the current runtime, or interrupts the case if it has none.
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    let mut output = None;
    drive(pin!(async { output = Some(future.await) }), &|| true);
    // The future is dropped before unwinding begins, so that it poisons no lock.
    output.unwrap_or_else(|| interrupt(Interruption::Stuck))
}

/// Runs `task` until it ends or is stuck. With no runtime, it is stuck once nothing `may_wake` it.
pub(crate) fn drive(task: PinnedFuture<'_>, may_wake: &dyn Fn() -> bool) {
    match CURRENT.with_borrow(Clone::clone) {
        Some(runtime) => runtime.block_on(task),
        None => bare::block_on(task, may_wake),
    }
}
