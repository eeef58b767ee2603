//! Stands between a runtime that has gone idle and its clock, which would jump to the next timer.

use crate::host::threads::current::beat;
use crate::world::grace::{Suspect, Suspects, Wait};
use crate::world::{self, World};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Wake, Waker};
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::time::Instant;

/// What the driving future is woken for.
#[derive(Clone, Copy)]
pub(super) enum Sight {
    /// The tasks and threads have done all that they can at this instant. It comes once for each.
    Idle,
    /// A thread of the world is next due at this time, which the clock must not jump past.
    Timer(Duration),
    /// tokio will not move the clock, as a `spawn_blocking` job is under way, and that job seems only to wait. In a world
    /// tokio's own wait for its next timer moves the clock.
    ClockIsHeld,
}

pub(super) struct Lookout {
    world: Option<Arc<World>>,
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
    timer: Option<Duration>,
    sight: Option<Sight>,
    wait: Wait,
    is_job_blocked: bool,
}

impl Round {
    const NEW: Self =
        Self { has_call: false, looked_at: None, timer: None, sight: None, wait: Wait::NEW, is_job_blocked: false };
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
    pub(super) fn new(world: Option<Arc<World>>) -> Self {
        Self {
            world,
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
        self.jobs.load(SeqCst) > 0 && (self.world.is_some() || lock(&self.round).is_job_blocked)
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
        } else if let Some(timer) = self.world.as_ref().and_then(|it| it.next_timer())
            && round.timer.replace(timer) != Some(timer)
        {
            round.sight = Some(Sight::Timer(timer));
        } else if round.is_job_blocked {
            round.wait.before_a_step_of_the_clock(beat);
            round.sight = Some(Sight::ClockIsHeld);
        } else {
            return;
        }
        self.wake_driver();
    }

    /// Waits a moment if something outside the runtime may be about to wake it, and says whether it did.
    fn awaits_reply(&self, round: &mut Round) -> bool {
        let metrics = Handle::current().metrics();
        // A thread replies before it goes quiet, so this is asked after each look at the threads.
        let is_woken = || self.is_call_woken.load(SeqCst) || metrics.global_queue_depth() > 0;
        let suspects = if self.world.is_some() { world::run_others() } else { Suspects::UNSEEN };
        let has_waiter = round.has_call || metrics.num_alive_tasks() > 0;
        let of_jobs = if self.world.is_none() { self.suspect_jobs(round) } else { None };
        let suspect = of_jobs.or_else(|| round.wait.suspect(if has_waiter { suspects } else { suspects.own_only() }));
        if is_woken() {
            round.wait.note_reply_to_task();
            return true;
        }
        match suspect {
            Some(suspect) => round.wait.go_on(suspect, beat),
            None => round.wait.end(),
        }
        suspect.is_some()
    }

    /// Without a world, a job counts as blocked once it has been waited for in vain.
    fn suspect_jobs(&self, round: &mut Round) -> Option<Suspect> {
        let has_jobs = self.jobs.load(SeqCst) > 0;
        if self.has_job_moved.swap(false, SeqCst) {
            round.wait.note_job_moved();
        }
        round.is_job_blocked = has_jobs && !round.wait.is_worth_it_for(Suspect::Job);
        (has_jobs && !round.is_job_blocked).then_some(Suspect::Job)
    }
}
