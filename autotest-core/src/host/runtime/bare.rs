//! An executor for futures that need no runtime.

use crate::world::{self, Standstill, Stretch};
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Wake, Waker};
use std::thread::{self, Thread};
use std::time::Duration;

/// A future that yields to a runtime which is not running only needs to be polled again.
const UNPROMPTED_POLLS: usize = 100;
const NAP: Duration = Duration::from_millis(1);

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

impl Alarm {
    /// The executor has two references of its own.
    fn is_held(self: &Arc<Self>) -> bool {
        Arc::strong_count(self) > 2
    }

    /// False if it has not rung, and will not.
    fn await_ring(self: &Arc<Self>, may_wake: &dyn Fn() -> bool) -> bool {
        let is_over = || !self.is_held() || self.rung.load(Ordering::Acquire);
        let world = world::current().filter(|_| world::is_driver());
        while !is_over() {
            match &world {
                Some(world) => {
                    let mut instants = 0..world::MOST_INSTANTS;
                    let stretch = Stretch { time: None, is_done: &is_over, look: &mut |_| instants.next().is_some() };
                    if world.pass_time(stretch) == Standstill::Stuck || !may_wake() {
                        break;
                    }
                    world::really(|| thread::sleep(NAP * u32::from(!is_over())));
                }
                // Whoever runs the group sees that this job is blocked.
                None if world::is_inside() => thread::park(),
                None if may_wake() => thread::park_timeout(20 * NAP),
                None => break,
            }
        }
        // Asked last: whoever rings does so before letting go of the waker, or going quiet.
        self.rung.swap(false, Ordering::AcqRel)
    }
}

/// Returns early if the task is pending and nobody holds its waker, or nobody who does `may_wake` it.
pub(super) fn block_on(mut task: super::PinnedFuture<'_>, may_wake: &dyn Fn() -> bool) {
    // It is taken while in use, so that a run inside this one gets its own.
    thread_local!(static SPARE: Cell<Option<Arc<Alarm>>> = const { Cell::new(None) });
    let alarm = (SPARE.take().filter(|spare| Arc::strong_count(spare) == 1))
        .unwrap_or_else(|| Arc::new(Alarm { rung: AtomicBool::new(false), sleeper: thread::current() }));
    let (waker, mut unprompted) = (Waker::from(Arc::clone(&alarm)), 0);
    while task.as_mut().poll(&mut Context::from_waker(&waker)).is_pending() {
        let is_held = alarm.is_held();
        if !alarm.await_ring(may_wake) {
            unprompted += 1;
            if !is_held || unprompted > UNPROMPTED_POLLS {
                break;
            }
        }
    }
    SPARE.set(Some(alarm));
}
