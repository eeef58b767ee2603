//! Arguments of a type that has an `#[autotest]` block, made by that type's own constructors and calls.

use super::Instance;
use crate::draw::{Builder, Mismatch, Source};
use crate::plan::{Menu, Plan, Role, Slot, registry};
use crate::tape::{Choice, Kind};
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::sync::Arc;

const START_TRIES: usize = 20;
const MOST_CALLS: usize = 6;
/// A type whose methods take its own kind would otherwise be built without end.
const DEEPEST: u32 = 4;

thread_local! {
    /// Each type that has been asked about, with its plan if it can be built.
    static PLANS: RefCell<Vec<(TypeId, Option<Arc<Plan>>)>> = const { RefCell::new(Vec::new()) };
}

fn plan(id: TypeId) -> Option<Arc<Plan>> {
    let known = PLANS.with_borrow(|plans| plans.iter().find(|known| known.0 == id).map(|known| known.1.clone()));
    known.unwrap_or_else(|| {
        // Queries would add only cost.
        let plan = registry::plan_of(id).map(|plan| plan.keeping(|it| !it.is_query).finished());
        let plan = plan.filter(|plan| !plan.starts.all.is_empty()).map(Arc::new);
        PLANS.with_borrow_mut(|plans| plans.push((id, plan.clone())));
        plan
    })
}

/// The type has turned out to have more blocks.
pub(crate) fn forget_plan(id: TypeId) {
    PLANS.with_borrow_mut(|plans| plans.retain(|known| known.0 != id));
}

/// Has a [`Slot`] be built by this plan, which fills it with a value and its model.
pub(crate) fn build_slots_by(plan: Arc<Plan>) {
    forget_plan(TypeId::of::<Slot>());
    PLANS.with_borrow_mut(|plans| plans.push((TypeId::of::<Slot>(), Some(plan))));
}

/// Builds the types whose blocks are registered.
pub(super) struct Registered;

impl Builder for Registered {
    fn can_build(&self, id: TypeId) -> bool {
        plan(id).is_some()
    }

    fn build(&self, id: TypeId, source: &mut Source) -> Option<Box<dyn Any>> {
        let plan = plan(id).filter(|_| source.recorder.building < DEEPEST)?;
        source.recorder.building += 1;
        // Half the time the type's own code guides its arguments, as that is where it validates them.
        let is_guided = source.is_searching() && source.chooser.rng.chance(128);
        let outer = is_guided.then(|| std::mem::replace(&mut source.chooser.offered, Arc::clone(&plan.constants)));
        let mut instance = Instance::new(plan.clone(), Arc::default());
        instance.context.source.handles.wanted.clear();
        let frame = source.open(Choice::new(Kind::Group, 0, 0, 0));
        start(&mut instance, &plan, source);
        go_on(&mut instance, &plan, source);
        source.close(frame);
        source.recorder.building -= 1;
        if let Some(outer) = outer {
            source.chooser.offered = outer;
        }
        source.mark_made_by_code();
        let mut value = instance.slot.0.take();
        if id == TypeId::of::<Slot>() {
            value = value.map(|value| Box::new(Slot(Some(value), instance.slot.1.take())) as _);
        }
        if instance.context.source.handles.are_unique() {
            keep_alive(source, Box::new(instance));
        }
        value
    }
}

/// Holds on to what a constructor returned beside its value, such as the other end of a channel, until the case ends.
pub(crate) fn keep_alive(source: &mut Source, companion: Box<dyn Any>) {
    /// No argument has this type, so it stays among the handles.
    struct Companion {
        _held: Box<dyn Any>,
    }
    if !source.handles.wants(TypeId::of::<Companion>()) {
        source.handles.wanted.push(TypeId::of::<Companion>());
    }
    source.handles.offer(Box::new(Companion { _held: companion }), 0, None);
}

fn start(instance: &mut Instance, plan: &Plan, source: &mut Source) {
    for _ in 0..START_TRIES {
        let (mark, was_free) = (source.position(), source.is_free());
        if call(instance, &plan.starts, source) || !was_free {
            break;
        }
        source.rewind(mark);
    }
}

fn go_on(instance: &mut Instance, plan: &Plan, source: &mut Source) {
    let (frame, has_operations) =
        (source.open(Choice::new(Kind::List, 0, 0, MOST_CALLS as i128)), !plan.operations.all.is_empty());
    let is_free = source.is_free() && source.recorder.building < 3 && has_operations && source.chooser.rng.chance(140);
    let mut unfollowed = if is_free { 1 + source.chooser.rng.below(MOST_CALLS) } else { 0 };
    while !instance.slot.is_empty() && has_operations && (source.is_following() || unfollowed > 0) {
        unfollowed = unfollowed.saturating_sub(1);
        if !call(instance, &plan.operations, source) {
            source.note(Mismatch::OutOfRange);
        }
    }
    source.close(frame);
}

/// Draws and makes one call, and says whether that left a value.
fn call(instance: &mut Instance, menu: &Menu, source: &mut Source) -> bool {
    let fallback = if source.is_searching() { source.chooser.rng.below(menu.all.len()) } else { 0 };
    let (frame, index) = source.open_variant(Kind::Call, menu.all.len(), &menu.names, fallback);
    let (operation, mut arguments) = (&menu.all[index], menu.all[index].body.no_arguments());
    let spare = instance.spare_for(operation);
    if !operation.body.draw(instance.state(), source, &mut *arguments, true) {
        source.abandon(frame);
        return false;
    }
    source.close(frame);
    // Its tasks belong to the runtime of the case, whose next call tells of their panics.
    let _ = instance.call(operation, &mut *arguments);
    if instance.slot.is_empty() {
        instance.slot.0 = spare;
    }
    if operation.role == Role::Generated {
        instance.slot.0.take_if(|value| !instance.plan.is_valid(&**value));
    }
    !instance.slot.is_empty()
}
