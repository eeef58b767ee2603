//! The backtrace of a panic that is to be reported, where `RUST_BACKTRACE` asks for it.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many tests want backtraces now. It is not for one thread, as a case may panic on any.
static WANTED: AtomicUsize = AtomicUsize::new(0);

/// A backtrace takes far longer than a case, so only the panics in `run` get one.
pub(crate) fn with_backtraces<T>(run: impl FnOnce() -> T) -> T {
    WANTED.fetch_add(1, Relaxed);
    let outcome = run();
    WANTED.fetch_sub(1, Relaxed);
    outcome
}

/// The lines of the frames between the panic and the engine's catching of it.
pub(super) fn capture() -> Vec<String> {
    let trace = (WANTED.load(Relaxed) > 0).then(Backtrace::capture);
    let Some(trace) = trace.filter(|trace| trace.status() == BacktraceStatus::Captured) else { return Vec::new() };
    let (text, is_full) = (trace.to_string(), std::env::var_os("RUST_BACKTRACE").is_some_and(|style| style == "full"));
    let lines: Vec<&str> = text.lines().collect();
    let next_frame = |from: usize| (from..lines.len()).find(|&at| !lines[at].trim_start().starts_with("at "));
    let mark = lines.iter().position(|line| line.contains("__rust_end_short_backtrace"));
    let first = mark.and_then(|mark| next_frame(mark + 1)).unwrap_or(0);
    let last = (first..lines.len()).find(|&at| lines[at].contains("autotest_core::run::")).unwrap_or(lines.len());
    (if is_full { &lines[..] } else { &lines[first..last] }).iter().map(ToString::to_string).collect()
}
