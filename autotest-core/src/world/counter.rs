//! Notices quanta, the clock of governor and of metrics, which reads the processor's own counter.
//!
//! No hook sees that instruction. But quanta first measures the counter against the system's clock, in a long loop.

use super::Usage;
use std::backtrace::Backtrace;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A look is dear, and the measuring comes early.
const MOST_LOOKS: u32 = 4;

/// Is called when this thread has been found to watch the clock.
pub(super) fn look_for_calibration() {
    static LOOKS: AtomicU32 = AtomicU32::new(0);
    if LOOKS.load(Relaxed) < MOST_LOOKS {
        LOOKS.fetch_add(1, Relaxed);
        if Backtrace::force_capture().to_string().contains("quanta::") {
            Usage::Counter.note();
        }
    }
}
