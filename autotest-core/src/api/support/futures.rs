//! Tells a future from other results, where a signature gives only its name.

use super::Tag;
use crate::plan::{Plan, SentToThreads, SharedByThreads, Threading};
use std::future::{Ready, ready};

/// The result of a method that has `cancel`.
#[diagnostic::on_unimplemented(
    message = "`cancel` drops the future of a call, and `{Self}` is no future",
    label = "take `cancel` off this method"
)]
pub trait Cancellable {}

#[diagnostic::do_not_recommend]
impl<F: IntoFuture> Cancellable for F {}

/// The calls of a method overlap as tasks.
pub struct AsTasks;

/// They overlap on threads.
pub struct OnThreads;

impl AsTasks {
    pub fn must_suit<S, A>(self) {}
}

impl OnThreads {
    pub fn must_suit<S: SharedByThreads, A: SentToThreads>(self) {}
}

impl<T> Tag<T> {
    pub fn must_be_cancellable(self)
    where
        T: Cancellable,
    {
    }
}

impl<F: IntoFuture> Tag<F> {
    pub fn probe_future(self) -> bool {
        true
    }

    pub fn future_of(self, future: F) -> F {
        future
    }

    pub fn way_to_overlap(self) -> AsTasks {
        AsTasks
    }
}

pub trait PlainResult<T>: Sized {
    fn probe_future(self) -> bool {
        false
    }

    fn future_of(self, value: T) -> Ready<T> {
        ready(value)
    }

    fn way_to_overlap(self) -> OnThreads {
        OnThreads
    }
}

impl<T> PlainResult<T> for Tag<T> {}

/// `S` is the type under test, and `A` the arguments of a method.
impl<S: Send + Sync + 'static, A: Send + 'static> Tag<(S, A)> {
    pub fn probe_threading(self) -> Option<Threading> {
        Some(Threading::of::<S, A>())
    }
}

pub trait Unthreaded: Sized {
    fn probe_threading(self) -> Option<Threading> {
        None
    }
}

impl<T> Unthreaded for Tag<T> {}

impl Plan {
    /// Notes that a block has `cancel`, and whether any of its methods turned out to give a future.
    pub fn cancels(&mut self, has_future: bool) {
        let problem = "`cancel` drops the future of a call, and its block has no async operation on `&self` or `&mut \
                       self`: take it off";
        self.problems.extend((!has_future).then(|| problem.to_owned()));
    }
}
