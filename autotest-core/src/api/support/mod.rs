//! What the macros expand to. None of it is public API: it changes in step with the macros.

mod carried;
pub mod closures;
mod containers;
mod detach;
mod exports;
mod fallible;
mod function;
mod futures;
mod lazy;
mod locks;
pub mod mirror;
mod points;
mod probes;
mod returns;
mod specimens;
mod spelling;
mod supply;

pub use crate::__exports as exports;
pub use crate::__hooks as hooks;
pub use crate::__traits as traits;
pub use crate::draw::{Pen, Spell};
pub use crate::gens::Form;
pub use crate::gens::source::supplied;
pub use crate::host::labels::mute_labels;
pub use crate::host::runtime::block_on;
pub use crate::laws::events::{EventRule, EventTerms, Link};
pub use crate::laws::function::FunctionLaw;
pub use crate::laws::lawful::Claims;
pub use crate::laws::reorder::rearrange;
pub use crate::laws::transitions::Classified;
pub use crate::plan::registry::{Block, Exports};
pub use crate::plan::{
    Answer, Cancellation, Context, Event, Extremes, Measure, Operation, Plan, Reply, Role, Slot, Traits, arguments,
    arguments_mut, cast,
};
pub use crate::run::Declaration;
pub use crate::session::{Test, test};
pub use crate::sketch::{
    Assertion, Definition, FunctionSketch, LawSketch, ModelCall, ParameterSketch, Passing, Reach, Snippet, Term,
};
pub use crate::tape::hash::name;
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
pub use crate::world::hooks::HOOKS;
pub use carried::*;
pub use containers::*;
pub use detach::*;
pub use exports::*;
pub use fallible::*;
pub use function::differ;
pub use futures::*;
pub use inventory::submit;
pub use lazy::*;
pub use locks::*;
pub use points::*;
pub use probes::*;
pub use returns::*;
pub use specimens::*;
pub use spelling::*;
pub use supply::*;

/// A `no_std` crate has no `::std`, even in its tests.
pub use std;
pub use std::convert::identity as unchanged;

/// The fallbacks of the probes, without their names, which could clash with the user's.
pub mod probing {
    pub use super::closures::{NotAroundClosure as _, NotWrapped as _, Unanswerable as _};
    pub use super::mirror::{Unlinked as _, WithoutModel as _};
    pub use super::{
        AsItIs as _, Borrowed as _, ComparesByView as _, Lacks as _, NeverRefuses as _, NoField as _,
        NotContainer as _, NotExported as _, NotFuture as _, NotIterator as _, NotPointer as _, NotTuple as _,
        OfOpaque as _, Owned as _, PlainData as _, PlainResult as _, Shape as _, Unbounded as _, Unsized as _,
        Unthreaded as _, Untrue as _, WithoutGenerate as _, Wordless as _,
    };
}

use crate::plan::{Task, registry};
use crate::run::Scope;
use std::any::{Any, TypeId};
use std::sync::Arc;

impl Declaration {
    /// Its test, on the type that the `#[autotest]` blocks with this `id` describe.
    pub fn test(self, id: TypeId) -> Test {
        let plan = registry::plan_of(id).unwrap_or_else(|| {
            let mut plan = Plan::new(id, "");
            plan.problems.push("its block was not registered, as this platform runs no code before `main`".to_owned());
            plan
        });
        let plan = plan.with_incidental(|name| self.calls_incidental(name));
        self.test_on(plan)
    }

    /// Whether the law has this getter or consuming method called. A panic fails a law even in a call that it does not
    /// judge, so one that is out of scope is not called at all.
    fn calls_incidental(&self, name: &str) -> bool {
        let Scope::Block { only, except } = &self.scope else { return false };
        let is_in = |list: &[String]| list.iter().any(|listed| listed == name);
        self.about.is_never_panics() && (only.is_empty() || is_in(only)) && !is_in(except)
    }

    pub fn test_on(self, plan: Plan) -> Test {
        self.over(&Arc::new(plan.finished()))
    }

    /// Its test, on the plan or on one that the law makes of it.
    pub(crate) fn over(mut self, plan: &Arc<Plan>) -> Test {
        let own = self.mirrored_plan(plan).or_else(|| self.plan_with_fresh_starts(plan));
        Test { plan: own.map_or_else(|| plan.clone(), Arc::new), declaration: Arc::new(self) }
    }
}

/// Calls a user's closure. Unlike a stored `Fn`, it lets the closure return a borrow.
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

pub fn text(value: &dyn std::fmt::Debug) -> String {
    crate::host::debug_text::of(value)
}

/// The future of an async call that is one of a group.
pub fn task<'a>(call: impl Future<Output = Reply> + 'a) -> Task<'a> {
    Box::pin(call)
}

/// Implemented by the block that gives a type its `view`. `Block` is a type of that block's own.
#[diagnostic::on_unimplemented(
    message = "this law compares states, and `{Self}` has neither `PartialEq` nor a view",
    label = "needs to compare two values of `{Self}`",
    note = "derive `PartialEq`, write `#[autotest(view = |s| …)]` on a block, or give the law a part: `|s| &s.field`"
)]
pub trait HasView<Block> {}

/// The type of the events that `first` would find.
pub fn event_type<E>(_first: impl Fn(&dyn Any) -> Option<Tag<E>>) -> Tag<E> {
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
