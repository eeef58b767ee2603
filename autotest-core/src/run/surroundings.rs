//! What the code of one instance runs in: its runtime, its clock, and the effects that its calls meet.

use crate::draw::effects::{self, Act, Effects};
use crate::host::runtime::{self, Runtime};
use crate::host::{Heartbeat, panics};
use crate::plan::{Failure, Phase, Stop, Verdict};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

pub(crate) struct Surroundings {
    pub runtime: Option<Rc<Runtime>>,
    pub now: Duration,
    /// What calls meet, for as long as this is set.
    pub(super) effects: Option<Effects>,
    pub(super) heartbeat: Arc<Heartbeat>,
    /// Whether the runtime's clock starts at the instant that every other's does.
    has_common_origin: bool,
}

/// The way into some surroundings. It borrows nothing, so that their instance can be changed inside them.
pub(crate) struct Entrance(Option<Rc<Runtime>>);

impl Entrance {
    /// Runs code of the user's, which finds its runtime current. A restart ends the runtime, so none may come in `work`.
    #[inline(always)]
    pub(crate) fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        let runtime @ Some(_) = self.0 else { return work() };
        let _current = runtime::enter(&runtime);
        work()
    }
}

impl Surroundings {
    /// They have no runtime until they [`Self::boot`].
    pub(super) fn new(heartbeat: Arc<Heartbeat>) -> Self {
        Self { runtime: None, now: Duration::ZERO, effects: None, heartbeat, has_common_origin: false }
    }

    pub(super) fn boot(&mut self, has_common_origin: bool) -> Verdict {
        self.has_common_origin = has_common_origin;
        self.runtime = Some(Rc::new(Runtime::new(has_common_origin).map_err(Stop::Misuse)?));
        Ok(())
    }

    /// Ends the tasks as the death of their process would, and goes on with a new runtime at the same time.
    pub(super) fn reboot(&mut self) -> Verdict {
        let Some(old) = self.runtime.take() else { return Ok(()) };
        let now = old.now();
        // Their destructors see a panic, as those of a crashed call do, so that none takes its work for done.
        panics::shielded(|| Effects::of_the_dead().around(|| drop(old)));
        panics::take_task_panic();
        self.boot(self.has_common_origin)?;
        if let Some(new) = &self.runtime {
            new.run_until(now, &mut |_| true);
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn entrance(&self) -> Entrance {
        Entrance(if let Some(runtime) = &self.runtime { Some(Rc::clone(runtime)) } else { None })
    }

    /// Runs spawned tasks until `time`. `look` is told each instant at which any ran, and may end the wait there.
    pub(super) fn run_tasks(&mut self, time: Duration, look: &mut dyn FnMut(Duration) -> bool) -> Verdict {
        let Some(runtime) = &self.runtime else { return Ok(()) };
        let mut panic = None;
        let _effects = effects::enter(self.effects.clone());
        runtime.run_until(time.max(runtime.now()), &mut |now| {
            self.heartbeat.beat();
            panic = panics::take_task_panic();
            let has_crashed = self.effects.as_ref().is_some_and(|effects| effects.halt() == Some(Act::Crash));
            // What a law reads meets no fault.
            let _no_effects = effects::enter(None);
            panic.is_none() && !has_crashed && look(now)
        });
        self.now = runtime.now();
        panic.map_or(Ok(()), |panic| Failure::of_panic(panic, Phase::Task).raise())
    }

    /// Lets the tasks run as far as they can without time passing.
    pub(crate) fn settle_tasks(&mut self) -> Verdict {
        self.run_tasks(Duration::ZERO, &mut |_| true)
    }
}
