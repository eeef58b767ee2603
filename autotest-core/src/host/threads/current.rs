//! What a thread that runs cases knows of its test.

use super::Helpers;
use crate::host::Heartbeat;
use std::cell::{Cell, OnceCell};
use std::sync::Arc;

const LEAST_STACK_BYTES: usize = 8 << 20;

thread_local! {
    static TEST: OnceCell<(Helpers, Arc<Heartbeat>)> = const { OnceCell::new() };
    /// Most tests never ask about threads, and should not pay for system calls in each case.
    static HAS_ASKED: Cell<bool> = const { Cell::new(false) };
}

/// The size of stack for a thread that runs the user's code.
pub(crate) fn stack_size() -> usize {
    let asked = std::env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse().ok());
    LEAST_STACK_BYTES.max(asked.unwrap_or(0))
}

/// Makes this thread one that runs a test's cases.
pub(crate) fn attend(helpers: Helpers, heartbeat: Arc<Heartbeat>) {
    helpers.enlist_this_thread();
    TEST.with(|test| _ = test.set((helpers, heartbeat)));
}

/// The view of the test whose cases this thread runs. On any other thread it knows nothing.
pub(crate) fn helpers() -> Helpers {
    HAS_ASKED.set(true);
    TEST.with(|test| test.get().map_or(Helpers::BLIND, |test| test.0.clone()))
}

pub(in crate::host) fn begin_case() {
    if HAS_ASKED.get() {
        helpers().begin_case();
    }
}

/// Tells the watchdog that the time which has just passed was the engine's, and not the call's.
#[cfg(feature = "tokio")]
pub(in crate::host) fn beat() {
    TEST.with(|test| test.get().iter().for_each(|test| test.1.beat()));
}
