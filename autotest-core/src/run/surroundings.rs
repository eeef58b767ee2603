//! What the code of one instance runs in: its world, its runtime, its clock, its files, and the effects that its calls meet.

use crate::draw::effects::{self, Act, Effects};
use crate::host::runtime::{self, Runtime};
use crate::host::{Heartbeat, panics};
use crate::plan::{Failure, Phase, Stop, Verdict};
use crate::world::files::Disk;
use crate::world::{self, Stretch, Usage, World};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// A runtime's clock needs somewhere to stop.
const FAR_AHEAD: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

pub(crate) struct Surroundings {
    pub runtime: Option<Rc<Runtime>>,
    pub(super) world: Option<Arc<World>>,
    pub(super) disk: Arc<Disk>,
    /// False for the case's own instance, whose world the thread is in all along.
    pub(super) is_apart: bool,
    pub now: Duration,
    /// What calls meet, for as long as this is set.
    pub(super) effects: Option<Effects>,
    pub(super) heartbeat: Arc<Heartbeat>,
}

/// The way into some surroundings. It borrows nothing, so that their instance can be changed inside them.
pub(crate) struct Entrance(Option<RuntimeAndWorld>);

type RuntimeAndWorld = (Option<Rc<Runtime>>, Option<Arc<World>>);

impl Entrance {
    /// Runs code of the user's, which finds its runtime current. A restart ends the runtime, so none may come in `work`.
    #[inline(always)]
    pub(crate) fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        let Some((runtime, world)) = self.0 else { return work() };
        let _current = (runtime::enter(&runtime), world.as_ref().map(World::enter));
        work()
    }
}

impl Surroundings {
    /// They have no runtime until they [`Self::boot`].
    pub(super) fn new(heartbeat: Arc<Heartbeat>, disk: Arc<Disk>) -> Self {
        Self { runtime: None, world: None, disk, is_apart: false, now: Duration::ZERO, effects: None, heartbeat }
    }

    /// Gives them a new world, or none.
    pub(super) fn set_world(&mut self, world: Option<Arc<World>>) {
        self.world = world.map(|world| world.with_disk(&self.disk));
    }

    pub(super) fn boot(&mut self) -> Verdict {
        let runtime = self.entrance().enter(|| Runtime::new(self.now));
        self.runtime = Some(Rc::new(runtime.map_err(Stop::Misuse)?));
        Ok(())
    }

    /// Ends the tasks as the death of their process would, and goes on with a new runtime at the same time.
    pub(super) fn reboot(&mut self) -> Verdict {
        self.forgive_threads();
        let Some(old) = self.runtime.take() else { return Ok(()) };
        self.now = old.now();
        // Their destructors see a panic, as those of a crashed call do, so that none takes its work for done.
        self.entrance().enter(|| panics::shielded(|| Effects::of_the_dead().around(|| drop(old))));
        panics::take_task_panic();
        self.boot()
    }

    /// The value that the threads so far have served is gone, so they may panic from now on.
    pub(super) fn forgive_threads(&self) {
        self.world.iter().for_each(|world| world.forgive_threads());
    }

    /// Lets the threads do what they were about to. From then on they are of a process that is gone, and can change no file.
    pub(super) fn bury_threads(&self) {
        if let Some(world) = self.world.as_ref().filter(|_| self.disk.has_files()) {
            self.entrance().enter(world::run_others);
            world.declare_threads_dead(true);
        }
    }

    pub(super) fn revive_threads(&self) {
        self.world.iter().for_each(|world| world.declare_threads_dead(false));
    }

    #[inline(always)]
    pub(crate) fn entrance(&self) -> Entrance {
        match (&self.runtime, self.is_apart) {
            (None, false) => Entrance(None),
            (runtime, is_apart) => Entrance(Some((runtime.clone(), self.world.clone().filter(|_| is_apart)))),
        }
    }

    /// Whether anything but its calls runs in it.
    pub(super) fn has_background(&self) -> bool {
        self.runtime.is_some() || (self.world.is_some() && Usage::Threads.is_seen())
    }

