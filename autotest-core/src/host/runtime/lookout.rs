//! Stands between a runtime that has gone idle and its clock, which would jump to the next timer.

use super::grace::{Suspect, Wait};
use crate::host::threads::{Activity, Helpers, Reach, helpers};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Wake, Waker};
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::time::Instant;

const JOB_NAP: Duration = Duration::from_micros(50);

/// What the driving future is woken for.
#[derive(Clone, Copy)]
pub(super) enum Sight {
    /// The tasks and threads have done all that they can at this instant. It comes once for each.
    Idle,
    /// tokio will not move the clock, as a `spawn_blocking` job is under way, and that job seems only to wait.
    ClockIsHeld,
}

pub(super) struct Lookout {
    helpers: Helpers,
    round: Mutex<Round>,
    /// The driving future's. It has a lock of its own, so that a thread which replies never looks blocked for long.
    waker: Mutex<Option<Waker>>,
    is_call_woken: AtomicBool,
    /// How many threads are running `spawn_blocking` jobs.
    jobs: AtomicUsize,
    /// Whether one has begun or ended since the last look.
    has_job_moved: AtomicBool,
}

struct Round {
    has_call: bool,
    looked_at: Option<Instant>,
    sight: Option<Sight>,
    wait: Wait,
    is_job_blocked: bool,
}

impl Round {
    const NEW: Self = Self { has_call: false, looked_at: None, sight: None, wait: Wait::NEW, is_job_blocked: false };
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Wake for Lookout {
    fn wake(self: Arc<Self>) {
        self.is_call_woken.store(true, SeqCst);
        self.wake_driver();
    }
}

impl Lookout {
    pub(super) fn new() -> Self {
        Self {
            helpers: helpers(),
            round: Mutex::new(Round::NEW),
            waker: Mutex::new(None),
            is_call_woken: AtomicBool::new(false),
            jobs: AtomicUsize::new(0),
            has_job_moved: AtomicBool::new(false),
        }
    }

    /// A drive begins: of a call, or of the tasks alone. The `waker` is woken for each thing that is seen.
    pub(super) fn begin(&self, has_call: bool, waker: &Waker) {
        match &mut *lock(&self.waker) {
            Some(known) if known.will_wake(waker) => {}
            known => *known = Some(waker.clone()),
        }
        let round = &mut *lock(&self.round);
        *round = Round { has_call, is_job_blocked: round.is_job_blocked, ..Round::NEW };
    }

    /// The runtime holds its lookout, so a lookout that held the runtime's waker would keep both, and their files, alive.
    pub(super) fn let_go(&self) {
        lock(&self.waker).take();
    }

    pub(super) fn begin_job(&self) {
        self.has_job_moved.store(true, SeqCst);
        self.jobs.fetch_add(1, SeqCst);
    }

    pub(super) fn end_job(&self) {
        self.has_job_moved.store(true, SeqCst);
        self.jobs.fetch_sub(1, SeqCst);
    }

    pub(super) fn has_blocked_job(&self) -> bool {
        self.jobs.load(SeqCst) > 0 && lock(&self.round).is_job_blocked
    }

    /// What has been seen since the driving future was last polled.
    pub(super) fn take_sight(&self) -> Option<Sight> {
        let mut round = lock(&self.round);
        if self.is_call_woken.swap(false, SeqCst) {
            round.wait.note_reply_to_call();
        }
        round.sight.take()
    }

    /// The clock stands still while the driving future is awake.
    fn wake_driver(&self) {
        if let Some(waker) = &*lock(&self.waker) {
            waker.wake_by_ref();
        }
    }

    pub(super) fn on_idle(&self) {
        let round = &mut *lock(&self.round);
        let now = Some(Instant::now());
        if self.awaits_reply(round) {
            // Going round again also polls the I/O driver.
        } else if round.looked_at != now {
            round.looked_at = now;
            round.sight = Some(Sight::Idle);
        } else if round.is_job_blocked {
            round.wait.before_a_step_of_the_clock();
            round.sight = Some(Sight::ClockIsHeld);
        } else {
            return;
        }
        self.wake_driver();
    }

    /// Waits a moment if something outside the runtime may be about to wake it, and says whether it did.
    fn awaits_reply(&self, round: &mut Round) -> bool {
        let metrics = Handle::current().metrics();
        let has_jobs = || self.jobs.load(SeqCst) > 0;
        // A thread replies before it goes quiet, so this is asked after each look at the threads.
        let is_woken = || self.is_call_woken.load(SeqCst) || metrics.global_queue_depth() > 0;
        round.is_job_blocked = false;
        let had_jobs = has_jobs();
        if self.has_job_moved.load(SeqCst) {
            self.has_job_moved.store(false, SeqCst);
            round.wait.note_job_moved();
        }
        if had_jobs {
            match self.helpers.activity(Reach::Case) {
                Activity::Unknown if round.wait.is_worth_it_for(Suspect::Job) => {
                    if is_woken() {
                        round.wait.note_reply_to_task();
                    } else {
                        round.wait.go_on(Suspect::Job);
                    }
                    return true;
                }
                Activity::Idle | Activity::Unknown => round.is_job_blocked = has_jobs(),
                // This wait has no limit but the watchdog's, as tokio's own would have none.
                _ => {
                    if !is_woken() {
                        std::thread::sleep(JOB_NAP);
                    }
                    return true;
                }
            }
        }
        let has_waiter = round.has_call || metrics.num_alive_tasks() > 0;
        let suspect = if has_waiter { round.wait.suspect(&self.helpers) } else { None };
        if is_woken() {
            round.wait.note_reply_to_task();
            return true;
        }
        match suspect {
            Some(suspect) => round.wait.go_on(suspect),
            None => round.wait.end(),
        }
        suspect.is_some()
    }
}
