//! What `#[interruptible]` and `#[may_fail]` expand to.

use std::pin::Pin;
use std::task::{Context, Poll};

/// A place in the user's source.
#[derive(Debug)]
pub struct Site {
    /// The bare name of the enclosing function.
    pub function: &'static str,
    /// As `file!()` gives it.
    pub file: &'static str,
    /// The line of the statement, the call, the `.await`, or the name of a `may_fail` function.
    pub line: u32,
}

/// A place where the engine may act. It may unwind, or block the thread.
pub fn point(_site: &'static Site) {}

/// Gives the value back, after a point.
pub fn passing<T>(site: &'static Site, value: T) -> T {
    point(site);
    value
}

/// Lets an `.await` suspend before its future is first polled.
pub fn suspending<F: IntoFuture>(_site: &'static Site, future: F) -> Suspending<F::IntoFuture> {
    Suspending { future: future.into_future() }
}

pin_project_lite::pin_project! {
    /// The future of [`suspending`]. A bound on `F` here would keep the compiler from proving some callers `Send`.
    pub struct Suspending<F> {
        #[pin]
        future: F,
    }
}

impl<F: Future> Future for Suspending<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        self.project().future.poll(context)
    }
}

/// Lets an async `may_fail` function suspend on one side of its body.
pub fn pause(site: &'static Site) -> impl Future<Output = ()> + Send {
    suspending(site, std::future::ready(()))
}

/// One call of a `may_fail` function.
#[derive(Clone, Copy, Debug)]
pub struct Attempt(());

impl Attempt {
    /// Decides the call's fate. One that fails `cleanly` never loses its reply.
    pub fn begin(_site: &'static Site, _cleanly: bool) -> Self {
        Self(())
    }

    /// Whether to return the error without running the body.
    pub fn fails(self) -> bool {
        false
    }

    /// Whether to drop the `Ok` that the body gave, and return the error.
    pub fn loses_reply(self) -> bool {
        false
    }
}

/// A `Result` under any alias, which a macro cannot tell from other types.
#[diagnostic::on_unimplemented(
    message = "`#[may_fail]` needs a `Result` to put its error in, and this function gives `{Self}`",
    label = "return a `Result` here, or remove the attribute"
)]
pub trait Fallible {
    /// What `Ok` holds.
    type Value;
    /// What `Err` holds.
    type Error;

    /// `Ok(value)`.
    fn success(value: Self::Value) -> Self;
    /// `Err(error)`.
    fn failure(error: Self::Error) -> Self;
    /// Itself.
    fn into_result(self) -> Result<Self::Value, Self::Error>;
}

#[diagnostic::do_not_recommend]
impl<T, E> Fallible for Result<T, E> {
    type Value = T;
    type Error = E;

    fn success(value: T) -> Self {
        Ok(value)
    }

    fn failure(error: E) -> Self {
        Err(error)
    }

    fn into_result(self) -> Self {
        self
    }
}
