//! An executor for futures that need no runtime.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Wake, Waker};
use std::thread::{self, Thread};
use std::time::Duration;

/// A future that yields to a runtime which is not running only needs to be polled again.
const UNPROMPTED_POLLS: usize = 100;

struct Alarm {
    rung: AtomicBool,
    sleeper: Thread,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.rung.store(true, Ordering::Release);
        self.sleeper.unpark();
    }
}

/// Returns early if the task is pending and nobody holds its waker, or nobody who does `may_wake` it.
pub(super) fn block_on(mut task: super::PinnedFuture<'_>, may_wake: &dyn Fn() -> bool) {
    // It is taken while in use, so that a run inside this one gets its own.
    thread_local!(static SPARE: Cell<Option<Arc<Alarm>>> = const { Cell::new(None) });
    let alarm = (SPARE.take().filter(|spare| Arc::strong_count(spare) == 1))
        .unwrap_or_else(|| Arc::new(Alarm { rung: AtomicBool::new(false), sleeper: thread::current() }));
    let (waker, mut unprompted) = (Waker::from(Arc::clone(&alarm)), 0);
    'polls: while task.as_mut().poll(&mut Context::from_waker(&waker)).is_pending() {
        loop {
            // Asked first: whoever rings does so before letting go of the waker, or going quiet.
            let is_held = Arc::strong_count(&alarm) > 2;
            let has_hope = is_held && may_wake();
            if alarm.rung.swap(false, Ordering::AcqRel) {
                break;
            }
            if !has_hope {
                unprompted += 1;
                if is_held && unprompted <= UNPROMPTED_POLLS {
                    break;
                }
                break 'polls;
            }
            thread::park_timeout(Duration::from_millis(20));
        }
    }
    SPARE.set(Some(alarm));
}
