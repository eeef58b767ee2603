//! One live value under test, in its surroundings.

use super::surroundings::Surroundings;
use super::{Law, crashes};
use crate::draw::Source;
use crate::draw::effects::{self, Act, Effects};
use crate::host::{Heartbeat, panics};
use crate::plan::{Answer, Context, Failure, Operation, Output, Plan, Request, Role, Slot, Stop, Verdict};
use crate::world::Usage;
use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

/// Sees a state at some instant of a wait, and says whether the wait should go on.
pub(crate) type Look<'a> = &'a mut dyn FnMut(&dyn Any, Duration) -> bool;

/// Each call is lent a [`Source`], which keeps what the call returns for later arguments.
pub(crate) struct Instance {
    pub plan: Arc<Plan>,
    pub slot: Slot,
    pub surroundings: Surroundings,
}

impl Instance {
    pub(super) fn new(plan: Arc<Plan>, heartbeat: Arc<Heartbeat>) -> Self {
        Self { plan, slot: Slot::default(), surroundings: Surroundings::new(heartbeat) }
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
        if matches!(operation.role, Role::Restart) {
            return self.restart(source, request);
        }
        let Some(effects) = &self.surroundings.effects else {
            return self.perform(operation, arguments, source, request, true);
        };
        let effects = effects.clone();
        let _shared = effects::share(Some(&effects));
        let runs_tasks = !effects.expects(Act::DeferTasks);
        let perform = |instance: &mut Self| instance.perform(operation, arguments, source, request, runs_tasks);
        let output = crashes::risking(self, operation, &effects, perform)?;
        match (effects.halt(), output) {
            (Some(Act::Crash), output) => {
                self.restart(source, &Request::default())?;
                Ok(Output { answer: Answer::Err, extras: output.and_then(|output| output.ok()?.extras) })
            }
            (_, Some(output)) => output,
            (_, None) if runs_tasks => self.surroundings.settle_tasks().map(|()| Output::of(Answer::Err)),
            (_, None) => Ok(Output::of(Answer::Err)),
        }
    }

    #[inline(always)]
    fn perform(
        &mut self,
        operation: &Operation,
        arguments: &mut dyn Any,
        source: &mut Source,
        request: &Request,
        runs_tasks: bool,
    ) -> Verdict<Output> {
        let context = Context { source, heartbeat: &self.surroundings.heartbeat, request, extras: None };
        let output = self.surroundings.entrance().enter(|| operation.body.perform(&mut self.slot, arguments, context));
        if self.surroundings.runtime.is_some() || Usage::is_any_seen() {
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

    /// Ends the tasks, and has the type's own method bring the value back. No fault reaches that.
    pub(super) fn restart(&mut self, source: &mut Source, request: &Request) -> Verdict<Output> {
        let plan = self.plan.clone();
        let Some(restart) = plan.restart() else { return Ok(Output::of(Answer::Done)) };
        let _dead = effects::share_with_the_old(Effects::of_the_dead());
        self.surroundings.reboot()?;
        let perform = |instance: &mut Self| instance.perform(restart, &mut Some(()), source, request, true);
        let output = effects::restarting(|| self.meeting(None, perform))?;
        if !self.slot.is_empty() && !output.answer.may_be_refusal() {
            return Ok(output);
        }
        let detail = format!("`{}` was refused, so the value cannot come back", restart.name);
        Failure { advice: Some(crashes::REFUSED_RESTART), ..Failure::of_law(detail) }.raise()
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
            self.surroundings.run_tasks(end, &mut |now| look(self.slot.value(), now))?;
            end = end.min(self.surroundings.now);
        }
        self.call(clock, &mut Some((end - start,)), source, &Request::default())?;
        if self.slot.is_empty() {
            let problem = format!("the clock method `{}` consumed the value and gave none back", clock.name);
            return Stop::Misuse(problem).raise();
        }
        let look = &mut |now| look(self.slot.value(), now);
        if defers_tasks {
            return self.surroundings.run_until_a_timer(end, look);
        }
        self.surroundings.run_tasks(end, look)
    }

    /// Drops the user's values, `others` first.
    pub(super) fn clear(&mut self, others: impl FnOnce()) {
        let clear = || {
            self.surroundings.clear(|| {
                others();
                drop(self.slot.0.take());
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
