//! What it takes for calls to overlap.

use super::{Answer, Operation, Plan};
use crate::host::debug_text;
use std::any::Any;
use std::fmt::Debug;
use std::pin::Pin;

/// What a call gave, in a form that can cross threads and be compared with what another instance gave.
#[derive(Debug, Clone)]
pub struct Reply {
    pub(crate) answer: Answer,
    pub(crate) text: Option<String>,
    /// The result has no `Debug`.
    pub(crate) is_opaque: bool,
}

impl Reply {
    pub fn new(answer: Answer, result: Option<&dyn Debug>) -> Self {
        // A hash table shows its entries in another order in each run, and a replay must show the same calls.
        let text = result.map(debug_text::of).filter(|text| text != "()");
        Self { answer, text: text.map(|text| debug_text::in_natural_order(&text)), is_opaque: result.is_none() }
    }

    /// Whether it says more than that the call has ended well.
    pub(crate) fn tells_something(&self) -> bool {
        matches!(self.answer, Answer::Err | Answer::None) || self.text.as_ref().is_some_and(|text| text != "Ok(())")
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.answer == other.answer && self.text == other.text
    }
}

pub type Task<'a> = Pin<Box<dyn Future<Output = Reply> + 'a>>;

type TaskMaker = Box<dyn for<'a> Fn(&'a dyn Any, &mut dyn Any) -> Task<'a> + Send + Sync>;

/// The same box, which is known to be fit for other threads.
pub(crate) type Portable = Box<dyn Any + Send + Sync>;

type MakePortable = fn(Box<dyn Any>) -> Option<Portable>;

/// How a method on `&self` runs beside others. Each way takes the arguments out of their place.
pub(crate) enum Sharing {
    Thread(fn(&mut dyn Any) -> Box<dyn Any + Send>),
    Task(TaskMaker),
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

impl Plan {
    /// Lets up to `most` calls overlap.
    pub fn overlaps(&mut self, most: usize) {
        self.overlapping.most = self.overlapping.most.max(most);
    }

    pub fn is_shared_by_threads<S: SharedByThreads>(&mut self) {
        self.overlapping.portable = Some(|state| Some(state.downcast::<S>().ok()?));
    }
}

impl Operation {
    pub fn on_threads<A: SentToThreads + 'static>(self) -> Self {
        Self { sharing: Some(Sharing::Thread(|arguments| Box::new(taken::<A>(arguments)))), ..self }
    }

    pub fn as_task<A: 'static>(self, begin: for<'a> fn(&'a dyn Any, A) -> Task<'a>) -> Self {
        let maker: TaskMaker =
            Box::new(move |state, arguments| begin(state, taken(arguments).expect("its arguments were drawn")));
        Self { sharing: Some(Sharing::Task(maker)), ..self }
    }

    /// A method that gives the next value replaces the one that the others share.
    pub fn alone_if(self, gives_next: bool) -> Self {
        Self { sharing: self.sharing.filter(|_| !gives_next), ..self }
    }
}
