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
    /// How early a timer must be set to fire on time.
    lead: Duration,
    lookout: Arc<Lookout>,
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
        let (lookout, mailbox) = (Arc::<Lookout>::default(), panics::Mailbox::of_this_thread());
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
        Ok(Self { tokio: Some(tokio), start, lead, lookout, cut: Cell::new(None), pauses: RefCell::default() })
    }

    fn tokio(&self) -> &tokio::runtime::Runtime {
        self.tokio.as_ref().expect("a runtime is there until it is dropped")
    }

    pub(super) fn enter(&self) -> EnterGuard<'_> {
        self.tokio().enter()
    }

    pub(crate) fn now(&self) -> Duration {
        let _current = self.tokio().enter();
        self.start.elapsed()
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
        self.lookout.begin(call.is_some());
        let (_driving, mut interruption) = (Driving::begin(), None);
        // The lookout must know when the call is woken.
        let call_waker = Waker::from(Arc::clone(&self.lookout));
        self.tokio().block_on(async {
            let (mut alarm, mut pushed) = (pin!(sleep_until(self.start + limit - self.lead)), Duration::ZERO);
            poll_fn(|context| {
                let sight = self.lookout.take_sight(context.waker());
                // Asked first, as the call would take a task that left its case for one that panicked.
                interruption = panics::take_task_interruption();
                let poll =
                    |call: &mut super::PinnedFuture<'_>| call.as_mut().poll(&mut Context::from_waker(&call_waker));
                if interruption.is_some() || call.as_mut().is_some_and(|call| poll(call).is_ready()) {
                    return Poll::Ready(());
                }
                let now = self.start.elapsed();
                match sight {
                    Some(Sight::Idle) if !look(now) || now >= limit => return Poll::Ready(()),
                    // The next timer cannot be seen from here, so the steps start small.
                    Some(Sight::ClockIsHeld) => {
                        let step = Duration::from_millis(1 + pushed.as_millis() as u64 / 64);
                        pushed += step;
                        let _ = pin!(advance(step.min(limit.saturating_sub(now)))).poll(context);
                    }
                    _ => {}
                }
                // The alarm only gives the clock somewhere to stop.
                if now < limit {
                    let _ = alarm.as_mut().poll(context);
                }
                Poll::Pending
            })
            .await;
        });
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
