//! A tokio runtime whose clock moves only when every task is idle.

use super::bare;
use super::lookout::{Lookout, Sight};
use crate::host::threads::Timeouts;
use crate::host::{bequest, interrupt, panics};
use crate::world::{self, World};
use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};
use std::time::Duration;
use tokio::runtime::{Builder, EnterGuard};
use tokio::task::unconstrained;
use tokio::time::{Instant, advance, sleep_until};

/// A call is taken to be stuck after this much virtual time.
const STUCK_AFTER: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

thread_local!(static IS_DRIVING: Cell<bool> = const { Cell::new(false) });

/// Marks this thread as inside a runtime, where tokio lets no other be driven.
struct Driving;

impl Driving {
    fn begin() -> Self {
        IS_DRIVING.set(true);
        Self
    }
}

impl Drop for Driving {
    fn drop(&mut self) {
        IS_DRIVING.set(false);
    }
}

pub(crate) struct Runtime {
    /// Taken only when it is dropped.
    tokio: Option<tokio::runtime::Runtime>,
    start: Instant,
    /// The time at which the clock stands, if it has been read since it was last driven. Reading it is dear.
    standing_at: Cell<Option<Duration>>,
    world: Option<Arc<World>>,
    /// A sleep in the world has moved the clock since then.
    has_followed: Arc<AtomicBool>,
    lookout: Arc<Lookout>,
    /// Tells the lookout when the call is woken.
    call_waker: Waker,
    cut: Cell<Option<Duration>>,
    pauses: RefCell<Vec<Duration>>,
}

pub(crate) fn is_in_task() -> bool {
    tokio::task::try_id().is_some()
}

/// Moves the clock of the current runtime on, without letting its tasks run.
fn push_clock(step: Duration) {
    let _ = pin!(advance(step)).poll(&mut Context::from_waker(Waker::noop()));
}

impl Runtime {
    /// Its clock starts at this time, and keeps in step with that of the current world.
    pub(crate) fn new(now: Duration) -> Result<Self, String> {
        panics::guard_hook();
        let world = world::current();
        let lookout = Arc::new(Lookout::new(world.clone()));
        let [idle, hired, done] = [(); 3].map(|()| Arc::clone(&lookout));
        let start = Arc::new(OnceLock::<Instant>::new());
        let (follower, origin) = (world.clone(), Arc::clone(&start));
        let mut builder = Builder::new_current_thread();
        builder
            .enable_all()
            .start_paused(true)
            .on_thread_park(move || idle.on_idle())
            .on_thread_unpark(move || {
                if let (Some(world), Some(start)) = (&follower, origin.get()) {
                    world.catch_up(Instant::now() - *start);
                }
            })
            // A blocking thread ends with its job, and is named before it starts, so the threads count the jobs.
            .thread_keep_alive(Duration::ZERO)
            .thread_name_fn(move || {
                hired.begin_job();
                "tokio-blocking".to_owned()
            })
            .on_thread_start(bequest())
            .on_thread_stop(move || done.end_job());
        let tokio = world::unnoticed(|| builder.build());
        let tokio = tokio.map_err(|error| format!("the tokio runtime did not start: {error}"))?;
        let start = *start.get_or_init(|| {
            let _current = tokio.enter();
            // A world's clock has got there already.
            if world.is_none() && !now.is_zero() {
                push_clock(now);
            }
            Instant::now() - now
        });
        let has_followed = Arc::new(AtomicBool::new(false));
        let (handle, flag) = (tokio.handle().clone(), Arc::clone(&has_followed));
        let follow = move |time: Duration| {
            let _current = handle.enter();
            push_clock(time.saturating_sub(Instant::now() - start));
            flag.store(true, Relaxed);
        };
        world.iter().zip([follow]).for_each(|(world, follow)| world.lead(Some(Arc::new(follow))));
        Ok(Self {
            tokio: Some(tokio),
            start,
            standing_at: Cell::new(None),
            world,
            has_followed,
            call_waker: Waker::from(Arc::clone(&lookout)),
            lookout,
            cut: Cell::new(None),
            pauses: RefCell::default(),
        })
    }

    fn tokio(&self) -> &tokio::runtime::Runtime {
        self.tokio.as_ref().expect("a runtime is there until it is dropped")
    }