    /// Runs tasks and threads until `time`. `look` is told each instant at which any ran, and may end the wait there.
    pub(super) fn run_tasks(&mut self, time: Duration, look: &mut dyn FnMut(Duration) -> bool) -> Verdict {
        if self.has_background() {
            return self.run_background(Some(time), &|| false, look);
        }
        self.now = self.now.max(time);
        self.world.iter().for_each(|world| world.catch_up(self.now));
        self.read_clock();
        look(self.now);
        Ok(())
    }

    /// The same, but it ends with the first timer of a thread, and that thread is only woken.
    pub(super) fn run_until_a_timer(&mut self, time: Duration, look: &mut dyn FnMut(Duration) -> bool) -> Verdict {
        self.settle_tasks()?;
        let timer = self.world.as_ref().and_then(|world| Some((world, world.next_timer().filter(|&due| due <= time)?)));
        let Some((world, due)) = timer else { return self.run_tasks(time, look) };
        // A tape holds whole milliseconds.
        let millis = due.saturating_sub(self.now).as_nanos().div_ceil(1_000_000);
        world.catch_up(time.min(self.now + Duration::from_millis(millis as u64)));
        self.read_clock();
        Ok(())
    }

    /// Lets time pass for at most so many `instants`, until something `has_happened`.
    pub(super) fn wait_for(&mut self, instants: usize, has_happened: &dyn Fn() -> bool) -> Verdict {
        let mut instants = 0..instants;
        self.run_background(None, has_happened, &mut |_| instants.next().is_some())
    }

    fn run_background(
        &mut self,
        time: Option<Duration>,
        is_done: &dyn Fn() -> bool,
        look: &mut dyn FnMut(Duration) -> bool,
    ) -> Verdict {
        let mut panic = None;
        let _visit = self.world.as_ref().filter(|_| self.is_apart).map(World::enter);
        let _effects = (effects::enter(self.effects.clone()), effects::share(self.effects.as_ref()));
        let look = &mut |now| {
            self.heartbeat.beat();
            let of_threads = || panics::take_thread_panic(self.world.as_ref().filter(|_| Usage::Threads.is_seen())?);
            panic = (panics::take_task_panic().map(|panic| (panic, Phase::Task)))
                .or_else(|| Some((of_threads()?, Phase::Thread)));
            let has_crashed = self.effects.as_ref().is_some_and(|effects| effects.halt() == Some(Act::Crash));
            // What a law reads meets no fault.
            let _no_effects = effects::enter(None);
            panic.is_none() && !has_crashed && !is_done() && look(now)
        };
        match (&self.runtime, &self.world) {
            (Some(runtime), _) => runtime.run_until(time.unwrap_or(runtime.now() + FAR_AHEAD).max(runtime.now()), look),
            (None, Some(world)) => _ = world.pass_time(Stretch { time, is_done, look }),
            (None, None) => {}
        }
        self.read_clock();
        panic.map_or(Ok(()), |(panic, phase)| Failure::of_panic(panic, phase).raise())
    }

    /// A call may have slept.
    pub(super) fn read_clock(&mut self) {
        world::calm_down();
        match (&self.runtime, &self.world) {
            (Some(runtime), _) => self.now = runtime.now(),
            (None, Some(world)) => self.now = world.elapsed(),
            (None, None) => {}
        }
    }

    /// Lets the tasks and the threads run as far as they can without time passing.
    pub(crate) fn settle_tasks(&mut self) -> Verdict {
        if self.has_background() {
            return self.run_background(Some(Duration::ZERO), &|| false, &mut |_| true);
        }
        self.read_clock();
        Ok(())
    }

    /// Drops the user's values, while their runtime and their threads are still there.
    pub(super) fn clear(&mut self, drop_values: impl FnOnce()) {
        let world = self.world.clone().filter(|world| Usage::is_any_seen() && world.close());
        self.entrance().enter(drop_values);
        self.effects = None;
        self.now = Duration::ZERO;
        let runtime = self.runtime.take();
        self.entrance().enter(|| {
            drop(runtime);
            world.iter().for_each(|world| world.wind_down());
        });
        self.disk.clear();
    }
}
