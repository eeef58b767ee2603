//! The clock, the random numbers, the threads and the files of a case, for code that asks the system for them.
//!
//! The [`hooks`] take libc's calls, and hand those of a case's threads to [`calls`]. One thread runs at a time. The one
//! that runs the case is the *driver*: it has the turn whenever no other can go on, and only it moves a clock.

#![cfg_attr(not(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64")), allow(dead_code))]

pub(crate) mod calendar;
mod calls;
mod clock;
mod counter;
mod driver;
mod early;
pub(crate) mod files;
pub(crate) mod grace;
#[cfg_attr(not(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64")), path = "no_hooks.rs")]
pub mod hooks;
mod instance;
mod lives;
mod membership;
mod monitor;
mod restless;
mod scheduler;
mod table;
#[cfg(test)]
mod tests;
mod usage;

pub(crate) use calls::{give_way_to, others_ready};
pub(crate) use clock::{Jumps, has_leapt, never_go_back};
pub(crate) use driver::{Host, MOST_INSTANTS, Standstill, Stretch, end_case, hiring, is_stuck, open, run_others};
pub(crate) use early::EarlyWaking;
pub(crate) use instance::{Outset, Seed, World};
pub(crate) use lives::{birth_in_the_case, births, note_panic};
pub(crate) use membership::{Visit, current, is_driver, is_inside, is_thread_of_the_code, really, unnoticed};
pub(crate) use restless::{calm_down, pass_point};
pub(crate) use usage::Usage;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Takes a lock that hooks take too. They wake nobody who waits in a world, so the wait for it is a real one. None of
/// these locks guards anything that a panic could leave half done.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.try_lock().unwrap_or_else(|refusal| {
        drop(refusal);
        membership::in_private(|| mutex.lock()).unwrap_or_else(PoisonError::into_inner)
    })
}
