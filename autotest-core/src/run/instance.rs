//! One live value under test, in its surroundings.

use super::restart::FirstCall;
use super::surroundings::Surroundings;
use super::{Law, crashes};
use crate::draw::Source;
use crate::draw::effects::{self, Act, Effects};
use crate::host::runtime;
use crate::host::{Heartbeat, instruments, panics};
use crate::plan::{Answer, Context, Operation, Output, Plan, Request, Role, Slot, Stop, Verdict};
use crate::world::Usage;
use crate::world::files::{Disk, Shutdown};
use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

/// Sees a state at some instant of a wait, and says whether the wait should go on.
pub(crate) type Look<'a> = &'a mut dyn FnMut(&dyn Any, Duration) -> bool;

type TimePassing = fn(&mut Surroundings, Duration, &mut dyn FnMut(Duration) -> bool) -> Verdict;

/// Each call is lent a [`Source`], which keeps what the call returns for later arguments.
pub(crate) struct Instance {
    pub plan: Arc<Plan>,
    pub slot: Slot,
    pub surroundings: Surroundings,
    /// It makes the calls of the case again, so that its branches say nothing of the case.
    pub(super) is_rerun: bool,
    /// Present if a constructor can restart it.
    pub(super) first_call: Option<Box<FirstCall>>,
}

impl Instance {
    pub(super) fn new(plan: Arc<Plan>, heartbeat: Arc<Heartbeat>, disk: Arc<Disk>) -> Self {
        Self {
            plan,
            slot: Slot::default(),
            surroundings: Surroundings::new(heartbeat, disk),
            is_rerun: false,
            first_call: None,
        }
    }

    #[inline(always)]
    pub(crate) fn has_files(&self) -> bool {
        self.surroundings.disk.has_files()
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &dyn Any {
        self.slot.value()
    }

    /// Makes a call, and lets the tasks that it spawned run as far as they can without time passing.
    #[inline(always)]
    pub(super) fn call(
        &mut self,
        operation: &Operation,
        arguments: &mut dyn Any,
        source: &mut Source,
        request: &Request,
    ) -> Verdict<Output> {
        self.surroundings.heartbeat.beat();
        match operation.role {
            Role::Restart => return self.restart(Shutdown::Killed, source, request),
            Role::Constructor | Role::Generated => self.remember_start(operation, arguments, source),
            _ => {}
        }
        let Some(effects) = &self.surroundings.effects else {
            return self.perform(operation, arguments, source, request, true);
        };
        let effects = effects.clone();
        let _shared = effects::share(Some(&effects));
        let runs_tasks = !effects.expects(Act::DeferTasks);
        let watch = effects.watch_files(&self.surroundings.disk, Act::Crash, source.is_narrated());
        let perform = |instance: &mut Self| instance.perform(operation, arguments, source, request, runs_tasks);
        let output = crashes::risking(self, operation, &effects, perform)?;
        drop(watch);
        match (effects.take_crash(), output) {
            (true, output) => {
                self.restart(Shutdown::Killed, source, &Request::default())?;
                Ok(Output { answer: Answer::Err, extras: output.and_then(|output| output.ok()?.extras) })
            }
            (_, Some(output)) => output,
            (_, None) if runs_tasks => self.surroundings.settle_tasks().map(|()| Output::of(Answer::Err)),
            (_, None) => Ok(Output::of(Answer::Err)),
        }
    }

    #[inline(always)]
    pub(super) fn perform(
        &mut self,
        operation: &Operation,
        arguments: &mut dyn Any,
        source: &mut Source,
        request: &Request,
        runs_tasks: bool,
    ) -> Verdict<Output> {
        let context = Context { source, heartbeat: &self.surroundings.heartbeat, request, extras: None };
        let call = instruments::begin_call(self.is_rerun);
        let output = self.surroundings.entrance().enter(|| operation.body.perform(&mut self.slot, arguments, context));
        drop(call);
        if self.surroundings.runtime.is_some() || Usage::is_any_seen() {
            if source.is_narrated() {
                source.recorder.aftermath.is_more_than_calls |= self.surroundings.entrance().enter(runtime::has_tasks);
            }
            return output.and_then(|output| self.follow_up(operation, runs_tasks).map(|()| output));
        }
        output
    }

    fn follow_up(&mut self, operation: &Operation, runs_tasks: bool) -> Verdict {
        if operation.consumes && self.slot.is_empty() {
            self.surroundings.forgive_threads();
        }
        let began = self.surroundings.now;
        // A wait goes on to run them.
        if runs_tasks && operation.role != Role::Wait {
            self.surroundings.settle_tasks()?;
        } else {
            self.surroundings.read_clock();
        }
        if self.surroundings.now > began {
            Usage::SlowCall.note();
        }
        Ok(())
    }

    /// Has what `work` calls meet these effects.
    pub(super) fn meeting<T>(&mut self, effects: Option<Effects>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.surroundings.effects, effects);
        let outcome = work(self);
        self.surroundings.effects = outer;
        outcome
    }

