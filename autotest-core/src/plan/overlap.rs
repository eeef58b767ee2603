//! What it takes for calls to overlap.

use super::{Detail, Operation, Plan, Precondition, Reply, arguments};
use std::any::Any;
use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;

pub type Task<'a> = Pin<Box<dyn Future<Output = Reply> + 'a>>;

/// Begins an async call of a group, with these arguments.
pub type Beginning<A> = for<'a> fn(&'a dyn Any, A, &'a Hold) -> Task<'a>;

type TaskMaker = Box<dyn for<'a> Fn(&'a dyn Any, &mut dyn Any, &'a Hold) -> Task<'a> + Send + Sync>;

/// The same box, which is known to be fit for other threads.
pub(crate) type Portable = Box<dyn Any + Send + Sync>;

pub(crate) type MakePortable = fn(Box<dyn Any>) -> Option<Portable>;

type Dispatch = fn(&mut dyn Any) -> Box<dyn Any + Send>;

/// How a method on `&self` runs beside others. Each way takes the arguments out of their place.
pub(crate) enum Sharing {
    Thread(Dispatch),
    /// It may be fit for a thread too.
    Task(TaskMaker, Option<Dispatch>),
}

/// How a value and the arguments of one of its methods get to other threads.
pub struct Threading(MakePortable, Sharing);

impl Threading {
    pub(crate) fn of<S: SharedByThreads, A: SentToThreads + 'static>() -> Self {
        Self(portable::<S>, Sharing::Thread(sent::<A>))
    }
}

/// Where an async call of a group waits with its result until it is to let go.
pub struct Hold(Cell<HoldState>);

#[derive(Clone, Copy, PartialEq)]
enum HoldState {
    Unwanted,
    Wanted,
    On,
    Over,
}

impl Hold {
    pub(crate) fn new(detail: Detail) -> Self {
        Self(Cell::new(if detail == Detail::Comparable { HoldState::Wanted } else { HoldState::Unwanted }))
    }

    /// Only a result that `may_hold` something is worth the wait. The group polls again once it has lifted the hold.
    pub async fn wait(&self, may_hold: bool) {
        if may_hold && self.0.get() == HoldState::Wanted {
            self.0.set(HoldState::On);
            poll_fn(|_| if self.is_on() { Poll::Pending } else { Poll::Ready(()) }).await;
        }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.0.get() == HoldState::On
    }

    pub(crate) fn is_over(&self) -> bool {
        self.0.get() == HoldState::Over
    }

    pub(crate) fn lift(&self) {
        if self.is_on() {
            self.0.set(HoldState::Over);
        }
    }
}

#[derive(Default)]
pub(crate) struct Overlapping {
    /// The most calls in a group, or zero where there are no groups.
    pub most: usize,
    pub portable: Option<MakePortable>,
}

/// A type whose methods can run on several threads.
#[diagnostic::on_unimplemented(
    message = "overlapping calls run on threads, and `{Self}` is not `Send` and `Sync`",
    note = "make the type `Sync`, or make its `&self` methods `async` or mark them `#[autotest(skip)]`"
)]
pub trait SharedByThreads: Any + Send + Sync {}

#[diagnostic::do_not_recommend]
impl<T: Any + Send + Sync> SharedByThreads for T {}

/// An argument that can go to another thread.
#[diagnostic::on_unimplemented(
    message = "overlapping calls run on threads, and an argument of type `{Self}` is not `Send`",
    note = "take a type that is `Send`, or leave the method out with `#[autotest(skip)]`"
)]
pub trait SentToThreads: Send {}

#[diagnostic::do_not_recommend]
impl<T: Send> SentToThreads for T {}

fn taken<A: 'static>(arguments: &mut dyn Any) -> Option<A> {
    arguments.downcast_mut::<Option<A>>()?.take()
}

fn sent<A: SentToThreads + 'static>(arguments: &mut dyn Any) -> Box<dyn Any + Send> {
    Box::new(taken::<A>(arguments))
}

fn portable<S: SharedByThreads>(state: Box<dyn Any>) -> Option<Portable> {
    Some(state.downcast::<S>().ok()?)
}

impl Plan {
    /// Lets up to `most` calls overlap.
    pub fn overlaps(&mut self, most: usize) {
        self.overlapping.most = self.overlapping.most.max(most);
    }

    /// Whether calls of these operations overlap on threads. An async one makes them all tasks, unless threads are
    /// `wanted` for those too.
    pub(crate) fn runs_on_threads(&self, operations: impl IntoIterator<Item = usize>, wanted: bool) -> bool {
        let mut operations = operations.into_iter().map(|operation| &self.operations.all[operation]);
        operations.all(|it| matches!(it.sharing, Some(Sharing::Thread(_))) || (wanted && it.is_async_on_threads()))
    }

    pub fn is_shared_by_threads<S: SharedByThreads>(&mut self) {
        self.overlapping.portable = Some(portable::<S>);
    }
}

impl Operation {
    pub fn on_threads<A: SentToThreads + 'static>(self) -> Self {
        Self { sharing: Some(Sharing::Thread(sent::<A>)), ..self }
    }

    /// Lets its calls overlap on threads, if its types allow that.
    pub fn on_threads_if(self, threading: Option<Threading>) -> Self {
        let (portable, sharing) = threading.map(|Threading(portable, sharing)| (portable, sharing)).unzip();
        Self { portable, sharing, ..self }
    }

    pub fn as_task_if<A: 'static>(self, is_async: bool, begin: Beginning<A>) -> Self {
        if is_async { self.as_task(begin) } else { self }
    }

    pub fn as_task<A: 'static>(self, begin: Beginning<A>) -> Self {
        let maker: TaskMaker = Box::new(move |state, arguments, hold| {
            begin(state, taken(arguments).expect("its arguments were drawn"), hold)
        });
        let dispatch = if let Some(Sharing::Thread(dispatch)) = self.sharing { Some(dispatch) } else { None };
        Self { sharing: Some(Sharing::Task(maker, dispatch)), ..self }
    }

    pub(crate) fn is_async_on_threads(&self) -> bool {
        matches!(self.sharing, Some(Sharing::Task(_, Some(_))))
    }

    /// Its calls block until their precondition holds. The rest of that must hold for them to begin.
    pub fn waiting<A: 'static>(self, rest: Precondition<A>) -> Self {
        let may_begin = move |state: &dyn Any, held: &dyn Any| rest.is_none_or(|rest| rest(state, arguments(held)));
        Self { may_wait: Some(Arc::new(may_begin)), is_guarded: true, ..self }
    }

    /// Whether a call may begin as one of a group.
    pub(crate) fn may_begin(&self, state: &dyn Any, arguments: &dyn Any) -> bool {
        self.may_wait.as_ref().map_or_else(|| self.body.allows(state, arguments), |rest| rest(state, arguments))
    }

    /// A method that gives the next value replaces the one that the others share.
    pub fn alone_if(self, gives_next: bool) -> Self {
        Self { sharing: self.sharing.filter(|_| !gives_next), could_overlap: self.could_overlap && !gives_next, ..self }
    }
}
