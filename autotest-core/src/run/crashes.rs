//! Makes a call that may crash, and sees that the crash leaves no lock poisoned.
//!
//! Code with points shields each lock as it takes it. A lock that other code holds is poisoned, and the case then
//! starts again with that whole call shielded. This comes second, as all of such a call sees `thread::panicking()`.

use super::instance::Instance;
use crate::draw::effects::{self, Effects, warm_up};
use crate::host::fresh::{Mover, mover};
use crate::host::{Skip, panics};
use crate::plan::{Failure, FailureKind, Operation, Stop, Verdict};
use crate::tape::hash;
use std::cell::RefCell;
use std::collections::BTreeSet;

pub(super) const REFUSED_RESTART: &str =
    "Whatever a call leaves behind, even if it is cut short, must be fit to start from.";
const STATIC_LOCK: &str = "If that lock is a `static`, a crash may have poisoned it for good. Put `#[interruptible]` on \
                           the function that takes it.";

const CAUGHT_CRASH: &str = "Code without points caught a crash, and ran until it dropped the payload. If what it did \
                            then is the cause, put `#[interruptible]` on the function with the `catch_unwind`.";

thread_local!(static SHIELDS: RefCell<Shields> = RefCell::default());
pub(super) const SHIELDS_MOVER: Mover = mover!(SHIELDS);

/// The hashed name of an operation, and the function and the turn at which a script has it crash.
type Crash = (u32, (u32, u32));

#[derive(Default)]
struct Shields {
    /// The crashes that have poisoned a lock, in any case and in this one.
    known: BTreeSet<Crash>,
    needed: BTreeSet<Crash>,
    /// Those that have come without a shield in this run, and whether any has come at all.
    exposed: Vec<Crash>,
    has_crashed: bool,
}

impl Shields {
    fn raise_for(&mut self, crashes: impl IntoIterator<Item = Crash>) -> Verdict {
        self.needed.extend(crashes);
        self.known.extend(&self.needed);
        Stop::Again.raise()
    }

    /// A lock that `Debug` does not show is known to be poisoned only by what comes of that.
    fn review(&mut self, mut verdict: Verdict) -> Verdict {
        let exposed = std::mem::take(&mut self.exposed);
        let has_crashed = std::mem::take(&mut self.has_crashed);
        let was_swallowed = effects::take_swallowed_crash();
        let Err(Stop::Failed(failure)) = verdict.as_mut().map_err(Box::as_mut) else { return verdict };
        let is_about_poison = is_about_poison(failure);
        if !exposed.is_empty() && (is_about_poison || failure.advice == Some(REFUSED_RESTART)) {
            return self.raise_for(exposed);
        }
        if has_crashed && is_about_poison && failure.detail.contains("instance has previously been poisoned") {
            return Stop::Discarded(Skip::Because("a crash poisoned a `Once` or a lazy value of the state")).raise();
        }
        if is_about_poison && !self.known.is_empty() {
            failure.advice = Some(STATIC_LOCK);
        } else if was_swallowed {
            failure.advice = Some(CAUGHT_CRASH);
        }
        verdict
    }
}

fn is_about_poison(failure: &Failure) -> bool {
    matches!(failure.kind, FailureKind::Panic(..)) && failure.detail.to_lowercase().contains("poison")
}

fn shows_poison(instance: &Instance) -> bool {
    let text = instance.surroundings.entrance().enter(|| instance.plan.traits.show(instance.state()));
    text.contains("poisoned: true") || text.contains("PoisonError")
}

/// Has the `call` meet its effects. `None` if it did not return.
pub(super) fn risking<T>(
    instance: &mut Instance,
    operation: &Operation,
    effects: &Effects,
    call: impl FnOnce(&mut Instance) -> T,
) -> Verdict<Option<T>> {
    let Some(scripted) = effects.scripted_crash() else { return Ok(effects.around(|| call(instance))) };
    let name = hash::name(&operation.name);
    let crash = (name, scripted);
    let is_shielded = SHIELDS.with_borrow(|shields| shields.known.contains(&crash));
    let call = || effects.around(|| call(instance));
    let output = if is_shielded { panics::shielded(call) } else { call() };
    if effects.is_crash_put_off() {
        return Stop::Again.raise();
    }
    let met = effects.met_crash();
    let is_poisoned = met.is_some() && !is_shielded && shows_poison(instance);
    SHIELDS.with_borrow_mut(|shields| {
        shields.has_crashed |= met.is_some();
        match met {
            Some(met) if is_poisoned => return shields.raise_for([crash, (name, met)]),
            Some(met) if !is_shielded => shields.exposed.extend([crash, (name, met)]),
            // This time the crash has not come, so the call has seen a panic where there was none.
            None if is_shielded && !shields.needed.contains(&crash) => {
                shields.known.remove(&crash);
                return Stop::Again.raise();
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(output)
}

/// Ends a run of a case. Its verdict stands unless it may be down to the way that crashes are made.
pub(super) fn review(verdict: Verdict) -> Verdict {
    SHIELDS.with_borrow_mut(|shields| {
        let verdict = shields.review(verdict);
        let is_repeated = matches!(&verdict, Err(stop) if matches!(**stop, Stop::Again));
        if !is_repeated && !shields.needed.is_empty() {
            shields.needed.clear();
        }
        warm_up::end_run(is_repeated);
        verdict
    })
}
