//! A value under test with all that belongs to it: its runtime, its clock and the handles that it gave out.

use super::{Failure, Stop, Verdict};
use crate::draw::effects::{self, Act, Effects};
use crate::host::runtime::{self, Runtime};
use crate::host::{Heartbeat, panics};
use crate::plan::{Answer, Context, Lent, Operation, Phase, Plan, Reply, Role, Slot};
use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// Sees a state at some instant of a wait, and says whether the wait should go on.
pub(crate) type Look<'a> = &'a mut dyn FnMut(&dyn Any, Duration) -> bool;

pub(crate) struct Instance {
    pub plan: Arc<Plan>,
    pub slot: Slot,
    pub context: Context,
    pub runtime: Option<Rc<Runtime>>,
    pub now: Duration,
    /// What its calls meet, for as long as this is set.
    pub(super) effects: Option<Effects>,
    /// Whether its runtime's clock starts at the instant that its siblings' do. That makes each timer a tick late, so it
    /// is only set once the state has proved to hold an instant.
    pub(super) has_common_origin: Cell<bool>,
}

impl Instance {
    pub(super) fn new(plan: Arc<Plan>, heartbeat: Arc<Heartbeat>) -> Self {
        let mut context = Context::new(plan.constants.clone(), heartbeat);
        context.source.handles.wanted.clone_from(&plan.wanted);
        context.wants.items = plan.settings.reads_iterators;
        context.source.builder = Some(&super::built::Registered);
        Self {
            plan,
            slot: Slot::default(),
            context,
            runtime: None,
            now: Duration::ZERO,
            effects: None,
            has_common_origin: Cell::new(false),
        }
    }

    /// An empty instance of the same type, to repeat this one's calls in.
    pub(super) fn sibling(&self) -> Verdict<Self> {
        let mut sibling = Self::new(self.plan.clone(), self.context.heartbeat.clone());
        sibling.context.source.handles.by_recorded_position = true;
        sibling.has_common_origin.set(self.has_common_origin.get());
        sibling.boot()?;
        Ok(sibling)
    }

    pub(super) fn boot(&mut self) -> Verdict {
        if self.plan.settings.tokio {
            self.runtime = Some(Rc::new(Runtime::new(self.has_common_origin.get()).map_err(Stop::Misuse)?));
        }
        Ok(())
    }

    /// Drops the user's values while their runtime is still there.
    pub(super) fn clear(&mut self) {
        let runtime = self.runtime.take();
        let _current = runtime::enter(&runtime);
        self.now = Duration::ZERO;
        drop(std::mem::take(&mut self.context.record));
        self.context.source.handles.clear();
        drop(self.slot.0.take());
        drop(self.slot.1.take());
    }

    pub(crate) fn state(&self) -> &dyn Any {
        self.slot.value()
    }

    /// Makes a call, and lets the tasks that it spawned run as far as they can without time passing. Only the future of
    /// an async call in a group is made elsewhere.
    #[inline]
    pub(super) fn call(&mut self, operation: &Operation, arguments: &mut dyn Any) -> Verdict<Answer> {
        self.context.heartbeat.beat();
        if matches!(operation.role, Role::Restart) {
            return self.restart();
        }
        let Some(effects) = self.effects.clone() else { return self.perform(operation, arguments, true) };
        self.context.record.text = None;
        let answer = effects.around(|| self.perform(operation, arguments, !effects.expects(Act::DeferTasks)));
        match (effects.halt(), answer) {
            (Some(Act::Crash), _) => {
                let (wants, record) =
                    (std::mem::take(&mut self.context.wants), std::mem::take(&mut self.context.record));
                self.restart()?;
                (self.context.wants, self.context.record) = (wants, record);
            }
            (_, Some(answer)) => return answer,
            (_, None) if effects.expects(Act::DeferTasks) => {}
            (_, None) => self.run_tasks(Duration::ZERO, &mut |_, _| true)?,
        }
        Ok(Answer::Err)
    }

    #[inline]
    fn perform(&mut self, operation: &Operation, arguments: &mut dyn Any, runs_tasks: bool) -> Verdict<Answer> {
        let runtime = self.runtime.clone();
        let _current = runtime::enter(&runtime);
        let answer = operation.body.perform(&mut self.slot, arguments, &mut self.context);
        if self.context.record.stop.is_some() {
            return Err(self.context.record.stop.take().and_then(|stop| stop.downcast().ok()).expect("it is a `Stop`"));
        }
        if runtime.is_some() && runs_tasks {
            self.run_tasks(Duration::ZERO, &mut |_, _| true)?;
        }
        Ok(answer)
    }

