//! Stands in for the engine, by way of `crate = crate::stage`: it notes each point, and fails calls on request.

pub use autotest::may_fail;
use std::cell::{Cell, RefCell};
use std::task::{Context, Poll, Waker};

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Succeeds,
    Fails,
    LosesReply,
}

thread_local! {
    static NOTES: RefCell<Vec<String>> = RefCell::default();
    static SITES: RefCell<Vec<&'static __support::Site>> = RefCell::default();
    static FATE: Cell<Fate> = const { Cell::new(Fate::Succeeds) };
}

/// A call that shows among the points.
pub fn note(word: &str) -> u32 {
    NOTES.with_borrow_mut(|notes| notes.push(word.to_owned()));
    1
}

/// The notes of a run, with `.` for a point and `~` for a place to suspend.
pub fn trace<T>(run: impl FnOnce() -> T) -> String {
    NOTES.take();
    run();
    NOTES.take().join(" ")
}

/// The body, run with points, leaves this trace.
#[cfg(not(clippy))]
macro_rules! assert_trace {
    ($expected:literal, $($body:tt)*) => {{
        #[interruptible(crate = crate::stage)]
        fn body() { $($body)* }
        assert_eq!(crate::stage::trace(body), $expected);
    }};
}

#[cfg(not(clippy))]
pub(crate) use assert_trace;

pub fn sites(run: impl FnOnce()) -> Vec<&'static __support::Site> {
    SITES.take();
    run();
    SITES.take()
}

pub fn fated<T>(fate: Fate, run: impl FnOnce() -> T) -> T {
    FATE.set(fate);
    let result = run();
    FATE.set(Fate::Succeeds);
    result
}

/// The output of a future that never waits.
pub fn finish<F: Future>(future: F) -> F::Output {
    match std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => panic!("the future waits"),
    }
}

pub fn sendable<T: Send>(value: T) -> T {
    value
}

pub mod __support {
    use super::{FATE, Fate, SITES, note};
    #[cfg(not(clippy))]
    pub use autotest::__support::acquiring;
    pub use autotest::__support::{Fallible, MaybeResult, Site, std, unchanged};

    pub fn point(site: &'static Site) {
        note(".");
        SITES.with_borrow_mut(|sites| sites.push(site));
    }

    pub fn passing<T>(site: &'static Site, value: T) -> T {
        point(site);
        value
    }

    pub fn suspending<F: IntoFuture>(_: &'static Site, future: F) -> F::IntoFuture {
        note("~");
        future.into_future()
    }

    pub async fn pause(_: &'static Site) {
        note("~");
    }

    #[derive(Clone, Copy)]
    pub struct Attempt {
        cleanly: bool,
    }

    impl Attempt {
        pub fn begin(site: &'static Site, cleanly: bool) -> Self {
            note("begin");
            SITES.with_borrow_mut(|sites| sites.push(site));
            Self { cleanly }
        }

        pub fn fails(self) -> bool {
            FATE.get() == Fate::Fails
        }

        pub fn loses_reply(self) -> bool {
            note("reply");
            FATE.get() == Fate::LosesReply && !self.cleanly
        }
    }
}
