//! Results that do their work only when they are driven: futures and iterators.

use super::Tag;
use crate::draw::effects;
use crate::host::runtime::block_on;
use crate::plan::Context;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

/// An iterator may be endless, and a future may be a service's main loop.
const MOST_ITEMS: usize = 1000;
const MOST_POLLS: usize = 32;

impl<F: IntoFuture> Tag<F> {
    pub fn awaited(self, future: F) -> F::Output {
        effects::awaited(future)
    }

    /// The output of a future that `must_end`. Any other is dropped if it keeps on waiting.
    pub fn awaited_if(self, future: F, must_end: bool) -> Option<F::Output> {
        if must_end {
            return Some(effects::awaited(future));
        }
        let (mut future, mut polls) = (pin!(future.into_future()), 0..MOST_POLLS);
        block_on(poll_fn(|task| match future.as_mut().poll(task) {
            Poll::Ready(output) => Poll::Ready(Some(output)),
            Poll::Pending if polls.next().is_none() => Poll::Ready(None),
            Poll::Pending => {
                task.waker().wake_by_ref();
                Poll::Pending
            }
        }))
    }
}

pub trait NotFuture<T>: Sized {
    fn awaited(self, value: T) -> T {
        value
    }

    fn awaited_if(self, value: T, _must_end: bool) -> Option<T> {
        Some(value)
    }
}

impl<T> NotFuture<T> for Tag<T> {}

impl<I: Iterator> Tag<I> {
    /// Reads the iterator, if the law asks for that.
    pub fn read_items(self, context: &Context, iterator: Option<&mut I>) {
        Tag::<&mut I>::new().read_into_items(context, iterator);
    }
}

impl<I: IntoIterator> Tag<I> {
    pub fn read_into_items(self, context: &Context, items: Option<I>) {
        if let Some(items) = items.filter(|_| context.request.reads_items) {
            items.into_iter().take(MOST_ITEMS).for_each(|_| context.heartbeat.beat());
        }
    }
}

pub trait NotIterator<T>: Sized {
    fn read_items(self, _: &Context, _: Option<&mut T>) {}

    fn read_into_items(self, _: &Context, _: Option<T>) {}
}

impl<T> NotIterator<T> for Tag<T> {}
