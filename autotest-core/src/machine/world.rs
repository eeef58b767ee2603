//! A value under test with all that belongs to it: its runtime, its clock and the handles that it gave out.

use super::{Answer, Arguments, Context, Operation, Past, Plan, Role};
use crate::panics;
use crate::runtime::Runtime;
use crate::session::Pulse;
use crate::source::Misfit;
use crate::tape::{Choice, Kind, subtree};
use crate::trial::{Failure, FailureKind, Phase, Stop, Verdict};
use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

pub(crate) struct World<S: 'static> {
    pub state: Option<S>,
    pub context: Context,
    pub now: Duration,
    plan: Arc<Plan<S>>,
    pulse: Arc<Pulse>,
}

impl<S> World<S> {
    pub(crate) fn new(plan: Arc<Plan<S>>, pulse: Arc<Pulse>) -> Self {
        let mut context = Context::new(plan.constants.clone());
        context.source.handles.wanted.clone_from(&plan.wanted);
        Self { state: None, context, now: Duration::ZERO, plan, pulse }
    }

    /// An empty world for the same type, to repeat this one's calls in.
    pub(crate) fn sibling(&self) -> Verdict<Self> {
        let mut sibling = Self::new(self.plan.clone(), self.pulse.clone());
        sibling.context.source.handles.by_recorded_position = true;
        sibling.boot()?;
        Ok(sibling)
    }

    pub(crate) fn boot(&mut self) -> Verdict {
        if self.plan.settings.tokio {
            self.context.runtime = Some(Runtime::new().map_err(Stop::Misuse)?);
        }
        Ok(())
    }

    /// Drops the user's values while their runtime is still there.
    pub(crate) fn clear(&mut self) {
        let runtime = self.context.runtime.take();
        let _current = runtime.as_ref().map(Runtime::enter);
        self.now = Duration::ZERO;
        (self.context.result, self.context.offender) = (None, None);
        self.context.source.handles.clear();
        drop(self.state.take());
    }

