//! A tokio runtime whose clock moves only when every task is idle.

use super::bare;
use super::lookout::{Lookout, Sight};
use crate::host::threads::{Activity, Reach, helpers};
use crate::host::{interrupt, panics};
use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, Waker};
use std::time::Duration;
use tokio::runtime::{Builder, EnterGuard};
use tokio::task::unconstrained;
use tokio::time::{Instant, advance, sleep_until};

/// A call is taken to be stuck after this much virtual time,
const STUCK_AFTER: Duration = Duration::from_secs(10 * 365 * 24 * 3600);
/// or after the runtime has gone idle this often, as it does for ever beside a ticking task.
const STUCK_AFTER_PAUSES: usize = 20_000;

/// A clock can only be moved forward, so this lies further ahead than any test runs.
static ORIGIN: LazyLock<Instant> =
    LazyLock::new(|| Instant::from_std(std::time::Instant::now()) + Duration::from_secs(100 * 24 * 3600));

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
    /// How early a timer must be set to fire on time.
    lead: Duration,
    lookout: Arc<Lookout>,
    /// Tells the lookout when the call is woken.
    call_waker: Waker,
    cut: Cell<Option<Duration>>,
    pauses: RefCell<Vec<Duration>>,
}

pub(crate) fn is_in_task() -> bool {
    tokio::task::try_id().is_some()
}

/// Moves the clock on to a whole millisecond from the origin. Timers fire at whole ones from the real time at which
/// their runtime was built, which no two share.
fn keep_in_step() {
    let excess = Instant::now().checked_duration_since(*ORIGIN).map_or(0, |time| time.subsec_nanos() % 1_000_000);
    if excess > 0 {
        let step = advance(Duration::from_nanos((1_000_000 - excess).into()));
        let _ = pin!(step).poll(&mut Context::from_waker(Waker::noop()));
    }
}

impl Runtime {
    /// With a `common_origin`, its clock starts at the same instant as that of any other such runtime.
    pub(crate) fn new(common_origin: bool) -> Result<Self, String> {
        panics::guard_hook();
        let lookout = Arc::new(Lookout::new());
        let mailbox = panics::Mailbox::of_this_thread();
        let [idle, hired, done] = [(); 3].map(|()| Arc::clone(&lookout));
        let built = Builder::new_current_thread()
            .enable_all()
            .start_paused(true)
            .on_thread_park(move || idle.on_idle())
            .on_thread_unpark(move || {
                if common_origin {
                    keep_in_step();
                }
            })
            // A blocking thread ends with its job, and is named before it starts, so the threads count the jobs.
            .thread_keep_alive(Duration::ZERO)
            .thread_name_fn(move || {
                hired.begin_job();
                "tokio-blocking".to_owned()
            })
            .on_thread_start(move || mailbox.adopt())
            .on_thread_stop(move || done.end_job())
            .build();
        let tokio = built.map_err(|error| format!("the tokio runtime did not start: {error}"))?;
        if common_origin {
            tokio.block_on(async { advance(*ORIGIN - Instant::now()).await });
        }
        let start = {
            let _current = tokio.enter();
            Instant::now()
        };
        let lead = Duration::from_nanos(if common_origin { 999_999 } else { 0 });
        let call_waker = Waker::from(Arc::clone(&lookout));
        Ok(Self {
            tokio: Some(tokio),
            start,
            standing_at: Cell::new(None),
            lead,
            lookout,
            call_waker,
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
        if let Some(now) = self.standing_at.get() {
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
            let may_be_woken = || matches!(helpers().activity(Reach::Case), Activity::SleepOrIo | Activity::Running);
            return bare::block_on(pin!(unconstrained(task)), &may_be_woken);
        }
        let (start, mut pauses) = (self.now(), Vec::new());
        self.drive(Some(task), self.cut.get().unwrap_or(start + STUCK_AFTER), &mut |now| {
            pauses.push(now);
            pauses.len() < STUCK_AFTER_PAUSES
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
        let mut alarm = pin!(None);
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
                alarm.set(Some(unconstrained(sleep_until(self.start + limit - self.lead))));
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
        // An ordinary drop would wait for a job that may be blocked for ever.
        if let Some(tokio) = self.tokio.take().filter(|_| self.lookout.has_blocked_job()) {
            tokio.shutdown_background();
        }
    }
}
