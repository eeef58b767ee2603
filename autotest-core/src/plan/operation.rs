//! One constructor, method or clock, with its types erased.

use super::overlap::MakePortable;
use super::restarts::Reopening;
use super::{Context, Output, Predicate, Sharing, Slot, Verdict, cast};
use crate::draw::Source;
use crate::host::Skip;
use crate::sketch::{Callee, FunctionSketch};
use std::any::Any;
use std::marker::PhantomData;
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

impl Answer {
    /// Whether it is a refusal, if the call has changed nothing that matters.
    #[inline(always)]
    pub(crate) fn may_be_refusal(self) -> bool {
        matches!(self, Self::Err | Self::None)
    }
}

/// The part that an operation plays in a case. Starts come first, simplest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A free function, whose one call is the whole case.
    Function,
    Constructor,
    /// A start that is its one argument. It may be invalid, and is then drawn again.
    Generated,
    Method,
    /// Lets virtual time pass. It takes one `Duration`.
    Wait,
    /// Brings the value back from what is durable. It takes nothing.
    Restart,
}

/// Where `cancel` was asked for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cancellation {
    OfMethod,
    OfBlock,
}

/// Holds an `Option` of an operation's tuple of arguments.
pub(crate) type Arguments = Box<dyn Any>;

/// The arguments of the call that a law is judging.
pub fn arguments<A: 'static>(arguments: &dyn Any) -> &A {
    cast::<Option<A>>(arguments).as_ref().expect(OWN_ARGUMENTS)
}

/// The arguments of a call that is about to be made.
pub fn arguments_mut<A: 'static>(arguments: &mut dyn Any) -> &mut A {
    arguments.downcast_mut::<Option<A>>().and_then(Option::as_mut).expect(OWN_ARGUMENTS)
}

