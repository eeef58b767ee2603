//! What `#[interruptible]` and `#[may_fail]` expand to.

pub use crate::draw::effects::{Burial, PendingBurial};
pub use crate::host::Site;

use crate::draw::effects::{self, Act};
use crate::host::{runtime, threads};
use crate::world::Usage;
use std::pin::Pin;
use std::task::{Context, Poll};

/// A place where the engine may act. It may unwind, or block the thread.
pub fn point(site: &'static Site) {
    if effects::crashes_at(site) {
        effects::halted();
    }
    threads::at_point(site);
    if Usage::Threads.is_seen() {
        effects::meet_threads(site);
    }
}

/// Gives the value back, after a point.
pub fn passing<T>(site: &'static Site, value: T) -> T {
    point(site);
    value
}

/// Lets an `.await` suspend before its future is first polled.
pub fn suspending<F: IntoFuture>(site: &'static Site, future: F) -> Suspending<F::IntoFuture> {
    Suspending { future: future.into_future(), site: Some(site) }
}

pin_project_lite::pin_project! {
    /// The future of [`suspending`]. A bound on `F` here would keep the compiler from proving some callers `Send`.
    pub struct Suspending<F> {
        #[pin]
        future: F,
        // Absent once it has been polled.
        site: Option<&'static Site>,
    }
}

impl<F: Future> Future for Suspending<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        if this.site.take().is_some_and(|site| suspends(site, context)) {
            Poll::Pending
        } else {
            this.future.poll(context)
        }
    }
}

pub(super) fn suspends(site: &'static Site, context: &Context<'_>) -> bool {
    // On a thread of its own, a call can give way without suspending.
    if threads::is_in_a_job() {
        threads::at_point(site);
        return false;
    }
    if crate::world::is_thread_of_the_code() {
        return false;
    }
    let suspends = match effects::current(false) {
        effects if runtime::is_in_task() => {
            // After a crash, the other tasks stop at their next chance.
            if effects.is_some_and(|effects| effects.halt() == Some(Act::Crash)) {
                return true;
            }
            effects::task_gives_way(site)
        }
        effects => effects.is_some_and(|effects| effects.suspends_at(site)),
    };
    if suspends {
        context.waker().wake_by_ref();
    }
    suspends
}

/// Lets an async `may_fail` function suspend on one side of its body.
pub fn pause(site: &'static Site) -> impl Future<Output = ()> + Send {
    suspending(site, std::future::ready(()))
}

/// One call of a `may_fail` function.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    site: &'static Site,
    /// The fault that it is to meet, and its turn.
    fate: Option<(Act, u32)>,
}

impl Attempt {
    /// Decides the call's fate. One that fails `cleanly` never loses its reply.
    pub fn begin(site: &'static Site, cleanly: bool) -> Self {
        point(site);
        let Some(effects) = effects::current(true) else { return Self { site, fate: None } };
        let fate = effects
            .attempt(site.function)
            .map(|(act, turn)| (if cleanly && act == Act::LoseReply { Act::Fail } else { act }, turn));
        if let Some((Act::Fail, turn)) = fate {
            effects.met(Act::Fail, turn, site.function, site);
        }
        Self { site, fate }
    }

    /// Whether to return the error without running the body.
    pub fn fails(self) -> bool {
        matches!(self.fate, Some((Act::Fail | Act::Crash, _)))
    }

    /// Whether to drop the `Ok` that the body gave, and return the error.
    pub fn loses_reply(self) -> bool {
        point(self.site);
        let (Some((Act::LoseReply, turn)), Some(effects)) = (self.fate, effects::current(false)) else { return false };
        effects.met(Act::LoseReply, turn, self.site.function, self.site);
        true
    }
}
