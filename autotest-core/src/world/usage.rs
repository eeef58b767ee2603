//! What the code under test has asked of its worlds. A process has one law, so this is the law's.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

static SEEN: AtomicU8 = AtomicU8::new(0);

#[derive(Clone, Copy)]
pub(crate) enum Usage {
    /// It has read a clock, slept, or waited with a timeout.
    Clock = 1,
    Date = 2,
    Random = 4,
    /// It has seeded a generator, which its thread is likely to keep.
    Generator = 8,
    Threads = 16,
    /// It has had a poller watch a socket or a pipe.
    Poller = 32,
}

impl Usage {
    pub(super) fn note(self) {
        if !self.is_seen() {
            SEEN.fetch_or(self as u8, Relaxed);
        }
    }

    pub(crate) fn is_seen(self) -> bool {
        SEEN.load(Relaxed) & self as u8 != 0
    }

    pub(crate) fn is_any_seen() -> bool {
        SEEN.load(Relaxed) != 0
    }
}