    /// Makes this world's runtime, if it has one, current until the result is dropped.
    #[inline(always)]
    pub(crate) fn enter(&self) -> Option<Box<dyn Any>> {
        match &self.context.runtime {
            Some(runtime) => Some(runtime.enter()),
            None => None,
        }
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &S {
        match &self.state {
            Some(state) => state,
            None => unreachable!("a consumed state is restored before it is looked at"),
        }
    }

    /// Makes a call, and lets the tasks that it spawned run as far as they can without time passing.
    #[inline(always)]
    pub(crate) fn perform(&mut self, operation: &Operation<S>, arguments: &mut dyn Any) -> Verdict<Answer> {
        self.pulse.beat();
        if self.context.runtime.is_none() {
            return Ok(operation.body.perform(&mut self.state, arguments, &mut self.context));
        }
        let _current = self.enter();
        let answer = operation.body.perform(&mut self.state, arguments, &mut self.context);
        self.run_tasks(Duration::ZERO, &mut |_, _| true)?;
        Ok(answer)
    }

    /// Runs spawned tasks until `time`, or until `look` says no.
    pub(crate) fn run_tasks(&mut self, time: Duration, look: &mut dyn FnMut(&S, Duration) -> bool) -> Verdict {
        let Some(runtime) = &self.context.runtime else { return Ok(()) };
        let mut panic = None;
        runtime.run_until(time.max(runtime.now()), &mut |now| {
            self.pulse.beat();
            panic = panics::take_task_panic();
            panic.is_none() && self.state.as_ref().is_none_or(|state| look(state, now))
        });
        self.now = runtime.now();
        panic.map_or(Ok(()), |panic| Failure::of_panic(panic, Phase::Task).raise())
    }

    /// Lets time pass. `look` sees the state at the end, and under tokio at every instant that a task ran.
    pub(crate) fn wait(&mut self, duration: Duration, look: &mut dyn FnMut(&S, Duration) -> bool) -> Verdict {
        let (plan, end) = (self.plan.clone(), self.now + duration);
        let Some(clock) = plan.clock() else { return Ok(()) };
        self.perform(clock, &mut Some((duration,)))?;
        if self.state.is_none() {
            return Err(Stop::Misuse(format!(
                "the clock method `{}` consumed the value and gave none back",
                clock.name
            ))
            .into());
        }
        if self.context.runtime.is_some() {
            return self.run_tasks(end, look);
        }
        self.now = end;
        look(self.state(), end);
        Ok(())
    }

    fn redraw(&mut self, operation: &Operation<S>, call: &[Choice], basis: Option<&S>) -> Option<Arguments> {
        let _current = self.enter();
        let (source, mut arguments) = (&mut self.context.source, operation.body.no_arguments());
        source.follow(call);
        source.open(Choice::new(Kind::Call, 0, 0, 0));
        let drawn = operation.body.draw(basis.or(self.state.as_ref()), source, &mut *arguments, false);
        (drawn && source.misfit != Some(Misfit::NoHandle)).then_some(arguments)
    }

    /// Makes a recorded call out of its place, unless this state rules it out. `basis` is the state that it was drawn in.
    pub(crate) fn attempt(&mut self, past: &Past, tape: &[Choice], basis: Option<&S>) -> Verdict<Option<Answer>> {
        self.attempt_altered(past, tape, basis, &mut |_| true)
    }

    /// The same, once `alter` has changed the arguments and agreed.
    pub(crate) fn attempt_altered(
        &mut self,
        past: &Past,
        tape: &[Choice],
        basis: Option<&S>,
        alter: &mut dyn FnMut(&mut dyn Any) -> bool,
    ) -> Verdict<Option<Answer>> {
        let (plan, &Past::Call { operation, at, position, .. }) = (self.plan.clone(), past) else { return Ok(None) };
        let (operation, call) = (&plan.operations[operation], subtree(tape, at));
        if operation.reads_state {
            // A range drawn from the state is a precondition. A list drawn from it is only a supply of values.
            self.redraw(operation, call, None);
            if self.context.source.misfit == Some(Misfit::OutOfRange) {
                return Ok(None);
            }
        }
        let Some(mut arguments) = self.redraw(operation, call, basis) else { return Ok(None) };
        let _current = self.enter();
        if !alter(&mut *arguments) || !operation.body.allows(self.state.as_ref(), &*arguments) {
            return Ok(None);
        }
        let spare = plan.traits.clone.filter(|_| operation.consumes).map(|clone| clone(self.state()));
        self.context.source.handles.position = (position, position);
        let answer = self.perform(operation, &mut *arguments)?;
        if self.state.is_none() {
            self.state = spare;
        }
        Ok(self.state.is_some().then_some(answer))
    }

    /// Goes through `history` as the world that recorded it did.
    pub(crate) fn relive(&mut self, history: &[Past], tape: &[Choice]) -> Verdict {
        let plan = self.plan.clone();
        for past in history {
            let (operation, at, position) = match *past {
                Past::Start { start } => (&plan.starts[start], 0, 0),
                Past::Call { undone: true, .. } => continue,
                Past::Call { operation, at, position, .. } => (&plan.operations[operation], at, position),
                Past::Wait(duration) => {
                    self.wait(duration, &mut |_, _| true)?;
                    continue;
                }
            };
            let Some(mut arguments) = self.redraw(operation, subtree(tape, at), None) else { return unrepeatable() };
            let spare = plan
                .traits
                .clone
                .filter(|_| operation.consumes && operation.role == Role::Method)
                .map(|clone| clone(self.state()));
            self.context.source.handles.position = (position, position);
            self.perform(operation, &mut *arguments)?;
            if self.state.is_none() {
                self.state = Some(spare.map_or_else(unrepeatable, Ok)?);
            }
        }
        Ok(())
    }
}

impl<S> Drop for World<S> {
    fn drop(&mut self) {
        // A second panic during unwinding would abort the process.
        if std::thread::panicking() {
            drop(panics::catch(|| self.clear()));
        } else {
            self.clear();
        }
    }
}

pub(super) fn unrepeatable<T>() -> Verdict<T> {
    let detail = "making the same calls again gave another state, so an earlier state cannot be rebuilt".to_owned();
    Failure::new(FailureKind::Unrepeatable, detail).raise()
}
