//! Arguments of a type that has an `#[autotest]` block, made by that type's own constructors and calls.

use super::instance::Instance;
use crate::draw::{Builder, Mismatch, Source};
use crate::host::fresh::{Mover, mover};
use crate::plan::{Answer, Menu, Plan, Request, Role, registry};
use crate::sketch::Invocation;
use crate::tape::{Choice, Kind};
use crate::world::files::Disk;
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::sync::Arc;

const START_TRIES: usize = 20;
const MOST_CALLS: usize = 6;
/// A type whose methods take its own kind would otherwise be built without end. The deepest get no calls of their own.
const DEEPEST: u32 = 4;

thread_local! {
    /// Each type that has been asked about, with its plan if it can be built.
    static PLANS: RefCell<Vec<(TypeId, Option<Arc<Plan>>)>> = const { RefCell::new(Vec::new()) };
}
pub(super) const PLANS_MOVER: Mover = mover!(PLANS);

fn plan(id: TypeId) -> Option<Arc<Plan>> {
    let known = PLANS.with_borrow(|plans| plans.iter().find(|known| known.0 == id).map(|known| known.1.clone()));
    known.unwrap_or_else(|| {
        // Queries would add only cost, and so would a constructor that is called again.
        let plan =
            registry::plan_of(id).map(|plan| plan.keeping(|it| !it.is_query && it.reopening.is_none()).finished());
        let plan = plan.filter(|plan| !plan.starts.all.is_empty()).map(Arc::new);
        PLANS.with_borrow_mut(|plans| plans.push((id, plan.clone())));
        plan
    })
}

/// The type has turned out to have more blocks.
pub(crate) fn forget_plan(id: TypeId) {
    PLANS.with_borrow_mut(|plans| plans.retain(|known| known.0 != id));
}

/// Has the values of a type that no block describes be built by this plan.
pub(crate) fn build_by(id: TypeId, plan: Arc<Plan>) {
    forget_plan(id);
    PLANS.with_borrow_mut(|plans| plans.push((id, Some(plan))));
}

/// A source for the calls of a plan, which builds arguments and keeps the results that they want.
pub(super) fn source_for(plan: &Plan, disk: &Arc<Disk>) -> Source {
    let mut source = Source::new(plan.constants.clone());
    source.folders.disk = Some(Arc::clone(disk));
    source.handles.wanted.clone_from(&plan.wanted);
    source.builder = Some(&Registered);
    source
}

/// Builds the types whose blocks are registered.
struct Registered;

/// A value that is being built. Its tasks belong to the runtime of the case, whose next call tells of their panics.
struct Construction {
    instance: Instance,
    /// Takes what its calls return, which is no argument for the case.
    results: Source,
}

impl Builder for Registered {
    fn can_build(&self, id: TypeId) -> bool {
        plan(id).is_some()
    }

    fn build(&self, id: TypeId, source: &mut Source) -> Option<Box<dyn Any>> {
        let plan = plan(id).filter(|_| source.recorder.building < DEEPEST)?;
        source.recorder.building += 1;
        let outer_pen = source.pen().map(std::mem::take);
        let is_guided = source.is_searching() && source.chooser.prefers_own_constants();
        let outer = is_guided.then(|| std::mem::replace(&mut source.chooser.offered, Arc::clone(&plan.constants)));
        let results = Source::new(plan.constants.clone());
        let mut construction = Construction {
            instance: Instance::new(plan.clone(), Arc::default(), Disk::new(Arc::default(), None)),
            results,
        };
        let frame = source.open(Choice::new(Kind::Group, 0, 0, 0));
        construction.start(&plan.starts, source);
        construction.go_on(&plan.operations, source);
        source.close(frame);
        source.recorder.building -= 1;
        if let Some(outer) = outer {
            source.chooser.offered = outer;
        }
        source.mark_made_by_code();
        if let (Some(pen), Some(outer_pen)) = (source.pen(), outer_pen) {
            pen.end_building(outer_pen, id, plan.type_name);
        }
        if construction.results.handles.are_unique() {
            source.handles.keep_alive(Box::new(construction.results));
        }
        construction.instance.slot.0.take()
    }
}

impl Construction {
    fn start(&mut self, starts: &Menu, source: &mut Source) {
        for _ in 0..START_TRIES {
            let mark = source.position();
            let was_free = source.is_free();
            if self.call(starts, source) || !was_free {
                break;
            }
            source.rewind(mark);
        }
    }

    fn go_on(&mut self, operations: &Menu, source: &mut Source) {
        let frame = source.open(Choice::new(Kind::List, 0, 0, MOST_CALLS as i128));
        let has_operations = !operations.all.is_empty();
        let is_free = source.is_free() && source.recorder.building < DEEPEST - 1 && has_operations;
        let mut unfollowed = if is_free { source.chooser.calls_after_constructor(MOST_CALLS) } else { 0 };
        while !self.instance.slot.is_empty() && has_operations && (source.is_following() || unfollowed > 0) {
            unfollowed = unfollowed.saturating_sub(1);
            if !self.call(operations, source) {
                source.note(Mismatch::OutOfRange);
            }
        }
        source.close(frame);
    }

    /// Draws and makes one call, and says whether that left a value.
    fn call(&mut self, menu: &Menu, source: &mut Source) -> bool {
        let instance = &mut self.instance;
        let fallback = if source.is_searching() { source.chooser.rng.below(menu.all.len()) } else { 0 };
        let (frame, index) = menu.open(source, fallback);
        let operation = &menu.all[index];
        let mut arguments = operation.body.no_arguments();
        let is_drawn = operation.body.draw(instance.state(), source, &mut *arguments, true);
        source.close_if(is_drawn, frame);
        if !is_drawn {
            if let Some(pen) = source.pen() {
                pen.end_call(|_| None);
            }
            return false;
        }
        let spare = instance.spare_for(operation);
        // No law judges this call.
        let answer =
            instance.call(operation, &mut *arguments, &mut self.results, &Request::default()).map(|it| it.answer);
        if let Some(pen) = source.pen() {
            let is_refused = answer.ok().map(Answer::may_be_refusal);
            pen.end_call(|arguments| Some(Invocation { callee: operation.callee, arguments, is_refused }));
        }
        if instance.slot.is_empty() {
            instance.slot.0 = spare;
        }
        if operation.role == Role::Generated {
            instance.slot.0.take_if(|value| !instance.plan.is_valid(&**value));
        }
        !instance.slot.is_empty()
    }
}
