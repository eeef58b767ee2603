//! What a thread that runs cases knows of its test.

use crate::host::Heartbeat;
use std::cell::OnceCell;
use std::sync::Arc;

const LEAST_STACK_BYTES: usize = 8 << 20;

thread_local!(static HEARTBEAT: OnceCell<Arc<Heartbeat>> = const { OnceCell::new() });

/// A thread for the user's code. It has the test's name, so that a stack overflow says whose it was.
pub(crate) fn builder() -> std::thread::Builder {
    let asked = std::env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse().ok());
    let name = std::thread::current().name().unwrap_or("autotest").to_owned();
    std::thread::Builder::new().name(name).stack_size(LEAST_STACK_BYTES.max(asked.unwrap_or(0)))
}

/// Makes this thread one that runs a test's cases.
pub(crate) fn attend(heartbeat: Arc<Heartbeat>) {
    HEARTBEAT.with(|own| _ = own.set(heartbeat));
}

/// Tells the watchdog that the time which has just passed was the engine's, and not the call's.
pub(in crate::host) fn beat() {
    HEARTBEAT.with(|heartbeat| heartbeat.get().iter().for_each(|heartbeat| heartbeat.beat()));
}
