//! The effects that the threads of a world meet: those of the call or the wait during which they run.

use super::{Act, Effects, current};
use crate::host::Site;
use crate::world;
use std::sync::{Mutex, PoisonError};

/// The effects, and how many of the oldest threads meet them. A process that has worlds has one law.
static SHARED: Mutex<Option<(Effects, u64)>> = Mutex::new(None);

/// Puts back the effects that were shared before.
pub(crate) struct SharedEffects(Option<(Effects, u64)>);

fn replace(shared: Option<(Effects, u64)>) -> Option<(Effects, u64)> {
    std::mem::replace(&mut SHARED.lock().unwrap_or_else(PoisonError::into_inner), shared)
}

impl Drop for SharedEffects {
    fn drop(&mut self) {
        replace(self.0.take());
    }
}

/// Has the threads meet these effects until the result is dropped.
pub(crate) fn share(effects: Option<&Effects>) -> Option<SharedEffects> {
    Some(SharedEffects(replace(Some((effects.filter(|_| world::is_inside())?.clone(), u64::MAX)))))
}

/// The same for the threads that there are already, and no effects for later ones.
pub(crate) fn share_with_the_old(effects: Effects) -> Option<SharedEffects> {
    world::is_inside().then(|| SharedEffects(replace(Some((effects, world::births())))))
}

/// Those that this thread meets, if the code started it.
pub(super) fn shared() -> Option<Effects> {
    let birth = world::birth_in_the_case()?;
    let shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    shared.as_ref().filter(|(_, oldest)| birth <= *oldest).map(|(effects, _)| effects.clone())
}

/// Passes a point in code that has started threads, and gives way to one if the script says so.
pub(crate) fn meet_threads(site: &Site) {
    world::pass_point();
    let effects = current(false).filter(|effects| effects.expects(Act::GiveWay) && world::others_ready() > 0);
    effects.and_then(|effects| effects.gives_way(site)).into_iter().for_each(world::give_way_to);
}
