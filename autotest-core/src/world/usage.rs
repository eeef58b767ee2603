//! What the code under test has asked of its worlds. A process has one law, so this is the law's.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

static SEEN: AtomicU16 = AtomicU16::new(0);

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
    /// The same for one that only this process writes to, as runtimes wake themselves with.
    PrivatePoller = 64,
    /// It has read the date in a constructor or a free function, before any wait could come.
    DateAtStart = 128,
    /// It has set up a clock that goes by the processor's own counter, which no hook sees.
    Counter = 256,
    /// One of its threads has passed a point.
    PointOnAThread = 512,
    /// One of its calls has taken time.
    SlowCall = 1024,
    /// It has a folder of its own. It has changed or synced something there, and has written to a file there.
    Folder = 2048,
    FileOperation = 4096,
    FileWrite = 8192,
}

impl Usage {
    pub(crate) fn note(self) {
        if !self.is_seen() {
            SEEN.fetch_or(self as u16, Relaxed);
        }
    }

    pub(crate) fn is_seen(self) -> bool {
        SEEN.load(Relaxed) & self as u16 != 0
    }

    pub(crate) fn is_any_seen() -> bool {
        SEEN.load(Relaxed) != 0
    }
}
