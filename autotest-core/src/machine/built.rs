//! Arguments of a type that has an `#[autotest]` block, made by that type's own constructors and calls.

use super::{Context, Operation, Plan, Role};
use crate::source::{Misfit, Source};
use crate::tape::{Choice, Kind};
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

const START_TRIES: usize = 20;
const MOST_CALLS: usize = 6;
/// A type whose methods take its own kind would otherwise be built without end.
const DEEPEST: u32 = 4;

thread_local! {
    /// For each type asked about, an `Option<Rc<Plan<_>>>`.
    static PLANS: RefCell<Vec<(TypeId, Box<dyn Any>)>> = const { RefCell::new(Vec::new()) };
}

fn plan<T: 'static>() -> Option<Rc<Plan<T>>> {
    let known = PLANS.with_borrow(|plans| {
        plans.iter().find(|known| known.0 == TypeId::of::<T>())?.1.downcast_ref::<Option<Rc<Plan<T>>>>().cloned()
    });
    known.unwrap_or_else(|| {
        let plan = crate::registry::plan_of::<T>()
            .map(Plan::without_queries)
            .map(Plan::finished)
            .filter(|plan| !plan.starts.is_empty())
            .map(Rc::new);
        PLANS.with_borrow_mut(|plans| plans.push((TypeId::of::<T>(), Box::new(plan.clone()))));
        plan
    })
}

pub(crate) fn is_buildable<T: 'static>() -> bool {
    plan::<T>().is_some()
}

/// `None` if the type has no block with a start, and `Some(None)` if no start gave a value.
pub(crate) fn build<T: 'static>(source: &mut Source) -> Option<Option<T>> {
    let plan = plan::<T>()?;
    if source.building >= DEEPEST {
        return Some(None);
    }
    source.building += 1;
    // Half the time the type's own code guides its arguments, as that is where it validates them.
    let is_guided = source.is_searching() && source.dice.chance(128);
    let outer = is_guided.then(|| std::mem::replace(&mut source.offered, Arc::clone(&plan.constants)));
    let frame = source.open(Choice::new(Kind::Group, 0, 0, 0));
    let mut slot = None;
    for _ in 0..START_TRIES {
        let (mark, was_free) = (source.tape.len(), source.is_free());
        if call(&plan, &plan.starts, &plan.start_names, &mut slot, source) || !was_free {
            break;
        }
        source.rewind(mark);
    }
    let calls = source.open(Choice::new(Kind::List, 0, 0, MOST_CALLS as i128));
    let is_free = source.is_free() && source.building < 3 && !plan.operations.is_empty() && source.dice.chance(140);
    let mut unfollowed = if is_free { 1 + source.dice.below(MOST_CALLS) } else { 0 };
    while slot.is_some() && !plan.operations.is_empty() && (source.is_following() || unfollowed > 0) {
        unfollowed = unfollowed.saturating_sub(1);
        if !call(&plan, &plan.operations, &plan.operation_names, &mut slot, source) {
            source.note(Misfit::OutOfRange);
        }
    }
    source.close(calls);
    source.close(frame);
    source.building -= 1;
    if let Some(outer) = outer {
        source.offered = outer;
    }
    if let Some(spoken) = &mut source.spoken {
        spoken.made_by_code = true;
    }
    Some(slot)
}

/// Draws and makes one call, and says whether that left a value.
fn call<T: 'static>(
    plan: &Plan<T>,
    among: &[Operation<T>],
    names: &[u32],
    slot: &mut Option<T>,
    source: &mut Source,
) -> bool {
    let fallback = if source.is_searching() { source.dice.below(among.len()) } else { 0 };
    let (frame, index) = source.open_variant(Kind::Call, among.len(), names, fallback);
    let (operation, mut arguments) = (&among[index], among[index].body.no_arguments());
    let spare = plan.traits.clone.filter(|_| operation.consumes).zip(slot.as_ref()).map(|(clone, value)| clone(value));
    if !operation.body.draw(slot.as_ref(), source, &mut *arguments, true) {
        source.abandon(frame);
        return false;
    }
    source.close(frame);
    let mut context = Context::new(source.constants.clone());
    operation.body.perform(slot, &mut *arguments, &mut context);
    if slot.is_none() {
        *slot = spare;
    }
    if operation.role == Role::Generated {
        slot.take_if(|value| !plan.is_valid(value));
    }
    slot.is_some()
}
