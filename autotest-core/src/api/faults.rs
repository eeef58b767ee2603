//! Faults and free values that test code asks for by hand.

use crate::draw::effects::{self, Act, Effects};
use crate::gens::Generator;
use crate::host::Site;
use std::panic::Location;

#[track_caller]
fn caller() -> Site {
    let place = Location::caller();
    Site::new("", place.file(), place.line())
}

/// Whether something goes wrong here. In a case it may be `true`, and anywhere else it is `false`.
///
/// It is for fakes. `what` names the fault in reports and in tokens, as in `fault("disk is full")`.
#[track_caller]
pub fn fault(what: &str) -> bool {
    let Some(effects) = effects::current(true) else { return false };
    let Some((act, turn)) = effects.attempt(what) else { return false };
    if act != Act::Crash {
        effects.met(Act::Fail, turn, what, &caller());
    }
    act != Act::Crash
}

/// Any value of `generator` in a case, and its simplest value anywhere else.
///
/// It is for fakes whose answers vary: a short read, a price from a feed. The value is shrunk and replayed.
///
/// # Panics
///
/// If the generator has no value, as an empty range has none.
#[track_caller]
pub fn choose<G: Generator>(generator: G) -> G::Value {
    assert!(!generator.has_no_values(), "`choose` was given an empty range or list. Check for that before the call");
    Effects::choose(effects::current(false).as_ref(), &caller(), |source| source.draw(generator))
}
