//! Runs a case on a thread that has run nothing yet. std and rand seed their generators once for each thread.

use super::threads;
use std::{io, panic, thread};

/// Takes the value of one of the engine's thread-locals, and gives what puts it into the same one on another thread.
pub(crate) type Mover = fn() -> Box<dyn FnOnce()>;

/// The mover of a thread-local that must follow a law from thread to thread, as it holds what the law has learnt.
macro_rules! mover {
    ($key:path) => {
        || {
            let value = $key.take();
            Box::new(move || $key.set(value))
        }
    };
}
pub(crate) use mover;

/// A value that is handed to another thread, which has it to itself.
struct Handover<T>(T);

// SAFETY: it is used only by `on_a_fresh_thread`, whose own thread touches nothing until the other has ended. What is
// not `Send` in a runner counts references, and none of the user's values is alive between cases.
unsafe impl<T> Send for Handover<T> {}

impl<T> Handover<T> {
    fn take(self) -> T {
        self.0
    }
}

/// It is for running one case, and fails if no thread can be started.
pub(crate) fn on_a_fresh_thread<T>(movers: &[Mover], work: impl FnOnce() -> T) -> io::Result<T> {
    let pack = || Vec::from_iter(movers.iter().map(|mover| mover()));
    let outward = Handover((work, pack()));
    let travel = move || {
        let (work, luggage) = outward.take();
        luggage.into_iter().for_each(|unpack| unpack());
        Handover((work(), pack()))
    };
    let homeward = thread::scope(|scope| threads::builder().spawn_scoped(scope, travel).map(|thread| thread.join()))?;
    let (outcome, luggage) = homeward.unwrap_or_else(|payload| panic::resume_unwind(payload)).take();
    luggage.into_iter().for_each(|unpack| unpack());
    Ok(outcome)
}
