//! Leaving a case from inside the user's code.

use super::panics;

/// Why the engine unwinds on purpose.
#[derive(Debug, Clone)]
pub(crate) enum Interruption {
    Discard(Skip),
    /// The declaration cannot work.
    Misuse(String),
    /// A future is waiting for something that will never happen.
    Stuck,
}

/// Why a call could not be made.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Skip {
    Requires,
    /// Nothing makes values of the type with this name.
    NoSource(&'static str),
    /// The same of a type that a closure returns.
    NoAnswer(&'static str),
    /// The same calls, made again, did not go as they went.
    Unrepeatable,
    Because(&'static str),
}

/// Unwinds to whoever runs the case. No panic hook runs.
pub(crate) fn interrupt(interruption: Interruption) -> ! {
    if cfg!(panic = "abort") {
        panic!("autotest needs `panic = \"unwind\"` to leave a case early: {interruption:?}");
    }
    panics::note_interruption(&interruption);
    std::panic::resume_unwind(Box::new(interruption))
}

pub(crate) fn discard(because: &'static str) -> ! {
    interrupt(Interruption::Discard(Skip::Because(because)))
}

/// Discards the running case unless `condition` holds.
///
/// A law whose cases are nearly all discarded fails as vacuous. Where you can, generate only what you want.
///
/// # Panics
///
/// When the condition is false and no case is running.
#[track_caller]
pub fn assume(condition: bool) {
    if !condition {
        assert!(panics::is_silenced(), "`assume(false)` was reached outside an autotest case");
        discard("`assume` was given false");
    }
}
