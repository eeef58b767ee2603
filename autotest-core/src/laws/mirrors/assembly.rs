//! The plan whose starts and operations call both sides.

use super::ids::{Id, Minted};
use super::{Comparison, Findings, Mirroring, Model, Sides};
use crate::draw::Source;
use crate::host::Skip;
use crate::plan::{Lens, Operation, Plan, Precondition, Role, Traits};
use crate::sketch::FunctionSketch;
use std::any::Any;
use std::sync::Arc;

/// How a function takes the value.
#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    None,
    Shared,
    Mutable,
    Value,
}

/// A function that is mirrored.
#[derive(Clone, Copy)]
pub struct Mirrored {
    pub name: &'static str,
    /// Its trait, or nothing.
    pub owner: &'static str,
    /// Its place in its block.
    pub position: usize,
    pub receiver: Receiver,
    /// What the model does in its place, and whether the user wrote that.
    pub words: &'static str,
    pub has_closure: bool,
    pub is_query: bool,
    pub reads_state: bool,
    pub sketch: Option<&'static FunctionSketch>,
}

/// All that a call needs for its verdict.
pub(super) struct Terms {
    pub function: Mirrored,
    pub lens: Lens,
    pub model: Model,
    pub findings: Arc<Findings>,
    pub sets_overflows_aside: bool,
}

/// Gathers the mirrored functions of a type's blocks.
pub struct Mirror {
    pub plan: Plan,
    /// How a value of the type itself is shown.
    lens: Lens,
    model: Model,
    findings: Arc<Findings>,
    /// Those of the present block, which come in the order that the compiler needs.
    added: Vec<(usize, Operation)>,
}

impl Mirror {
    pub fn add<A: 'static>(
        &mut self,
        function: Mirrored,
        draw: impl Fn(&dyn Any, &mut Source) -> Option<A> + Send + Sync + 'static,
        requires: Precondition<A>,
        perform: impl Fn(&mut Sides, A, &mut Comparison<'_>) + Send + Sync + 'static,
    ) {
        let terms = self.terms(function);
        let role = if function.receiver == Receiver::None { Role::Constructor } else { Role::Method };
        // No mirrored call is made out of its place, so its precondition is asked only here.
        let draw = move |sides: &dyn Any, source: &mut Source| {
            let state = Sides::own_state(sides);
            let arguments = draw(state, source)?;
            if requires.is_some_and(|requires| !requires(state, &arguments)) {
                source.skip = Skip::Requires;
                return None;
            }
            Some(arguments)
        };
        let operation = Operation::with_verdict(function.name, role, draw, None, move |slot, arguments, context| {
            Sides::in_slot(slot, |sides| {
                let mut comparison = Comparison::new(&terms, context);
                perform(sides, arguments, &mut comparison);
                comparison.conclude(sides)
            })
        });
        self.push(function, operation);
    }

