//! One constructor, method or clock, with its types erased.

use crate::Source;
use crate::report::Text;
use crate::runtime::{self, Runtime};
use crate::source::{Constants, Skip};
use crate::trial::Phase;
use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

/// How a call came back.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Answer {
    /// With anything but an `Err` or an `Option`.
    Done,
    Err,
    Some,
    None,
}

/// The part that an operation plays in a case. Starts come first, simplest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Constructor,
    /// A start that is its one argument. It may be invalid, and is then drawn again.
    Generated,
    Method,
    /// Lets virtual time pass. It takes one `Duration`.
    Wait,
}

/// Holds an `Option` of an operation's tuple of arguments.
pub(crate) type Arguments = Box<dyn Any>;

/// Gives the text of a value that breaks the law.
type Inspector = Box<dyn Fn(&dyn Any) -> Option<Text>>;

/// What a call may use, and where it leaves what it returned.
pub struct Context {
    pub(crate) source: Source,
    pub(crate) runtime: Option<Runtime>,
    pub(crate) wants_text: bool,
    pub(crate) result_text: Option<String>,
    /// The result is more than a flag, so the search reads it for values.
    pub(crate) result_has_values: bool,
    pub(crate) wants_result: bool,
    pub(crate) result: Option<Box<dyn Any>>,
    pub(crate) inspector: Option<Inspector>,
    /// The first value that the inspector refused.
    pub(crate) offender: Option<Text>,
    /// Stands for the kind of result that a function first gave in this case.
    pub(crate) outcome: Cell<Option<u64>>,
}

impl Context {
    pub(crate) fn new(constants: Arc<Constants>) -> Self {
        let source = Source::new(constants);
        Self {
            source,
            runtime: None,
            wants_text: false,
            result_text: None,
            result_has_values: false,
            wants_result: false,
            result: None,
            inspector: None,
            offender: None,
            outcome: Cell::new(None),
        }
    }

    /// Shows the law a value of its type that the call returned or changed, besides the state itself.
    pub fn inspect(&mut self, value: &dyn Any) {
        if let (Some(inspector), None) = (&self.inspector, &self.offender) {
            self.offender = inspector(value);
        }
    }

    pub fn block_on<F: IntoFuture>(&self, future: F) -> F::Output {
        runtime::block_on(self.runtime.as_ref(), future)
    }
}

pub(crate) trait Body<S>: Send + Sync {
    fn no_arguments(&self) -> Arguments;
    /// Draws the arguments. With `checked`, it also asks the precondition. A constructor has no `state`.
    fn draw(&self, state: Option<&S>, source: &mut Source, into: &mut dyn Any, checked: bool) -> bool;
    fn allows(&self, state: Option<&S>, arguments: &dyn Any) -> bool;
    /// Leaves the slot empty if the call consumed the state and gave none back.
    fn perform(&self, slot: &mut Option<S>, arguments: &mut dyn Any, context: &mut Context) -> Answer;
    /// Draws the arguments and, if they are allowed, performs the call.
    fn call(&self, slot: &mut Option<S>, context: &mut Context, phase: &mut Phase) -> Option<Answer>;
}

struct Typed<A, D, R, P> {
    draw: D,
    requires: R,
    perform: P,
    arguments: PhantomData<fn() -> A>,
}

const OWN_ARGUMENTS: &str = "an operation is given only the arguments that it drew";

impl<S: 'static, A: 'static, D, R, P> Body<S> for Typed<A, D, R, P>
where
    D: Fn(Option<&S>, &mut Source) -> Option<A> + Send + Sync,
    R: Fn(Option<&S>, &A) -> bool + Send + Sync,
    P: Fn(&mut Option<S>, A, &mut Context) -> Answer + Send + Sync,
{
    fn no_arguments(&self) -> Arguments {
        Box::new(None::<A>)
    }

    fn draw(&self, state: Option<&S>, source: &mut Source, into: &mut dyn Any, checked: bool) -> bool {
        let Some(drawn) = (self.draw)(state, source) else { return false };
        if checked && !(self.requires)(state, &drawn) {
            source.skip = Skip::Requires;
            return false;
        }
        let Some(slot) = into.downcast_mut::<Option<A>>() else { unreachable!("{OWN_ARGUMENTS}") };
        *slot = Some(drawn);
        true
    }

    fn allows(&self, state: Option<&S>, arguments: &dyn Any) -> bool {
        (self.requires)(state, crate::support::arguments(arguments))
    }

    fn perform(&self, slot: &mut Option<S>, arguments: &mut dyn Any, context: &mut Context) -> Answer {
        let Some(held) = arguments.downcast_mut::<Option<A>>() else { unreachable!("{OWN_ARGUMENTS}") };
        let Some(arguments) = held.take() else { unreachable!("{OWN_ARGUMENTS}") };
        (self.perform)(slot, arguments, context)
    }

    fn call(&self, slot: &mut Option<S>, context: &mut Context, phase: &mut Phase) -> Option<Answer> {
        let arguments = (self.draw)(slot.as_ref(), &mut context.source)?;
        if !(self.requires)(slot.as_ref(), &arguments) {
            context.source.skip = Skip::Requires;
            return None;
        }
        *phase = Phase::Call;
        Some((self.perform)(slot, arguments, context))
    }
}

pub struct Operation<S> {
    pub(crate) name: String,
    pub(crate) role: Role,
    /// The trait that it belongs to, or nothing.
    pub owner: &'static str,
    /// Whether it takes `self` by value.
    pub consumes: bool,
    /// Whether its arguments are drawn from the state.
    pub reads_state: bool,
    /// Whether it only reads the state, and is called for the sake of its own laws.
    pub is_query: bool,
    pub(crate) body: Box<dyn Body<S>>,
}

impl<S: 'static> Operation<S> {
    pub fn new<A: 'static>(
        name: &str,
        role: Role,
        draw: impl Fn(Option<&S>, &mut Source) -> Option<A> + Send + Sync + 'static,
        requires: impl Fn(Option<&S>, &A) -> bool + Send + Sync + 'static,
        perform: impl Fn(&mut Option<S>, A, &mut Context) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let body = Box::new(Typed { draw, requires, perform, arguments: PhantomData });
        Self { name: name.to_owned(), role, owner: "", consumes: false, reads_state: false, is_query: false, body }
    }

    /// A way for time to pass. The engine picks the waits, so nothing is drawn here.
    pub fn clock(
        name: &str,
        perform: impl Fn(&mut Option<S>, (Duration,), &mut Context) -> Answer + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, Role::Wait, |_, _| None, |_, _| true, perform)
    }

    /// A start that `draw` makes up.
    pub(crate) fn generated(name: &str, draw: impl Fn(&mut Source) -> Option<S> + Send + Sync + 'static) -> Self {
        let perform = |slot: &mut Option<S>, start, _: &mut Context| {
            *slot = Some(start);
            Answer::Done
        };
        Self::new(name, Role::Generated, move |_, source| draw(source), |_, _| true, perform)
    }

    /// A start that is always the same.
    pub(crate) fn fixed(name: &str, make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        let perform = move |slot: &mut Option<S>, (), _: &mut Context| {
            *slot = Some(make());
            Answer::Done
        };
        Self::new(name, Role::Constructor, |_, _| Some(()), |_, ()| true, perform)
    }
}
