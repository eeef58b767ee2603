//! The laws. Each either watches the steps of a case, or runs an experiment from the state that a step reached.

mod atomic;
pub(crate) mod axis;
mod blindness;
mod confluent;
mod conserves;
mod ensures;
pub(crate) mod events;
pub(crate) mod function;
pub(crate) mod idempotent;
mod invariant;
pub(crate) mod lawful;
mod linearizable;
pub(crate) mod mirrors;
pub(crate) mod monotonic;
mod never_panics;
mod reading;
mod refusals;
pub(crate) mod reorder;
pub(crate) mod transitions;

use crate::plan::{Lens, Plan, Vacancy};

/// The lens that a law compares through: its own part, or the whole state.
fn comparing(part: &Option<Lens>, plan: &Plan) -> Result<Lens, String> {
    Some(part.clone().unwrap_or_else(|| plan.lens())).filter(Lens::can_compare).ok_or_else(|| {
        format!(
            "this law compares states of `{}`. Give it `PartialEq` (and on the builder, call `comparable`), or a \
             `view` whose value has it",
            plan.name
        )
    })
}

/// The vacancy of a law that has been exercised `times` times.
fn unless_exercised(times: u64, because: &str, next: &str) -> Option<Vacancy> {
    (times == 0).then(|| Vacancy::new(because, next))
}

/// The advice for a law whose calls never did anything.
const MAKE_IT_CHANGE: &str = "Add a start or an operation that gives the call something to do, or aim its arguments with \
    `#[with(…)]`. If `Debug` and `PartialEq` do not show the change, write `#[autotest(view = |s| …)]`.";
