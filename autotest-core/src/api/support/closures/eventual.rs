//! The future that a closure returns.

use super::Response;
use crate::api::support::points::suspends;
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

/// It is ready at once, or at its second poll. It is `Send` whatever it gives.
pub struct Eventual<T> {
    response: Arc<Response>,
    is_polled: bool,
    answer: PhantomData<fn() -> T>,
}

impl<T> Eventual<T> {
    pub fn new(response: Arc<Response>) -> Self {
        Self { response, is_polled: false, answer: PhantomData }
    }
}

impl<T> UnwindSafe for Eventual<T> {}
impl<T> RefUnwindSafe for Eventual<T> {}

impl<T: 'static> Future for Eventual<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<T> {
        let is_first = !std::mem::replace(&mut self.is_polled, true);
        let Some(site) = self.response.pause.filter(|_| is_first) else { return Poll::Ready(self.response.answer()) };
        if !suspends(site, context) {
            context.waker().wake_by_ref();
        }
        Poll::Pending
    }
}
