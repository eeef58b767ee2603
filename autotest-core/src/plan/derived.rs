//! Plans that a law makes of a type's plan, to call something other than its operations as they are.

use super::{Arguments, Body, Context, Menu, Operation, Output, Plan, Slot, Verdict};
use crate::draw::Source;
use std::any::Any;
use std::sync::Arc;

/// A start or an operation of another plan.
#[derive(Clone)]
pub(crate) struct Original {
    pub plan: Arc<Plan>,
    menu: fn(&Plan) -> &Menu,
    index: usize,
}

impl Original {
    pub(crate) fn get(&self) -> &Operation {
        &(self.menu)(&self.plan).all[self.index]
    }

    /// The same operation, to be neither cancelled nor overlapped.
    pub(crate) fn copy(&self) -> Operation {
        self.performed_by(|original, slot, arguments, context| original.get().body.perform(slot, arguments, context))
    }

    /// One with the same arguments that does something else with them.
    pub(crate) fn performed_by(
        &self,
        perform: impl Fn(&Self, &mut Slot, &mut dyn Any, Context<'_>) -> Verdict<Output> + Send + Sync + 'static,
    ) -> Operation {
        let Operation { ref name, role, owner, consumes, reads_state, is_query, is_guarded, .. } = *self.get();
        let plain = Operation::with_body(name, role, Box::new(Delegate(self.clone(), perform)));
        Operation { owner, consumes, reads_state, is_query, is_guarded, ..plain }
    }

    /// A start is given `()` for a state, wherever it is called.
    fn basis<'a>(&self, state: &'a dyn Any) -> &'a dyn Any {
        if self.get().role < super::Role::Method { &() } else { state }
    }
}

struct Delegate<P>(Original, P);

impl<P: Fn(&Original, &mut Slot, &mut dyn Any, Context<'_>) -> Verdict<Output> + Send + Sync> Body for Delegate<P> {
    fn no_arguments(&self) -> Arguments {
        self.0.get().body.no_arguments()
    }

    fn draw(&self, state: &dyn Any, source: &mut Source, into: &mut dyn Any, checked: bool) -> bool {
        self.0.get().body.draw(self.0.basis(state), source, into, checked)
    }

    fn allows(&self, state: &dyn Any, arguments: &dyn Any) -> bool {
        self.0.get().body.allows(self.0.basis(state), arguments)
    }

    fn perform(&self, slot: &mut Slot, arguments: &mut dyn Any, context: Context<'_>) -> Verdict<Output> {
        (self.1)(&self.0, slot, arguments, context)
    }
}

impl Operation {
    pub(crate) fn takes_nothing(&self) -> bool {
        self.body.no_arguments().is::<Option<()>>()
    }
}

impl Plan {
    /// A plan of the same type with the same settings, and as yet no starts or operations.
    pub(crate) fn emptied(self: &Arc<Self>) -> Self {
        let (mut plan, original) = (Self::new(self.id, self.type_name), self.clone());
        (plan.traits, plan.settings, plan.view) = (self.traits, self.settings, self.view.clone());
        (plan.constants, plan.problems) = (self.constants.clone(), self.problems.clone());
        plan.omissions.others.clone_from(&self.omissions.others);
        plan.valid_if(move |state| original.is_valid(state));
        plan
    }

    pub(crate) fn original_starts(self: &Arc<Self>) -> impl Iterator<Item = Original> {
        (0..self.starts.all.len()).map(|index| Original { plan: self.clone(), menu: |plan| &plan.starts, index })
    }

    pub(crate) fn original_operations(self: &Arc<Self>) -> impl Iterator<Item = Original> {
        let indices = 0..self.operations.all.len();
        indices.map(|index| Original { plan: self.clone(), menu: |plan| &plan.operations, index })
    }
}
