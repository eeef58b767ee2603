//! Catching panics quietly, on the threads that run cases and on no other.

mod hook;
mod shield;
mod threads;
mod trace;

#[cfg(feature = "tokio")]
pub(crate) use hook::guard_hook;
pub(crate) use shield::{is_shielded, is_unwinding, shielded};
pub(crate) use threads::take_thread_panic;
pub(crate) use trace::with_backtraces;

use super::{Interruption, overflow, runtime};
use crate::world;
use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};

/// What a panic said, and where.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Panic {
    pub message: String,
    pub location: Option<String>,
    /// Empty, except [`with_backtraces`].
    pub backtrace: Vec<String>,
}

/// Why a closure did not return.
pub(crate) enum Caught {
    Panic(Panic),
    Interrupted(Interruption),
}

/// Holds the first unwinding of a spawned task, which the runtime would swallow.
#[derive(Clone, Default)]
pub(crate) struct Mailbox(Arc<Mail>);

#[derive(Default)]
struct Mail {
    first: Mutex<Option<Caught>>,
    /// Whether there is a `first`. A runtime asks at every poll, which makes the lock too dear.
    is_waiting: AtomicBool,
}

thread_local! {
    /// Set on the threads that are silenced.
    static MAILBOX: OnceCell<Mailbox> = const { OnceCell::new() };
    static LAST: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

impl Mailbox {
    pub(crate) fn of_this_thread() -> Self {
        MAILBOX.with(|mailbox| mailbox.get().cloned().unwrap_or_default())
    }

    /// Silences this thread, and has its tasks report here.
    pub(crate) fn adopt(&self) {
        MAILBOX.with(|mailbox| _ = mailbox.set(self.clone()));
    }

    fn open<T>(&self, act: impl FnOnce(&mut Option<Caught>) -> T) -> T {
        let mut first = self.0.first.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = act(&mut first);
        self.0.is_waiting.store(first.is_some(), SeqCst);
        outcome
    }
}

/// Leaves word of a task's unwinding, if this thread is silenced and no earlier word waits.
fn post(caught: impl FnOnce() -> Caught) {
    let _ = MAILBOX
        .try_with(|mailbox| mailbox.get().map(|mailbox| mailbox.open(|first| _ = first.get_or_insert_with(caught))));
}

/// Takes the word that waits, if it `is_wanted`.
fn collect(is_wanted: fn(&mut Caught) -> bool) -> Option<Caught> {
    let taken = MAILBOX.try_with(|mailbox| match mailbox.get() {
        Some(mailbox) if mailbox.0.is_waiting.load(SeqCst) => mailbox.open(|first| first.take_if(is_wanted)),
        _ => None,
    });
    taken.unwrap_or(None)
}

fn message_of(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    text.unwrap_or("a value that is not text").to_owned()
}

/// From now on, panics on this thread are noted and not printed. Other threads keep the hook that they had.
pub(crate) fn silence_this_thread() {
    hook::install();
    Mailbox::default().adopt();
}

/// Whether this thread runs cases.
pub(crate) fn is_silenced() -> bool {
    MAILBOX.try_with(|mailbox| mailbox.get().is_some()).unwrap_or(false)
}

/// What the hook does on a silenced thread.
fn note(info: &PanicHookInfo<'_>) {
    shield::note_unwinding();
    let (message, location) = (message_of(info.payload()), info.location().map(ToString::to_string));
    let panic = Panic { message, location, backtrace: trace::capture() };
    if runtime::is_in_task() {
        post(|| Caught::Panic(panic.clone()));
    } else if world::is_thread_of_the_code() {
        threads::note(&panic);
    }
    let _ = LAST.try_with(|last| last.replace(Some(panic)));
}

pub(super) fn note_interruption(interruption: &Interruption) {
    shield::note_unwinding();
    if runtime::is_in_task() || world::birth_in_the_case().is_some() {
        post(|| Caught::Interrupted(interruption.clone()));
    }
}

pub(crate) fn catch<T>(run: impl FnOnce() -> T) -> Result<T, Caught> {
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(examine)
}

fn examine(payload: Box<dyn Any + Send>) -> Caught {
    match payload.downcast::<Interruption>() {
        Ok(interruption) => Caught::Interrupted(*interruption),
        Err(payload) => {
            // Whoever awaits a task that left its case takes that for a panic.
            if let Some(interruption) = take_task_interruption() {
                return Caught::Interrupted(interruption);
            }
            let message = message_of(&*payload);
            // The hook may have been replaced, or have seen another panic since.
            let seen = LAST.take().filter(|seen| seen.message == message);
            Caught::Panic(seen.unwrap_or(Panic { message, location: None, backtrace: Vec::new() }))
        }
    }
}

/// The first panic of a spawned task since the last look.
pub(crate) fn take_task_panic() -> Option<Panic> {
    match collect(|first| matches!(first, Caught::Panic(_))) {
        Some(Caught::Panic(panic)) => Some(panic),
        _ => None,
    }
}

/// The same for a task that left its case on purpose.
pub(super) fn take_task_interruption() -> Option<Interruption> {
    match collect(|first| matches!(first, Caught::Interrupted(_))) {
        Some(Caught::Interrupted(interruption)) => Some(interruption),
        _ => None,
    }
}

pub(super) fn forget_tasks() {
    if cfg!(feature = "tokio") || world::Usage::Threads.is_seen() {
        collect(|_| true);
    }
}

impl Panic {
    pub(crate) fn is_overflow(&self) -> bool {
        overflow::is_panic(&self.message, self.location.as_deref())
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
            Self::Interrupted(Interruption::Misuse(problem)) => problem,
            Self::Interrupted(_) => "the case was discarded",
        }
    }
}

impl std::fmt::Display for Caught {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Panic(Panic { message, location: Some(location), .. }) => write!(out, "{message} at {location}"),
            _ => out.write_str(self.message()),
        }
    }
}
