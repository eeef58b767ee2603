//! Drives futures: on a bare executor, or on tokio's paused clock.

mod bare;
#[cfg(feature = "tokio")]
mod paused;

#[cfg(feature = "tokio")]
pub(crate) use paused::{Runtime, is_in_task};

#[cfg(not(feature = "tokio"))]
mod absent;
#[cfg(not(feature = "tokio"))]
pub(crate) use absent::{Runtime, is_in_task};

use std::pin::{Pin, pin};

/// A future with its output taken care of, so that executors need not be generic.
type Task<'a> = Pin<&'a mut dyn Future<Output = ()>>;

/// Runs `future` to its end, or interrupts the case if it has none.
pub(crate) fn block_on<F: IntoFuture>(runtime: Option<&Runtime>, future: F) -> F::Output {
    let mut output = None;
    {
        let task = pin!(async { output = Some(future.await) });
        match runtime {
            Some(runtime) => runtime.block_on(task),
            None => bare::block_on(task),
        }
    }
    // The future is dropped before unwinding begins, so that it poisons no lock.
    output.unwrap_or_else(|| crate::trial::interrupt(crate::trial::Stop::Stuck))
}
