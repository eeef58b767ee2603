//! Keeps an unwinding from poisoning std's locks.
//!
//! A guard poisons its lock only if it was taken while the thread was not panicking. So a shield runs code from a
//! destructor during an unwinding. That code sees `thread::panicking()`, which is why as little as possible is shielded.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::thread;

thread_local! {
    /// Present inside a shield, where `thread::panicking` cannot tell whether the code itself has panicked.
    static HAS_PANICKED: Cell<Option<bool>> = const { Cell::new(None) };
}

/// No guard that `work` takes can poison its lock.
pub(crate) fn shielded<T>(work: impl FnOnce() -> T) -> T {
    if thread::panicking() {
        return work();
    }
    let (mut work, mut outcome) = (Some(work), None);
    while_unwinding(&mut || outcome = work.take().map(|work| catch_unwind(AssertUnwindSafe(work))));
    outcome.expect("the destructor has run").unwrap_or_else(|payload| resume_unwind(payload))
}

fn while_unwinding(work: &mut dyn FnMut()) {
    struct OnDrop<'a>(&'a mut dyn FnMut());

    impl Drop for OnDrop<'_> {
        fn drop(&mut self) {
            self.0();
        }
    }

    HAS_PANICKED.set(Some(false));
    let _ = catch_unwind(AssertUnwindSafe(|| {
        let _work = OnDrop(work);
        resume_unwind(Box::new(()))
    }));
    HAS_PANICKED.set(None);
}

pub(crate) fn is_shielded() -> bool {
    HAS_PANICKED.get().is_some()
}

pub(super) fn note_unwinding() {
    HAS_PANICKED.set(HAS_PANICKED.get().and(Some(true)));
}

/// Whether the code may be in a destructor that a panic runs. A second unwinding out of that would abort the process.
pub(crate) fn is_unwinding() -> bool {
    HAS_PANICKED.get().unwrap_or_else(thread::panicking)
}