    /// Ends the tasks, and has the type's own method bring the value back. No fault reaches that.
    pub(crate) fn restart(&mut self) -> Verdict<Answer> {
        let plan = self.plan.clone();
        let Some(restart) = plan.restart() else { return Ok(Answer::Done) };
        if let Some(old) = self.runtime.take() {
            let now = old.now();
            Effects::of_the_dead().around(|| drop(old));
            panics::take_task_panic();
            self.boot()?;
            self.runtime.iter().for_each(|new| new.run_until(now, &mut |_| true));
        }
        let answer = self.with_effects(None, |instance| instance.perform(restart, &mut Some(()), true))?;
        if !self.slot.is_empty() && matches!(answer, Answer::Done | Answer::Some) {
            return Ok(answer);
        }
        let advice = Some("Whatever a call leaves behind, even if it is cut short, must be fit to start from.");
        Failure { advice, ..Failure::of_law(format!("`{}` was refused, so the value cannot come back", restart.name)) }
            .raise()
    }

    /// Has what `work` calls meet these effects.
    pub(super) fn with_effects<T>(&mut self, effects: Option<Effects>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.effects, effects);
        let outcome = work(self);
        self.effects = outer;
        outcome
    }

    /// Makes one call of a group, on whichever thread, on a value that the others share.
    pub(super) fn visit(
        plan: Arc<Plan>,
        state: Lent,
        effects: Effects,
        operation: usize,
        arguments: &mut dyn Any,
    ) -> Reply {
        let mut visitor = Self::new(plan.clone(), Arc::default());
        visitor.slot.put(state);
        visitor.context.source.handles.wanted.clear();
        (visitor.effects, visitor.context.wants.reply) = (Some(effects), true);
        // Without a runtime of its own, it has no tasks that could fail.
        let answer = visitor.call(&plan.operations.all[operation], arguments).unwrap_or(Answer::Err);
        visitor.context.take_reply(answer)
    }

    /// A clone of the state to go on with, if the operation may leave none.
    pub(super) fn spare_for(&self, operation: &Operation) -> Option<Box<dyn Any>> {
        if operation.consumes && !matches!(operation.role, Role::Restart) {
            Some(self.plan.traits.clone?(self.slot.0.as_deref()?))
        } else {
            None
        }
    }

    /// Runs spawned tasks until `time`, or until `look` says no.
    pub(crate) fn run_tasks(&mut self, time: Duration, look: Look<'_>) -> Verdict {
        let Some(runtime) = &self.runtime else { return Ok(()) };
        let (mut panic, _outer) = (None, effects::enter(self.effects.clone()));
        runtime.run_until(time.max(runtime.now()), &mut |now| {
            self.context.heartbeat.beat();
            panic = panics::take_task_panic();
            // What a law reads meets no fault.
            let _outer = effects::enter(None);
            panic.is_none()
                && self.effects.as_ref().is_none_or(|effects| effects.halt() != Some(Act::Crash))
                && (self.slot.is_empty() || look(self.slot.value(), now))
        });
        self.now = runtime.now();
        panic.map_or(Ok(()), |panic| Failure::of_panic(panic, Phase::Task).raise())
    }

    /// Lets time pass. `look` sees the state at the end, and under tokio at every instant that a task ran.
    pub(crate) fn wait(&mut self, duration: Duration, look: Look<'_>) -> Verdict {
        let (plan, end) = (self.plan.clone(), self.now + duration);
        let Some(clock) = plan.clock().map(|clock| &plan.operations.all[clock]) else { return Ok(()) };
        self.call(clock, &mut Some((duration,)))?;
        if self.slot.is_empty() {
            return Stop::Misuse(format!("the clock method `{}` consumed the value and gave none back", clock.name))
                .raise();
        }
        if self.runtime.is_some() {
            return self.run_tasks(end, look);
        }
        self.now = end;
        look(self.state(), end);
        Ok(())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // A second panic during unwinding would abort the process.
        if std::thread::panicking() {
            drop(panics::catch(|| self.clear()));
        } else {
            self.clear();
        }
    }
}