    pub(super) fn enter(&self) -> EnterGuard<'_> {
        self.tokio().enter()
    }

    pub(crate) fn now(&self) -> Duration {
        if let Some(now) = self.standing_at.get().filter(|_| !self.has_followed.swap(false, Relaxed)) {
            return now;
        }
        let _current = self.tokio().enter();
        let now = self.read_clock();
        if !IS_DRIVING.get() {
            self.standing_at.set(Some(now));
        }
        now
    }

    /// The runtime must be current.
    fn read_clock(&self) -> Duration {
        Instant::now() - self.start
    }

    /// The instants at which the last call that took time was waiting.
    pub(crate) fn take_pauses(&self) -> Vec<Duration> {
        self.pauses.take()
    }

    /// Has the next call dropped at this time, to see what it had done by then.
    pub(crate) fn cut_short_at(&self, time: Duration) {
        self.cut.set(Some(time));
    }

    /// Runs the tasks up to and including `time`. `look` sees each instant at which any ran, and may end the wait there.
    pub(crate) fn run_until(&self, time: Duration, look: &mut dyn FnMut(Duration) -> bool) {
        self.drive(None, time, look);
    }

    /// Returns early if the task is stuck.
    pub(super) fn block_on(&self, task: super::PinnedFuture<'_>) {
        if IS_DRIVING.get() {
            // Neither tasks nor timers can run from here, so only a thread can help.
            return bare::block_on(pin!(unconstrained(task)), &Timeouts::AGAIN.hope());
        }
        let (start, mut pauses) = (self.now(), Vec::new());
        self.drive(Some(task), self.cut.get().unwrap_or(start + STUCK_AFTER), &mut |now| {
            pauses.push(now);
            pauses.len() < world::MOST_INSTANTS
        });
        // A law's own futures come through here too, before and after the call.
        if self.cut.get().is_some_and(|cut| pauses.last() >= Some(&cut)) {
            self.cut.set(None);
        }
        if !pauses.is_empty() && self.now() > start {
            self.pauses.replace(pauses);
        }
    }

    fn drive(
        &self,
        mut call: Option<super::PinnedFuture<'_>>,
        limit: Duration,
        look: &mut dyn FnMut(Duration) -> bool,
    ) {
        let needs_alarm = self.now() < limit;
        self.standing_at.set(None);
        let _driving = Driving::begin();
        let mut interruption = None;
        let mut has_begun = false;
        let (mut alarm, mut for_threads) = (pin!(None), pin!(None));
        let mut pushed = Duration::ZERO;
        self.tokio().block_on(poll_fn(|context| {
            let is_first_poll = !std::mem::replace(&mut has_begun, true);
            if is_first_poll {
                self.lookout.begin(call.is_some(), context.waker());
            }
            let sight = self.lookout.take_sight();
            // Asked first, as the call would take a task that left its case for one that panicked.
            interruption = panics::take_task_interruption();
            if interruption.is_some() {
                return Poll::Ready(());
            }
            if let Some(call) = &mut call
                && call.as_mut().poll(&mut Context::from_waker(&self.call_waker)).is_ready()
            {
                return Poll::Ready(());
            }
            if is_first_poll && needs_alarm {
                // The alarm only gives the clock somewhere to stop. It must be set even if the call used up its budget.
                alarm.set(Some(unconstrained(sleep_until(self.start + limit))));
                let _ = alarm.as_mut().as_pin_mut().map(|alarm| alarm.poll(context));
            }
            match sight {
                Some(Sight::Idle) => {
                    let now = self.read_clock();
                    if !look(now) || now >= limit {
                        self.standing_at.set(Some(now));
                        return Poll::Ready(());
                    }
                }
                Some(Sight::Timer(due)) => {
                    for_threads.set(Some(unconstrained(sleep_until(self.start + due))));
                    let _ = for_threads.as_mut().as_pin_mut().map(|alarm| alarm.poll(context));
                }
                // The next timer cannot be seen from here, so the steps start small.
                Some(Sight::ClockIsHeld) => {
                    let step = Duration::from_millis(1 + pushed.as_millis() as u64 / 64);
                    pushed += step;
                    let _ = pin!(advance(step.min(limit.saturating_sub(self.read_clock())))).poll(context);
                }
                None => {}
            }
            Poll::Pending
        }));
        if let Some(interruption) = interruption {
            interrupt(interruption);
        }
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.lookout.let_go();
        self.world.iter().for_each(|world| world.lead(None));
        // An ordinary drop would wait for a job that may be blocked for ever.
        if let Some(tokio) = self.tokio.take().filter(|_| self.lookout.has_blocked_job()) {
            tokio.shutdown_background();
        }
    }
}
