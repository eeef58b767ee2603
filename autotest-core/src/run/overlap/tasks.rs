//! A group with async calls, which take turns on the case's own thread and switch where they suspend.

use super::{Member, Moment, Overlap, Pace, call_shared, other};
use crate::draw::effects::{self, Effects};
use crate::host::threads::Timeouts;
use crate::host::{panics, runtime};
use crate::plan::{Answer, Hold, Lent, Phase, Reply, Sharing, Stop, Task, Verdict};
use crate::run::instance::Instance;
use crate::run::surroundings::Surroundings;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll};

struct TaskGroup<'a> {
    /// Each member's future until it ends, and its effects.
    tasks: Vec<Option<Task<'a>>>,
    effects: Vec<Effects>,
    holds: &'a [Hold],
    is_traced: bool,
    /// The runtime's own tasks can be given a turn too.
    has_runtime: bool,
    overlap: Overlap,
}

impl TaskGroup<'_> {
    /// The members that have yet to return, or are dropping what they returned.
    fn unfinished(&self) -> Vec<usize> {
        (0..self.tasks.len()).filter(|&member| self.tasks[member].is_some() && !self.holds[member].is_on()).collect()
    }

    /// Lets one member run as far as it will. If it gave way, this says to whom.
    fn advance(&mut self, member: usize, context: &mut Context<'_>) -> Option<usize> {
        self.overlap.stints.run(member);
        let _outer = effects::enter(Some(self.effects[member].clone()));
        let polled = self.tasks[member].as_mut()?.as_mut().poll(context);
        let (whom, trail) = self.effects[member].take_progress();
        let has_moved = !trail.is_empty();
        self.overlap.trace.extend(trail.into_iter().map(|site| (member, Moment::Passed(site))));
        if let Poll::Ready(reply) = polled {
            self.tasks[member] = None;
            self.overlap.replies[member] = Some(reply);
        } else if !self.holds[member].is_on() {
            self.overlap.trace.extend((has_moved && whom.is_none()).then_some((member, Moment::Waited)));
            self.overlap.has_suspended |= whom.is_none();
            return whom;
        }
        self.overlap.stints.end(member);
        if self.holds[member].is_over() {
            self.overlap.trace.extend(self.is_traced.then_some((member, Moment::Released)));
            return None;
        }
        self.overlap.trace.extend(self.is_traced.then_some((member, Moment::Ended)));
        self.effects[member].switch(None).map(|(whom, _)| whom)
    }

    /// Gives each member a turn, and more turns where one gives way.
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let mut ready = self.unfinished();
        let mut next = None;
        while let Some(member) = next.take().or(ready.first().copied()) {
            let Some(whom) = self.advance(member, context) else {
                ready.retain(|&other| other != member);
                continue;
            };
            ready = self.unfinished();
            let the_tasks = self.tasks.len();
            let candidates: Vec<usize> = ready.iter().copied().chain(self.has_runtime.then_some(the_tasks)).collect();
            match other(&candidates, member, whom) {
                _ if ready.is_empty() => {}
                chosen if chosen == the_tasks => {
                    context.waker().wake_by_ref();
                    return Poll::Pending;
                }
                chosen => next = Some(chosen),
            }
        }
        // The others have returned, or may be waiting for what is held.
        if let Some(holder) = self.holds.iter().position(Hold::is_on) {
            self.holds[holder].lift();
            self.advance(holder, context);
            return self.poll(context);
        }
        if self.unfinished().is_empty() { Poll::Ready(()) } else { Poll::Pending }
    }

    /// Has each member take a whole turn in this `order`, and the tasks run after it. It stops at one that is stuck.
    fn in_turn(&mut self, order: &[usize], surroundings: &mut Surroundings, timeouts: Timeouts) -> Verdict {
        for &member in order {
            self.holds[member].lift();
            let turn = poll_fn(|context| {
                self.advance(member, context);
                if self.unfinished().contains(&member) { Poll::Pending } else { Poll::Ready(()) }
            });
            runtime::drive(pin!(turn), &timeouts.hope());
            if self.unfinished().contains(&member) {
                break;
            }
            let outer = surroundings.effects.replace(self.effects[0].clone());
            let settled = surroundings.settle_tasks();
            surroundings.effects = outer;
            settled?;
        }
        Ok(())
    }
}

pub(super) fn run(
    instance: &mut Instance,
    members: Vec<Member>,
    pace: Pace<'_>,
    timeouts: Timeouts,
    is_traced: bool,
) -> Overlap {
    let plan = &*instance.plan;
    let state = Rc::new(instance.slot.0.take().expect("a group has a value"));
    let overlap = Overlap::of(&members);
    let effects: Vec<Effects> = members.iter().map(|member| member.effects.clone().in_group(is_traced)).collect();
    let holds = Vec::from_iter(members.iter().map(|_| Hold::new(pace.detail())));
    let tasks = members.into_iter().zip(&holds).map(
        |(Member { operation, mut arguments, effects }, hold)| -> Option<Task<'_>> {
            let state = &state;
            Some(Box::pin(async move {
                let Some(Sharing::Task(begin, _)) = &plan.operations.all[operation].sharing else {
                    return call_shared(
                        plan,
                        operation,
                        Lent::Local(state.clone()),
                        &mut *arguments,
                        effects,
                        pace.detail(),
                    );
                };
                effects
                    .until_halted(begin(&***state, &mut *arguments, hold))
                    .await
                    .unwrap_or(Reply::new(Answer::Err, None))
            }))
        },
    );
    let has_runtime = instance.surroundings.runtime.is_some();
    let mut group = TaskGroup { tasks: tasks.collect(), effects, holds: &holds, is_traced, has_runtime, overlap };
    let entered = effects::enter(Some(group.effects[0].clone()));
    let verdict = panics::catch(|| {
        if let Pace::InTurn(order) = pace {
            return group.in_turn(order, &mut instance.surroundings, timeouts);
        }
        runtime::drive(pin!(poll_fn(|context| group.poll(context))), &timeouts.hope());
        Ok(())
    });
    group.overlap.verdict = verdict.unwrap_or_else(|caught| Stop::from_caught(caught, Phase::Call).raise());
    if group.overlap.verdict.is_ok() {
        let awaiting = |member: usize| (member, group.effects[member].awaiting());
        group.overlap.stuck = group.unfinished().into_iter().map(awaiting).collect();
    }
    drop(entered);
    let overlap = { group }.overlap;
    instance.slot.0 = Rc::into_inner(state).filter(|_| overlap.stuck.is_empty());
    overlap
}
