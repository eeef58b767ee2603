//! The panics of threads that the code started. One counts if it ends a thread that nobody joins.

use super::{Panic, take_task_interruption};
use crate::host::interrupt;
use crate::world::{self, World};
use std::backtrace::Backtrace;

/// The frame of a `catch_unwind`. std puts one around each thread.
const CATCHING: &str = "catch_unwind::do_call";

pub(super) fn note(panic: &Panic) {
    world::note_panic(Box::new((panic.clone(), Backtrace::force_capture())));
}

/// The first such panic since the last look. If a thread has left the case on purpose, so does this one.
pub(crate) fn take_thread_panic(world: &World) -> Option<Panic> {
    if let Some(interruption) = take_task_interruption() {
        interrupt(interruption);
    }
    let mut ended = std::iter::from_fn(|| world.take_unjoined_panic()?.downcast::<(Panic, Backtrace)>().ok());
    // A thread may also catch a panic, say so, and end.
    ended.find(|it| world::really(|| it.1.to_string()).matches(CATCHING).count() <= 1).map(|it| it.0)
}
