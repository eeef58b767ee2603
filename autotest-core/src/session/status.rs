//! What the worker thread lets the watchdog know.

use crate::draw::Input;
use crate::host::Heartbeat;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Default)]
pub(super) struct Status {
    pub heartbeat: Arc<Heartbeat>,
    /// The running case, and how many there have been in this stage.
    input: Mutex<Option<Input>>,
    pub runs: AtomicUsize,
    pub is_shrinking: AtomicBool,
    /// The watchdog has given up on the worker.
    pub is_abandoned: AtomicBool,
    /// Nonzero while the worker waits, in its last moments, for its story to be told.
    pub dying: AtomicU8,
}

impl Status {
    pub(super) fn begin_case(&self, input: &Input) {
        *self.input.lock().unwrap_or_else(PoisonError::into_inner) = Some(input.clone());
        self.runs.fetch_add(1, Relaxed);
        self.heartbeat.beat();
    }

    pub(super) fn begin_shrinking(&self) {
        self.is_shrinking.store(true, Relaxed);
        self.runs.store(0, Relaxed);
    }

    /// The running case, and the position of the running call in it.
    pub(super) fn whereabouts(&self) -> Option<(Input, usize)> {
        Some((self.input.lock().unwrap_or_else(PoisonError::into_inner).clone()?, self.heartbeat.read()?.1))
    }
}
