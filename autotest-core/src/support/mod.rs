//! What the macros expand to, beside the builder. None of it is public API: it changes in step with the macros.

mod containers;
mod detach;
mod instances;
mod probes;
mod returns;
mod supply;

pub use crate::function::{Function, FunctionLaw, differ};
pub use crate::gens::Form;
pub use crate::hash::name;
pub use crate::laws::events::{EventOptions, EventRule, Link};
pub use crate::laws::monotonic::Direction;
pub use crate::laws::reorder::rearrange;
pub use crate::laws::transitions::Stage;
pub use crate::laws::{Declaration, Measure, Scope};
pub use crate::machine::{Answer, Context, Event, Operation, Plan, Role, Traits};
pub use crate::registry::register;
pub use crate::{__before_main as before_main, __traits as traits};
pub use containers::*;
pub use detach::*;
pub use instances::note_instance;
pub use probes::*;
pub use returns::*;
pub use supply::*;

/// A `no_std` crate has no `::std`, even in its tests.
pub use std;

/// The fallbacks of the probes, without their names, which could clash with the user's.
pub mod probing {
    pub use super::{
        AsItIs as _, Borrowed as _, ComparesByView as _, Lacks as _, NeverRefuses as _, NotContainer as _,
        NotFuture as _, NotPointer as _, Owned as _, Shape as _, Unbounded as _, Unsized as _, WithoutGenerate as _,
    };
}

use std::any::Any;

/// Calls a user's closure. Unlike a stored `Fn`, it lets the closure return a borrow.
#[inline(always)]
pub fn apply<'a, S: ?Sized, R>(state: &'a S, expression: impl FnOnce(&'a S) -> R) -> R {
    expression(state)
}

pub fn apply_mut<'a, S, R>(state: &'a mut S, expression: impl FnOnce(&'a mut S) -> R) -> R {
    expression(state)
}

pub fn apply_2<'a, S>(old: &'a S, new: &'a S, expression: impl FnOnce(&'a S, &'a S) -> bool) -> bool {
    expression(old, new)
}

pub fn apply_3<'a, S, R>(
    old: &'a S,
    new: &'a S,
    result: &'a R,
    expression: impl FnOnce(&'a S, &'a S, &'a R) -> bool,
) -> bool {
    expression(old, new, result)
}

/// The arguments of the call that a law is judging.
pub fn arguments<A: 'static>(arguments: &dyn Any) -> &A {
    arguments
        .downcast_ref::<Option<A>>()
        .and_then(Option::as_ref)
        .expect("a law reads only the arguments of its own method")
}

/// The state that a method is about to be called on.
#[inline(always)]
pub fn present<S>(state: Option<S>) -> S {
    match state {
        Some(state) => state,
        None => unreachable!("a method is called only when there is a state"),
    }
}

/// Implemented by the block that gives a type its `view`. `Block` is a type of that block's own.
#[diagnostic::on_unimplemented(
    message = "this law compares states, and `{Self}` has neither `PartialEq` nor a view",
    label = "needs to compare two values of `{Self}`",
    note = "derive `PartialEq`, write `#[autotest(view = |s| …)]` on a block, or give the law a part: `|s| &s.field`"
)]
pub trait HasView<Block> {}

/// Visits the events of a log from a position on.
pub fn events<S>(
    visit: impl Fn(&S, usize, &mut dyn FnMut(&dyn Event)) + Send + Sync + 'static,
) -> Option<crate::machine::Events<S>> {
    Some(std::sync::Arc::new(visit))
}

/// The type of the events that `first` would find.
pub fn event_type<S, E>(_first: impl Fn(&S) -> Option<Tag<E>>) -> Tag<E> {
    Tag::new()
}

/// Two patterns over one type of event, whose shared bindings have one type.
pub fn patterns<E, K, A: Fn(&E) -> Option<K>, B: Fn(&E) -> Option<K>>(
    _event: Tag<E>,
    first: A,
    second: B,
) -> (A, B, Tag<K>) {
    (first, second, Tag::new())
}
