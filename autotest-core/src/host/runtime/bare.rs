//! An executor for futures that need no runtime.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Wake, Waker};
use std::thread::{self, Thread};
use std::time::Duration;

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

/// Returns early if the task is pending and nobody holds its waker.
pub(super) fn block_on(mut task: super::Task<'_>) {
    thread_local!(static ALARM: Arc<Alarm> = Arc::new(Alarm { rung: AtomicBool::new(false), sleeper: thread::current() }));
    ALARM.with(|alarm| {
        let waker = Waker::from(Arc::clone(alarm));
        while task.as_mut().poll(&mut Context::from_waker(&waker)).is_pending() {
            loop {
                // Counted first: whoever rings does so before letting go of the waker.
                let is_held = Arc::strong_count(alarm) > 2;
                if alarm.rung.swap(false, Ordering::AcqRel) {
                    break;
                }
                if !is_held {
                    return;
                }
                thread::park_timeout(Duration::from_millis(20));
            }
        }
    });
}