    /// A clone of the state to go on with, if the operation may leave none.
    #[inline(always)]
    pub(super) fn spare_for(&self, operation: &Operation) -> Option<Box<dyn Any>> {
        if operation.consumes && !matches!(operation.role, Role::Restart) {
            Some(self.plan.traits.clone?(self.slot.0.as_deref()?))
        } else {
            None
        }
    }

    /// Waits that would end at a moment of interest to the law or to the code.
    pub(super) fn aims(&self, law: &dyn Law) -> Vec<Duration> {
        let of_code = self.surroundings.world.iter().flat_map(|world| world.aims(self.plan.settings.has_waits));
        law.aims(self.surroundings.now).into_iter().chain(of_code).collect()
    }

    /// Lets time pass. `look` sees the state at the end, and at every instant that a task or a thread ran.
    pub(super) fn wait(&mut self, duration: Duration, source: &mut Source, look: Look<'_>) -> Verdict {
        let plan = self.plan.clone();
        let Some(clock) = plan.clock().map(|clock| &plan.operations.all[clock]) else { return Ok(()) };
        let start = self.surroundings.now;
        let mut end = start + duration;
        let defers_tasks = self.surroundings.effects.as_ref().is_some_and(|effects| effects.expects(Act::DeferTasks));
        if !plan.settings.sees_into_waits() && self.surroundings.world.is_some() {
            // A clock method does what has become due, and may ask the system's clock what that is.
            self.pass_time(end, Surroundings::run_tasks, source, look)?;
            end = end.min(self.surroundings.now);
        }
        self.call(clock, &mut Some((end - start,)), source, &Request::default())?;
        if self.slot.is_empty() {
            let problem = format!("the clock method `{}` consumed the value and gave none back", clock.name);
            return Stop::Misuse(problem).raise();
        }
        self.pass_time(
            end,
            if defers_tasks { Surroundings::run_until_a_timer } else { Surroundings::run_tasks },
            source,
            look,
        )
    }

    /// Has time pass until the `end` in this `way`. If a task or a thread crashes at a file, it goes on after the restart.
    fn pass_time(&mut self, end: Duration, way: TimePassing, source: &mut Source, look: Look<'_>) -> Verdict {
        let effects = self.surroundings.effects.clone();
        let watch =
            effects.as_ref().and_then(|it| it.watch_files(&self.surroundings.disk, Act::Crash, source.is_narrated()));
        way(&mut self.surroundings, end, &mut |now| look(self.slot.value(), now))?;
        drop(watch);
        if !effects.is_some_and(|effects| effects.take_crash()) {
            return Ok(());
        }
        self.restart(Shutdown::Killed, source, &Request::default())?;
        way(&mut self.surroundings, end, &mut |now| look(self.slot.value(), now))
    }

    /// Drops the user's values, `others` first.
    pub(super) fn clear(&mut self, others: impl FnOnce()) {
        let clear = || {
            self.surroundings.clear(|| {
                others();
                drop(self.slot.0.take());
                self.first_call = None;
            });
        };
        // A second panic during unwinding would abort the process.
        if std::thread::panicking() { drop(panics::catch(clear)) } else { clear() }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        self.clear(|| ());
    }
}