/// A start is given `()` for a state.
pub(crate) trait Body: Send + Sync {
    fn no_arguments(&self) -> Arguments;
    /// Draws the arguments. With `checked`, it also asks the precondition.
    fn draw(&self, state: &dyn Any, source: &mut Source, into: &mut dyn Any, checked: bool) -> bool;
    fn allows(&self, state: &dyn Any, arguments: &dyn Any) -> bool;
    /// Leaves the slot empty if the call consumed the state and gave none back. A body that judges its own call, as a
    /// free function's does, gives that verdict.
    fn perform(&self, slot: &mut Slot, arguments: &mut dyn Any, context: Context<'_>) -> Verdict<Output>;
}

pub type Precondition<A> = Option<fn(&dyn Any, &A) -> bool>;

struct Typed<A, D, P> {
    draw: D,
    requires: Precondition<A>,
    perform: P,
    arguments: PhantomData<fn() -> A>,
}

const OWN_ARGUMENTS: &str = "an operation is given only the arguments that it drew";

impl<A: 'static, D, P> Body for Typed<A, D, P>
where
    D: Fn(&dyn Any, &mut Source) -> Option<A> + Send + Sync,
    P: Fn(&mut Slot, A, Context<'_>) -> Verdict<Output> + Send + Sync,
{
    fn no_arguments(&self) -> Arguments {
        Box::new(None::<A>)
    }

    fn draw(&self, state: &dyn Any, source: &mut Source, into: &mut dyn Any, checked: bool) -> bool {
        let Some(drawn) = (self.draw)(state, source) else { return false };
        if let (true, Some(requires)) = (checked, self.requires)
            && !requires(state, &drawn)
        {
            source.skip = Skip::Requires;
            return false;
        }
        let Some(place) = into.downcast_mut() else { unreachable!("{OWN_ARGUMENTS}") };
        *place = Some(drawn);
        true
    }

    fn allows(&self, state: &dyn Any, held: &dyn Any) -> bool {
        match self.requires {
            Some(requires) => requires(state, arguments(held)),
            None => true,
        }
    }

    fn perform(&self, slot: &mut Slot, arguments: &mut dyn Any, context: Context<'_>) -> Verdict<Output> {
        let Some(held) = arguments.downcast_mut::<Option<A>>() else { unreachable!("{OWN_ARGUMENTS}") };
        let Some(arguments) = held.take() else { unreachable!("{OWN_ARGUMENTS}") };
        (self.perform)(slot, arguments, context)
    }
}

pub struct Operation {
    pub(crate) name: String,
    pub(crate) role: Role,
    /// The trait that it belongs to, or nothing.
    pub(crate) owner: &'static str,
    /// Whether it takes `self` by value.
    pub(crate) consumes: bool,
    /// Whether its arguments are drawn from the state.
    pub(crate) reads_state: bool,
    /// Whether it only reads the state, and is called for the sake of its own laws.
    pub(crate) is_query: bool,
    /// Whether it is no operation of the type, and is called only by a law about every method.
    pub(crate) is_incidental: bool,
    /// Whether the state has a say in its arguments, or in whether it may be called.
    pub(crate) is_guarded: bool,
    pub(crate) cancellation: Option<Cancellation>,
    /// Present if its calls may overlap others.
    pub(crate) sharing: Option<Sharing>,
    /// Present if its calls block until their precondition holds. It says whether one may begin all the same.
    pub(crate) may_wait: Option<Predicate>,
    /// Present if only this operation has found the type fit for threads.
    pub(crate) portable: Option<MakePortable>,
    /// Whether its body has no points, and whether its calls could overlap others if it had.
    pub(crate) lacks_points: bool,
    pub(crate) could_overlap: bool,
    /// The last line of its body, if that is one call of another function.
    pub(crate) hands_on_until: Option<u32>,
    /// Present on a constructor that is the restart, and on the operation that stands for it.
    pub(crate) reopening: Option<Reopening>,
    /// How a plain test makes its call.
    pub(crate) callee: Callee,
    pub(crate) body: Box<dyn Body>,
}

impl Operation {
    pub(crate) fn of<A: 'static>(
        name: &str,
        role: Role,
        draw: impl Fn(&dyn Any, &mut Source) -> Option<A> + Send + Sync + 'static,
        requires: Precondition<A>,
        perform: impl Fn(&mut Slot, A, &mut Context<'_>) -> Answer + Send + Sync + 'static,
    ) -> Self {
        Self::with_verdict(name, role, draw, requires, move |slot, arguments, mut context| {
            let answer = perform(slot, arguments, &mut context);
            Ok(context.finish(answer))
        })
    }

    /// One whose calls judge themselves.
    pub(crate) fn with_verdict<A: 'static>(
        name: &str,
        role: Role,
        draw: impl Fn(&dyn Any, &mut Source) -> Option<A> + Send + Sync + 'static,
        requires: Precondition<A>,
        perform: impl Fn(&mut Slot, A, Context<'_>) -> Verdict<Output> + Send + Sync + 'static,
    ) -> Self {
        Self::with_body(name, role, Box::new(Typed { draw, requires, perform, arguments: PhantomData }))
    }

    pub(crate) fn with_body(name: &str, role: Role, body: Box<dyn Body>) -> Self {
        Self {
            name: name.to_owned(),
            role,
            owner: "",
            consumes: false,
            reads_state: false,
            is_query: false,
            is_incidental: false,
            is_guarded: false,
            cancellation: None,
            sharing: None,
            may_wait: None,
            portable: None,
            lacks_points: false,
            could_overlap: false,
            hands_on_until: None,
            reopening: None,
            callee: if role == Role::Generated { Callee::Generated } else { Callee::Unknown },
            body,
        }
    }

    /// Takes pointers, so that all the methods with the same types of arguments share their code.
    pub fn new<A: 'static>(
        name: &str,
        role: Role,
        draw: fn(&dyn Any, &mut Source) -> Option<A>,
        requires: Precondition<A>,
        perform: fn(&mut Slot, A, &mut Context<'_>) -> Answer,
    ) -> Self {
        Self::of(name, role, draw, requires, perform)
    }

    /// A way for time to pass. The engine picks the waits, so nothing is drawn here.
    pub fn clock(
        name: &str,
        perform: impl Fn(&mut Slot, (Duration,), &mut Context<'_>) -> Answer + Send + Sync + 'static,
    ) -> Self {
        Self::of(name, Role::Wait, |_, _| None, None, perform)
    }

    /// A start that `draw` makes up.
    pub(crate) fn generated<S: 'static>(
        name: &str,
        draw: impl Fn(&mut Source) -> Option<S> + Send + Sync + 'static,
    ) -> Self {
        Self::of(
            name,
            Role::Generated,
            move |_, source| draw(source),
            None,
            |slot, start, _| {
                slot.put(start);
                Answer::Done
            },
        )
    }

    /// A start that is always the same.
    pub(crate) fn fixed<S: 'static>(name: &str, make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        Self::of(
            name,
            Role::Constructor,
            |_, _| Some(()),
            None,
            move |slot, (), _| {
                slot.put(make());
                Answer::Done
            },
        )
    }

    pub fn of_trait(self, owner: &'static str) -> Self {
        Self { owner, ..self }
    }

    pub fn sketched(self, sketch: Option<&'static FunctionSketch>) -> Self {
        Self { callee: sketch.map_or(Callee::Unknown, Callee::Function), ..self }
    }

    pub fn consuming(self) -> Self {
        Self { consumes: true, ..self }
    }

    pub fn reading_state(self) -> Self {
        Self { reads_state: true, is_guarded: true, ..self }
    }

    pub fn guarded(self) -> Self {
        Self { is_guarded: true, ..self }
    }

    pub fn cancellable(self, how: Cancellation) -> Self {
        self.cancellable_if(true, how)
    }

    pub fn cancellable_if(self, is_async: bool, how: Cancellation) -> Self {
        Self { cancellation: is_async.then_some(how), ..self }
    }

    pub fn without_points(self, lacks_points: bool, could_overlap: bool) -> Self {
        Self { lacks_points, could_overlap, ..self }
    }

    pub fn handing_on(self, last_line: u32) -> Self {
        Self { hands_on_until: Some(last_line), ..self }
    }

    pub fn incidental(self) -> Self {
        Self { is_incidental: true, ..self }
    }

    pub fn query(self, is_query: bool) -> Self {
        Self { is_query, ..self }
    }
}
