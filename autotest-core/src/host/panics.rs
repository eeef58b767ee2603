//! Catching panics quietly, on the threads that run cases and on no other.

use super::Interruption;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// What a panic said, and where.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Panic {
    pub message: String,
    pub location: Option<String>,
}

/// Why a closure did not return.
pub(crate) enum Caught {
    Panic(Panic),
    Interrupted(Interruption),
}

thread_local! {
    static QUIET: Cell<bool> = const { Cell::new(false) };
    static LAST: RefCell<Option<Panic>> = const { RefCell::new(None) };
    static IN_TASK: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

fn message_of(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    text.unwrap_or("a value that is not text").to_owned()
}

/// From now on, panics on this thread are noted and not printed. Other threads keep the hook that they had.
pub(crate) fn silence_this_thread() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let outer = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !QUIET.get() {
                return outer(info);
            }
            let panic =
                Panic { message: message_of(info.payload()), location: info.location().map(ToString::to_string) };
            if super::runtime::is_in_task() {
                let _ = IN_TASK.try_with(|first| first.replace(first.take().or_else(|| Some(panic.clone()))));
            }
            let _ = LAST.try_with(|last| last.replace(Some(panic)));
        }));
    });
    QUIET.set(true);
}

pub(crate) fn catch<T>(run: impl FnOnce() -> T) -> Result<T, Caught> {
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(examine)
}

fn examine(payload: Box<dyn Any + Send>) -> Caught {
    match payload.downcast::<Interruption>() {
        Ok(interruption) => Caught::Interrupted(*interruption),
        Err(payload) => {
            let message = message_of(&*payload);
            // The hook may have been replaced, or have seen another panic since.
            let seen = LAST.take().filter(|seen| seen.message == message);
            Caught::Panic(seen.unwrap_or(Panic { message, location: None }))
        }
    }
}

/// The first panic of a spawned task since the last look. The runtime swallows those.
pub(crate) fn take_task_panic() -> Option<Panic> {
    IN_TASK.take()
}

impl Panic {
    pub(crate) fn is_overflow(&self) -> bool {
        // Those are the words of chrono and of time. A user's own "out of range" is no overflow.
        let is_date =
            ["` out of range", "resulting value is out of range"].iter().any(|end| self.message.ends_with(end));
        is_date || self.message.to_lowercase().contains("overflow")
    }

    /// Whether tokio complained that it is not running.
    pub(crate) fn wants_tokio(&self) -> bool {
        self.message.contains("context of a Tokio")
    }
}

impl Caught {
    pub(crate) fn message(&self) -> &str {
        match self {
            Self::Panic(panic) => &panic.message,
            Self::Interrupted(_) => "the case was discarded",
        }
    }
}

/// Whether this thread runs cases.
pub(crate) fn is_silenced() -> bool {
    QUIET.get()
}

impl std::fmt::Display for Caught {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Panic(Panic { message, location: Some(location) }) => write!(out, "{message} at {location}"),
            _ => out.write_str(self.message()),
        }
    }
}
