//! What the thread that runs a case does with its world: lets the other threads run, and lets time pass.

use super::grace::{Suspects, Wait};
use super::membership::{IDENTITY, in_private};
use super::scheduler::{SCHEDULER, Scheduler};
use super::table::{Deadline, Part, Thread, ThreadId, Writers};
use super::{Usage, World, calls, lives, restless};
use std::any::Any;
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// A call is taken to be stuck after the clock has moved this often, as it does for ever beside a ticking thread.
pub(crate) const MOST_INSTANTS: usize = 20_000;
/// A thread has so many of its timers to notice that its value has been dropped, or to wake a call that seems stuck.
const LAST_TIMERS: usize = 3;
const NAP: Duration = Duration::from_millis(1);

pub(super) static HOST: OnceLock<Host> = OnceLock::new();
static IS_STUCK: AtomicBool = AtomicBool::new(false);

thread_local!(pub(super) static IS_HIRING: Cell<bool> = const { Cell::new(false) });

/// What the world needs of the layers above it.
pub(crate) struct Host {
    /// Is called by a thread that starts another, and gives what that is to run first.
    pub bequeath: fn() -> Box<dyn FnOnce() + Send>,
    /// Says that the time which has just passed was the engine's, and not the call's.
    pub beat: fn(),
}

/// What ends a stretch of time.
pub(crate) struct Stretch<'a> {
    pub time: Option<Duration>,
    /// Is asked whenever the threads have run.
    pub is_done: &'a dyn Fn() -> bool,
    /// Sees each instant at which the clock stops, and says whether it may go on.
    pub look: &'a mut dyn FnMut(Duration) -> bool,
}

/// Why time has stopped passing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Standstill {
    Done,
    /// Nothing can happen any more, or the look said no.
    Stuck,
    /// Something outside may yet happen, but has been waited for long enough.
    Doubtful,
}

/// Makes this thread the driver, unless it is. What an earlier one has left goes its own way.
pub(crate) fn open(host: impl FnOnce() -> Host) {
    if IDENTITY.get().is_none() {
        HOST.get_or_init(host);
        IS_STUCK.store(false, Relaxed);
        IDENTITY.set(Some((in_private(|| SCHEDULER.appoint_driver()), Part::Driver)));
    }
}

/// Sets the threads of the case free.
pub(crate) fn end_case() {
    if let Some(me) = busy_driver() {
        in_private(|| {
            let mut table = SCHEDULER.check_in(me);
            if table.driver == Some(me) {
                table.end_case(|thread| thread.part != Part::Code);
            }
        });
    }
}

/// The threads that `start` starts are workers, and not the code's.
pub(crate) fn hiring<T>(start: impl FnOnce() -> T) -> T {
    IS_HIRING.set(true);
    let started = start();
    IS_HIRING.set(false);
    started
}

/// Whether the driver waits, inside a call, for something that can never come.
pub(crate) fn is_stuck() -> bool {
    IS_STUCK.load(Relaxed)
}

/// This thread, if it is a driver that may have company.
fn busy_driver() -> Option<ThreadId> {
    let (me, part) = IDENTITY.get().filter(|_| lives::has_company())?;
    (part == Part::Driver).then_some(me)
}

/// Lets the other threads run until all wait, and says who else might wake one.
pub(crate) fn run_others() -> Suspects {
    restless::calm_down();
    let suspects = busy_driver().map(|me| in_private(|| SCHEDULER.run_others(me))).unwrap_or_default();
    Suspects { unseen: calls::writers_to_pollers() == Writers::Anyone, ..suspects }
}

impl World {
    /// Lets the threads run, and moves the clock from timer to timer.
    pub(crate) fn pass_time(&self, stretch: Stretch<'_>) -> Standstill {
        restless::calm_down();
        let Some((me, _)) = IDENTITY.get() else { return Standstill::Stuck };
        // The closures may run the user's code, which must find the world.
        SCHEDULER.pass_time(me, self, stretch, |work| in_private(work))
    }

    /// Lets its threads notice that its value has been dropped.
    pub(crate) fn wind_down(&self) {
        let Some(me) = busy_driver().filter(|_| Usage::Threads.is_seen()) else { return };
        in_private(|| {
            SCHEDULER.run_others(me);
            for _ in 0..LAST_TIMERS {
                let Some(last) = SCHEDULER.table().timers(self).max() else { break };
                SCHEDULER.advance(self, last);
                SCHEDULER.run_others(me);
            }
        });
    }

