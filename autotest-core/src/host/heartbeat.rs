//! The signs of life that a thread which runs cases gives to its watchdog.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const IDLE: usize = usize::MAX;

/// Only one thread writes the counters, so they need no costly atomic additions.
pub(crate) struct Heartbeat {
    beats: AtomicUsize,
    /// The position of the running call in its case.
    position: AtomicUsize,
}

impl Default for Heartbeat {
    fn default() -> Self {
        Self { beats: 0.into(), position: IDLE.into() }
    }
}

impl Heartbeat {
    pub(crate) fn beat(&self) {
        self.beats.store(self.beats.load(Relaxed).wrapping_add(1), Relaxed);
    }

    pub(crate) fn reach(&self, position: usize) {
        self.position.store(position, Relaxed);
    }

    /// No case is running.
    pub(crate) fn rest(&self) {
        self.reach(IDLE);
    }

    /// A count that changes with every call, and the position of that call. `None` between cases.
    pub(crate) fn read(&self) -> Option<(usize, usize)> {
        let position = self.position.load(Relaxed);
        (position != IDLE).then(|| (self.beats.load(Relaxed), position))
    }
}