    pub(crate) fn has_model<M: 'static>(&self) -> bool {
        self.model.id == std::any::TypeId::of::<M>()
    }

    fn terms(&self, function: Mirrored) -> Terms {
        let sets_overflows_aside = self.plan.settings.extremes != crate::plan::Extremes::Fail;
        Terms {
            function,
            lens: self.lens.clone(),
            model: self.model.clone(),
            findings: self.findings.clone(),
            sets_overflows_aside,
        }
    }

    fn push(&mut self, function: Mirrored, operation: Operation) {
        let Mirrored { owner, is_query, reads_state, position, receiver, .. } = function;
        let consumes = receiver == Receiver::Value;
        let operation = operation.sketched(function.sketch);
        self.added.push((position, Operation { owner, is_query, reads_state, consumes, ..operation }));
    }

    /// Notes that an argument is a `T` for the type and a `U` for the model, so that such pairs are kept.
    pub fn takes<T: 'static, U: 'static>(&mut self) {
        self.plan.wants::<Id<T, U>>();
    }

    /// Notes that such pairs are ids, which only a call can make.
    pub fn mints<T: 'static, U: 'static>(&mut self) {
        self.plan.wants::<Minted<T, U>>();
    }

    pub(super) fn assemble(original: &Arc<Plan>, terms: &Mirroring, only: &[String], except: &[String]) -> Plan {
        let mut plan = original.emptied();
        // A model may have no `Clone`, so a value that was used up comes back by the same calls, as does its model.
        let mut lens = plan.lens();
        lens.traits.clone = lens.traits.clone.filter(|_| plan.view.is_some());
        plan.traits = Traits::default();
        plan.view = Some(lens.clone().inside(Sides::own_state));
        let mut mirror =
            Self { plan, lens, model: terms.model.clone(), findings: terms.findings.clone(), added: Vec::new() };
        terms.descriptions.iter().for_each(|describe| mirror.add_block(describe));
        mirror.pair_starts(original);
        let mut plan = mirror.plan;
        plan.problems.extend(misspelt(original, &plan, only, except));
        let is_in = |list: &[String], name: &str| list.iter().any(|listed| listed == name);
        plan.starts.all.retain(|start| !is_in(except, &start.name));
        plan.operations.all.retain(|it| !is_in(except, &it.name) && (only.is_empty() || is_in(only, &it.name)));
        plan.omissions.uncallable.retain(|omission| !is_in(except, omission.0));
        if plan.starts.all.is_empty() {
            plan.problems.push(format!(
                "`{}` and its model have no way to start together.{} Put a constructor in a block with this \
                 `#[mirrors]`, with `#[mirrors(|| …)]` on it if the model has none of that name, or give both types \
                 `Default`",
                plan.name,
                plan.omissions.of_starts()
            ));
        }
        plan
    }

    fn add_block(&mut self, describe: &dyn Fn(&mut Self)) {
        describe(self);
        self.added.sort_by_key(|added| added.0);
        for (_, new) in std::mem::take(&mut self.added) {
            // Two laws on one block may name the same model.
            let mut known = self.plan.starts.all.iter().chain(&self.plan.operations.all);
            if !known.any(|known| known.name == new.name && known.owner == new.owner) {
                self.plan.add(new);
            }
        }
    }

    /// Pairs the model's `Default` with the type's, and with a `start`, which replaces the rest. Where that leaves no
    /// start, it pairs with the constructors of other blocks that take nothing.
    fn pair_starts(&mut self, original: &Arc<Plan>) {
        let Some(model) = &self.model.start else { return };
        let starts = &mut self.plan.starts.all;
        let mut plain = Vec::from_iter(original.original_starts());
        plain.retain(|start| start.get().role == Role::Constructor && start.get().takes_nothing());
        let has = |name: &str| plain.iter().any(|start| start.get().name == name);
        if original.starts.all.len() == 1 && has("start") && starts.iter().all(|start| start.name != "start") {
            starts.clear();
        } else if !starts.is_empty() || has("default") {
            plain.retain(|start| start.get().name == "default" && starts.iter().all(|known| known.name != "default"));
        }
        starts.extend(plain.iter().map(|start| {
            let model = model.clone();
            let paired = start.performed_by(move |original, slot, arguments, context| {
                Sides::in_slot(slot, |sides| {
                    sides.model.0 = Some(model());
                    original.get().body.perform(&mut sides.own, arguments, context)
                })
            });
            Operation { callee: start.get().callee, ..paired }
        }));
    }
}

fn misspelt(original: &Plan, mirrored: &Plan, only: &[String], except: &[String]) -> Option<String> {
    let is_known = |name: &&String| {
        [original, mirrored].iter().any(|plan| {
            plan.starts.all.iter().chain(&plan.operations.all).any(|known| known.name == **name)
                || plan.omissions.uncallable.iter().any(|known| known.0 == *name)
                || plan.omissions.others.contains(&name.as_str())
        })
    };
    let name = only.iter().chain(except).find(|name| !is_known(name))?;
    let known = Vec::from_iter(mirrored.operations.all.iter().map(|operation| operation.name.as_str())).join(", ");
    Some(format!("`{name}` is not an operation of `{}`. Those that are mirrored are: {known}", original.name))
}
