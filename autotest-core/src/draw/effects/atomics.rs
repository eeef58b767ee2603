//! Atomic operations as points, in an instrumented build.
//!
//! A call may make thousands, so it stops at one only where its script says so. They are counted apart from other points,
//! which lets a token that needs none of them mean the same in any build.

use super::{AT_ATOMICS, Act, Effect, Effects, current};
use crate::host::instruments::{self, places};
use crate::host::threads;
use crate::world::{self, Usage};
use std::cell::Cell;
use std::collections::BTreeMap;

/// A thread that only reads, or keeps to one address, for so many operations is taken to be spinning. So is any after
/// very many.
const SPINNING: u32 = 400;
const VERY_MANY: u32 = 100_000;
/// How many operations of a call are kept for aiming, and how many for a report.
const MOST_KEPT: usize = 4096;
const MOST_TRACED: u32 = 300;

thread_local!(static STREAK: Cell<(usize, u32)> = const { Cell::new((0, 0)) });

#[derive(Debug, Clone, Copy)]
pub(crate) struct Access {
    address: usize,
    writes: bool,
}

/// The atomic operations of one call.
#[derive(Default)]
pub(super) struct AtomicLog {
    pub count: u32,
    pub accesses: Vec<Access>,
    /// The switch that is due at the one which the call has stopped at.
    pub due: Option<Effect>,
    is_traced: bool,
}

/// The addresses at which the order of these calls could matter: two use each, and one of them writes.
pub(crate) fn contested(calls: &[&[Access]]) -> impl Fn(Access) -> bool + use<> {
    let mut users = BTreeMap::<usize, (u8, bool)>::new();
    for (call, accesses) in calls.iter().enumerate() {
        for access in *accesses {
            let (callers, is_written) = users.entry(access.address).or_default();
            *callers |= 1 << call;
            *is_written |= access.writes;
        }
    }
    move |access| {
        users.get(&access.address).is_some_and(|&(callers, is_written)| callers.count_ones() > 1 && is_written)
    }
}

impl Access {
    pub(crate) fn reading(address: usize) -> Self {
        Self { address, writes: false }
    }
}

fn is_spinning(Access { address, writes }: Access) -> bool {
    let (latest, streak) = STREAK.get();
    let streak = if writes && address != latest { 0 } else { streak.saturating_add(1) };
    STREAK.set((address, streak));
    streak >= SPINNING
}

/// Is called before each atomic operation. Nothing may unwind from here.
pub(crate) extern "C" fn on_atomic(address: usize, writes: bool) {
    let is_in_a_job = threads::is_in_a_job();
    if (is_in_a_job || Usage::Threads.is_seen()) && world::is_inside() && instruments::is_of_the_code(address) {
        let access = Access { address, writes };
        if is_in_a_job { pass_in_a_group(access) } else { pass_beside_threads(access) }
    }
}

fn pass_in_a_group(access: Access) {
    let Some(effects) = current(false) else { return };
    let Some(mut playback) = effects.playback_unless_held() else { return };
    let (turn, due) = playback.count_atomic(Act::Switch);
    let log = &mut playback.atomics;
    if turn == 0 {
        STREAK.take();
    }
    log.accesses.extend((log.accesses.len() < MOST_KEPT).then_some(access));
    let stops = is_spinning(access) || due.is_some() || turn >= VERY_MANY;
    let is_traced = log.is_traced && (turn < MOST_TRACED || due.is_some());
    log.due = due;
    drop(playback);
    let site = if is_traced { places::capture(access.address) } else { places::UNKNOWN };
    if stops {
        threads::at_point(site);
    } else if is_traced {
        threads::note_passing(site);
    }
}

fn pass_beside_threads(access: Access) {
    if is_spinning(access) && world::is_thread_of_the_code() {
        world::pass_point();
    }
    let Some(effects) = current(false).filter(|it| it.expects(Act::GiveWay) && world::others_ready() > 0) else {
        return;
    };
    let Some(mut playback) = effects.playback_unless_held() else { return };
    let Some(effect) = playback.count_atomic(Act::GiveWay).1 else { return };
    let whom = effect.whom();
    let site = if playback.atomics.is_traced { places::capture(access.address) } else { places::UNKNOWN };
    playback.note(effect, "", site);
    drop(playback);
    world::give_way_to(whom);
}

impl super::playback::Playback {
    /// Gives its turn, and the effect of this kind that is due there.
    fn count_atomic(&mut self, occasion: Act) -> (u32, Option<Effect>) {
        let turn = self.atomics.count;
        self.atomics.count = turn.saturating_add(1);
        let is_due = |it: &&Effect| it.function == AT_ATOMICS && it.turn == turn && it.act.occasion() == occasion;
        (turn, self.script.effects.iter().find(is_due).cloned())
    }
}

impl Effects {
    /// Has the places of its atomic operations be kept for a report.
    pub(crate) fn trace_atomics(&self) {
        self.playback().atomics.is_traced = true;
    }

    pub(crate) fn accesses(&self) -> Vec<Access> {
        self.playback().atomics.accesses.clone()
    }
}