    /// The panic that ended one of its threads, unless that has been joined, or still can be while the value lives.
    pub(crate) fn take_unjoined_panic(&self) -> Option<Box<dyn Any + Send>> {
        Usage::Threads.is_seen().then_some(())?;
        let is_over = self.is_over();
        in_private(|| {
            let mut table = SCHEDULER.table();
            let is_due = |thread: &Thread| thread.belongs_to(self) && (is_over || !thread.is_joinable);
            let at = table.unjoined.iter().position(is_due)?;
            table.unjoined.remove(at).panic
        })
    }
}

impl Scheduler {
    pub(super) fn appoint_driver(&self) -> ThreadId {
        let mut table = self.table();
        table.driver = None;
        table.end_case(|_| false);
        let driver = table.add(Part::Driver, None, None);
        table.driver = Some(driver);
        driver
    }

    fn advance(&self, world: &World, time: Duration) {
        world.move_clock(time);
        self.table().fire_timers(world, time);
    }

    /// `privately` runs the steps that must pass the hooks by.
    pub(super) fn pass_time(
        &self,
        me: ThreadId,
        world: &World,
        stretch: Stretch<'_>,
        privately: impl Fn(&mut dyn FnMut()),
    ) -> Standstill {
        let mut grace = Wait::NEW;
        loop {
            let (mut suspects, mut timer, mut has_strays) = (Suspects::default(), None, false);
            privately(&mut || {
                suspects = self.run_others(me);
                let table = self.table();
                (timer, has_strays) = (table.timers(world).min(), table.has_strays());
            });
            if (stretch.is_done)() {
                grace.note_reply_to_call();
                return Standstill::Done;
            }
            let now = world.elapsed();
            let is_last = stretch.time.is_some_and(|time| time <= now);
            // Only a moving clock could outrun those whom the case has not set to work.
            if let Some(suspect) = grace.suspect(if is_last { suspects.own_only() } else { suspects }) {
                privately(&mut || grace.go_on(suspect, HOST.get().map_or(|| (), |host| host.beat)));
                continue;
            }
            grace.end();
            let next = timer.into_iter().chain(stretch.time).min();
            if next.is_some() && !(stretch.look)(now) {
                return Standstill::Stuck;
            }
            match next {
                _ if is_last => return Standstill::Done,
                Some(next) => privately(&mut || self.advance(world, next)),
                None if suspects.own => privately(&mut || {
                    std::thread::sleep(NAP);
                    // A stray may be waiting in real time for this clock to get somewhere.
                    self.advance(world, now + NAP * has_strays.into());
                }),
                None if suspects.other => return Standstill::Doubtful,
                None => return Standstill::Stuck,
            }
        }
    }

    /// What the driver does while the code on its own thread waits.
    pub(super) fn idle(&self, me: ThreadId, world: &World, is_over: &dyn Fn() -> bool) {
        let pass_time = || {
            let mut instants = 0..MOST_INSTANTS;
            let look = &mut |_| instants.next().is_some();
            self.pass_time(me, world, Stretch { time: None, is_done: is_over, look }, |work| work())
        };
        let mut halt = pass_time();
        // Beside a ticking thread, what the call waits for may hang on a timer that is far off.
        for _ in 0..LAST_TIMERS {
            let last = self.table().timers(world).max();
            let Some(last) = last.filter(|_| halt == Standstill::Stuck) else { break };
            self.advance(world, last);
            halt = pass_time();
        }
        let due = self.table().get(me).and_then(|driver| match &driver.wait {
            Some((_, Some(Deadline::Virtual(_, due)))) => Some(*due),
            _ => None,
        });
        match (halt, due) {
            (Standstill::Done, _) => {}
            // The ticks in between come late, which a timer may.
            (_, Some(due)) => self.advance(world, due),
            (Standstill::Doubtful, None) => std::thread::sleep(NAP),
            // It cannot unwind from here, so this is for the watchdog to report.
            (Standstill::Stuck, None) => {
                IS_STUCK.store(true, Relaxed);
                // A call that is being held up may have what the driver waits for.
                let workers = self.table().workers();
                for worker in workers.into_iter().take_while(|_| !is_over()) {
                    self.table().nudge(worker);
                    self.run_others(me);
                }
                while !is_over() {
                    std::thread::sleep(NAP);
                    self.run_others(me);
                }
                IS_STUCK.store(false, Relaxed);
            }
        }
    }
}
