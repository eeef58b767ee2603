//! Has threads wait for their turn, so that one runs at a time.

use super::grace::Suspects;
use super::table::{Activity, Awaited, Deadline, Table, Thread, ThreadId};
use super::{World, lock};
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Threads that hand the turn on so often without a pause are taken never to come to rest.
const MOST_TURNS: u64 = 100_000;

pub(super) static SCHEDULER: Scheduler = Scheduler::new();

/// Where one thread waits. It is not `park`, which would swallow an `unpark` that was meant for the thread's own code.
#[derive(Default)]
pub(super) struct Turnstile {
    is_open: Mutex<bool>,
    opening: Condvar,
}

impl Turnstile {
    fn open(&self) {
        *lock(&self.is_open) = true;
        self.opening.notify_one();
    }

    fn pass(&self, timeout: Option<Duration>) {
        let is_open = lock(&self.is_open);
        let mut is_open = match timeout {
            _ if *is_open => is_open,
            Some(timeout) => self.opening.wait_timeout(is_open, timeout).unwrap_or_else(PoisonError::into_inner).0,
            None => self.opening.wait(is_open).unwrap_or_else(PoisonError::into_inner),
        };
        *is_open = false;
    }
}

pub(super) struct Scheduler(Mutex<Table>);

/// Opens the turnstiles once the table is unlocked, as a thread that was woken before would only wait for it.
pub(super) struct LockedTable<'a>(Option<MutexGuard<'a, Table>>);

const HELD: &str = "the table is locked until its guard is dropped";

impl Deref for LockedTable<'_> {
    type Target = Table;

    fn deref(&self) -> &Table {
        self.0.as_ref().expect(HELD)
    }
}

impl DerefMut for LockedTable<'_> {
    fn deref_mut(&mut self) -> &mut Table {
        self.0.as_mut().expect(HELD)
    }
}

impl Drop for LockedTable<'_> {
    fn drop(&mut self) {
        let turnstiles = self.0.take().map(|mut table| std::mem::take(&mut table.turnstiles));
        turnstiles.iter().flatten().for_each(|turnstile| turnstile.open());
    }
}

/// How a wait ended.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Waking {
    /// As with any futex, that may be for no reason.
    Woken,
    TimedOut,
    Needless,
}

impl Scheduler {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(Table::new()))
    }

    pub(super) fn table(&self) -> LockedTable<'_> {
        LockedTable(Some(lock(&self.0)))
    }

    /// Locks the table, once a thread that had gone astray has the turn again.
    pub(super) fn check_in(&self, me: ThreadId) -> LockedTable<'_> {
        self.await_turn(self.table(), me)
    }

    /// Returns at once for a thread that takes no turns.
    pub(super) fn await_turn<'a>(&'a self, mut table: LockedTable<'a>, me: ThreadId) -> LockedTable<'a> {
        while table.running != Some(me) {
            let Some(thread) = table.get(me).filter(|thread| thread.freedom.is_none()) else { break };
            // It may even have lost its turn before it woke to take it.
            if thread.activity == Activity::Astray {
                table.make_ready(me);
                continue;
            }
            let turnstile = Arc::clone(&thread.turnstile);
            drop(table);
            turnstile.pass(None);
            table = self.table();
        }
        table
    }

    /// Waits, if that `is_needed` at a moment when no wake-up can come. The driver runs `idle` for as long as it waits,
    /// which is told whether the wait is over.
    pub(super) fn wait(
        &self,
        me: ThreadId,
        awaited: Awaited,
        timeout: Option<(Arc<World>, Duration)>,
        is_needed: impl FnOnce() -> bool,
        idle: impl Fn(&dyn Fn() -> bool),
    ) -> Option<Waking> {
        let mut table = self.check_in(me);
        let is_free = table.get(me)?.freedom.is_some();
        if !is_needed() {
            return Some(Waking::Needless);
        }
        let deadline = timeout.map(|(world, timeout)| {
            let world = table.world_of(me).unwrap_or(world);
            let due = world.elapsed() + timeout;
            if is_free { Deadline::Real(Instant::now() + timeout) } else { Deadline::Virtual(world, due) }
        });
        table.begin_wait(me, awaited, deadline);
        if table.driver == Some(me) {
            drop(table);
            let is_over = || self.table().get(me).is_none_or(|driver| driver.wait.is_none());
            while !is_over() {
                idle(&is_over);
            }
            // Once its wait is over, the monitor may take its turn.
            table = self.check_in(me);
            table.ready.retain(|&other| other != me);
            table.change(me, |driver| driver.activity = Activity::Running);
        } else {
            if !is_free {
                table.pass_the_turn();
            }
            table = self.await_waking(table, me);
        }
        let has_timed_out = table.get(me).is_some_and(|thread| thread.has_timed_out);
        Some(if has_timed_out { Waking::TimedOut } else { Waking::Woken })
    }

    /// Returns once the wait is over. Meanwhile the thread may be set free, and be invited back.
    fn await_waking<'a>(&'a self, mut table: LockedTable<'a>, me: ThreadId) -> LockedTable<'a> {
        loop {
            table = self.await_turn(table, me);
            let Some(Thread { wait: Some((awaited, deadline)), turnstile, .. }) = table.get(me) else { return table };
            let left = match deadline {
                Some(Deadline::Real(due)) => Some(due.saturating_duration_since(Instant::now())),
                _ => None,
            };
            match awaited {
                _ if left == Some(Duration::ZERO) => table.end_wait(me, true),
                // It goes on to the real join.
                Awaited::End(_) => table.end_wait(me, false),
                Awaited::Input(probe, _) => {
                    let probe = Arc::clone(probe);
                    drop(table);
                    let has_input = probe(left);
                    table = self.table();
                    if has_input && table.get(me).is_some_and(|it| it.freedom.is_some() && it.wait.is_some()) {
                        table.invite(me);
                        table.wake(me, false);
                    }
                }
                Awaited::Word(..) | Awaited::Time => {
                    let turnstile = Arc::clone(turnstile);
                    drop(table);
                    turnstile.pass(left);
                    table = self.table();
                }
            }
        }
    }

    /// Lets the `whom`th of the ready threads go on, and all that are ready before this one does.
    pub(super) fn give_way(&self, me: ThreadId, whom: usize) {
        let mut table = self.check_in(me);
        if table.running == Some(me) && !table.ready.is_empty() {
            let whom = whom % table.ready.len();
            table.ready.rotate_left(whom);
            table.make_ready(me);
            table.pass_the_turn();
            self.await_turn(table, me);
        }
    }

    /// For the driver: lets the others run until all wait, or until its own wait ends.
    pub(super) fn run_others(&self, me: ThreadId) -> Suspects {
        let mut table = self.check_in(me);
        let was_waiting = table.get(me).is_some_and(|driver| driver.wait.is_some());
        let first_turn = table.turns;
        while table.running == Some(me) && table.turns - first_turn < MOST_TURNS {
            // Asked first, as whoever writes does so before going quiet.
            let suspects = table.suspects();
            if table.ready.is_empty() {
                table.poll_inputs();
            }
            if table.ready.is_empty() || (was_waiting && table.get(me).is_some_and(|it| it.wait.is_none())) {
                return suspects;
            }
            table.turn_limit = first_turn + MOST_TURNS;
            table.pass_the_turn();
            table = self.await_turn(table, me);
            table.turn_limit = u64::MAX;
        }
        table.suspects()
    }
}
