//! What the worker thread lets the watchdog know.

use crate::draw::Input;
use crate::host::{self, Heartbeat};
use crate::world::files::Scratch;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

#[derive(Default)]
pub(super) struct Status {
    pub heartbeat: Arc<Heartbeat>,
    pub scratch: Arc<Scratch>,
    /// The running case.
    input: Mutex<Option<Input>>,
    /// Where the worker was when another thread began to end the process.
    frozen: OnceLock<Option<(Input, usize)>>,
    /// How many cases there have been in this stage.
    pub runs: AtomicUsize,
    pub is_shrinking: AtomicBool,
    /// The watchdog has given up on the worker.
    pub is_abandoned: AtomicBool,
    /// Nonzero while the worker waits, in its last moments, for its story to be told.
    pub dying: AtomicU8,
}

impl Status {
    pub(super) fn with(scratch: Arc<Scratch>) -> Arc<Self> {
        Arc::new(Self { scratch, ..Self::default() })
    }

    pub(super) fn begin_case(&self, input: &Input) {
        if input.world.is_some() {
            // The narrator has taken the world over.
            while self.is_abandoned.load(Relaxed) {
                std::thread::park();
            }
            host::drive_worlds();
        }
        *self.input.lock().unwrap_or_else(PoisonError::into_inner) = Some(input.clone());
        self.runs.fetch_add(1, Relaxed);
        self.heartbeat.beat();
        host::begin_case();
    }

    pub(super) fn begin_shrinking(&self) {
        self.is_shrinking.store(true, Relaxed);
        self.runs.store(0, Relaxed);
    }

    /// The running case, and the position of the running call in it.
    pub(super) fn whereabouts(&self) -> Option<(Input, usize)> {
        self.frozen.get().map_or_else(|| self.look(), Clone::clone)
    }

    #[cfg(unix)]
    pub(super) fn freeze(&self) {
        self.frozen.get_or_init(|| self.look());
    }

    fn look(&self) -> Option<(Input, usize)> {
        Some((self.input.lock().unwrap_or_else(PoisonError::into_inner).clone()?, self.heartbeat.read()?.1))
    }
}
