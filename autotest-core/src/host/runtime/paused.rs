//! A tokio runtime whose clock moves only when every task is idle.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};
use std::time::Duration;
use tokio::runtime::{Builder, EnterGuard};
use tokio::time::{Instant, advance, sleep_until};

/// A call is taken to be stuck after this much virtual time,
const PATIENCE: Duration = Duration::from_secs(10 * 365 * 24 * 3600);
/// or after the runtime has gone idle this often, as it does for ever beside a ticking task.
const PATIENCE_IN_PAUSES: usize = 20_000;

/// A clock can only be moved forward, so this lies further ahead than any test runs.
static ORIGIN: LazyLock<Instant> =
    LazyLock::new(|| Instant::from_std(std::time::Instant::now()) + Duration::from_secs(100 * 24 * 3600));

/// Lets the driving future look around once at each instant, after the tasks have run and before the clock moves.
#[derive(Default)]
struct Lookout {
    waker: Option<Waker>,
    looked_at: Option<Instant>,
    is_due: bool,
}

#[derive(Clone, Default)]
struct SharedLookout(Arc<Mutex<Lookout>>);

impl SharedLookout {
    fn lock(&self) -> MutexGuard<'_, Lookout> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn on_idle(&self) {
        let (mut lookout, now) = (self.lock(), Some(Instant::now()));
        if lookout.looked_at != now
            && let Some(waker) = lookout.waker.take()
        {
            (lookout.looked_at, lookout.is_due) = (now, true);
            waker.wake();
        }
    }

    /// Whether the runtime has just gone idle. It will wake the task the next time that it does.
    fn is_idle(&self, waker: &Waker) -> bool {
        let mut lookout = self.lock();
        lookout.waker = Some(waker.clone());
        std::mem::take(&mut lookout.is_due)
    }
}

pub(crate) struct Runtime {
    tokio: tokio::runtime::Runtime,

    start: Instant,
    lookout: SharedLookout,
    cut: Cell<Option<Duration>>,
    pauses: RefCell<Vec<Duration>>,
}

pub(crate) fn is_in_task() -> bool {
    tokio::task::try_id().is_some()
}

impl Runtime {
    /// With a `common_origin`, its clock starts at the same instant as that of any other such runtime.
    pub(crate) fn new(common_origin: bool) -> Result<Self, String> {
        let lookout = SharedLookout::default();
        let shared = lookout.clone();
        let built = Builder::new_current_thread()
            .enable_time()
            .start_paused(true)
            .on_thread_park(move || shared.on_idle())
            .build();
        let tokio = built.map_err(|error| format!("the tokio runtime did not start: {error}"))?;
        if common_origin {
            tokio.block_on(async { advance(*ORIGIN - Instant::now()).await });
        }
        let start = {
            let _current = tokio.enter();
            Instant::now()
        };
        Ok(Self { tokio, start, lookout, cut: Cell::new(None), pauses: RefCell::default() })
    }

    pub(super) fn enter(&self) -> EnterGuard<'_> {
        self.tokio.enter()
    }

    pub(crate) fn now(&self) -> Duration {
        let _current = self.tokio.enter();
        self.start.elapsed()
    }

    /// The instants at which the last call was waiting.
    pub(crate) fn take_pauses(&self) -> Vec<Duration> {
        self.pauses.take()
    }

    /// Has the next call dropped at this time, to see what it had done by then.
    pub(crate) fn cut_short_at(&self, time: Duration) {
        self.cut.set(Some(time));
    }

    /// Runs the tasks up to and including `time`. `look` sees each instant at which any ran, and may end the wait there.
    pub(crate) fn run_until(&self, time: Duration, look: &mut dyn FnMut(Duration) -> bool) {
        self.drive(pin!(std::future::pending()), time, look);
    }

    /// Returns early if the task is stuck.
    pub(super) fn block_on(&self, task: super::Task<'_>) {
        let mut pauses = self.pauses.borrow_mut();
        pauses.clear();
        let limit = self.cut.take().unwrap_or_else(|| self.now() + PATIENCE);
        self.drive(task, limit, &mut |now| {
            pauses.push(now);
            pauses.len() < PATIENCE_IN_PAUSES
        });
    }

    fn drive(&self, mut task: super::Task<'_>, limit: Duration, look: &mut dyn FnMut(Duration) -> bool) {
        *self.lookout.lock() = Lookout::default();
        self.tokio.block_on(async {
            let mut alarm = pin!(sleep_until(self.start + limit));
            poll_fn(|context| {
                if task.as_mut().poll(context).is_ready() {
                    return Poll::Ready(());
                }
                let now = self.start.elapsed();
                if self.lookout.is_idle(context.waker()) && (!look(now) || now >= limit) {
                    return Poll::Ready(());
                }
                // The alarm only gives the clock somewhere to stop.
                if now < limit {
                    let _ = alarm.as_mut().poll(context);
                }
                Poll::Pending
            })
            .await;
        });
    }
}
