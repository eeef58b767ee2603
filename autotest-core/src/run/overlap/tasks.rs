//! A group with async calls, which take turns on the case's own thread and switch where they suspend.

use super::{Member, Moment, Overlap, Timeouts, other};
use crate::draw::effects::{self, Effects};
use crate::host::{panics, runtime};
use crate::plan::{Answer, Lent, Phase, Reply, Sharing, Task};
use crate::run::{Instance, Stop, Verdict};
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll};

struct TaskGroup<'a> {
    /// Each member's future until it ends, and its effects.
    tasks: Vec<Option<Task<'a>>>,
    effects: Vec<Effects>,
    has_begun: Vec<bool>,
    is_traced: bool,
    /// The runtime's own tasks can be given a turn too.
    has_runtime: bool,
    overlap: &'a mut Overlap,
}

impl TaskGroup<'_> {
    fn unfinished(&self) -> Vec<usize> {
        (0..self.tasks.len()).filter(|&member| self.tasks[member].is_some()).collect()
    }

    /// Lets one member run as far as it will. If it gave way, this says to whom.
    fn advance(&mut self, member: usize, context: &mut Context<'_>) -> Option<usize> {
        self.overlap.did_overlap |= self.unfinished().iter().any(|&other| other != member && self.has_begun[other]);
        self.has_begun[member] = true;
        let _outer = effects::enter(Some(self.effects[member].clone()));
        let polled = self.tasks[member].as_mut()?.as_mut().poll(context);
        let (whom, trail) = self.effects[member].take_progress();
        let has_moved = !trail.is_empty();
        self.overlap.trace.extend(trail.into_iter().map(|site| (member, Moment::Passed(site))));
        let Poll::Ready(reply) = polled else {
            self.overlap.trace.extend((has_moved && whom.is_none()).then_some((member, Moment::Waited)));
            return whom;
        };
        (self.tasks[member], self.overlap.replies[member]) = (None, Some(reply));
        self.overlap.trace.extend(self.is_traced.then_some((member, Moment::Ended)));
        self.effects[member].switch(true)
    }

    /// Gives each member a turn, and more turns where one gives way.
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let (mut ready, mut next) = (self.unfinished(), None);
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
        if self.unfinished().is_empty() { Poll::Ready(()) } else { Poll::Pending }
    }
}

pub(super) fn run(
    instance: &mut Instance,
    members: Vec<Member>,
    timeouts: Timeouts,
    is_traced: bool,
    overlap: &mut Overlap,
) -> Verdict {
    let (plan, state) = (instance.plan.clone(), Rc::new(instance.slot.0.take().expect("a group has a value")));
    let effects: Vec<Effects> = members.iter().map(|member| member.effects.clone().in_group(is_traced)).collect();
    let tasks = members.into_iter().map(|Member { operation, mut arguments, effects }| -> Option<Task<'_>> {
        let (plan, state) = (&plan, &state);
        Some(Box::pin(async move {
            let Some(Sharing::Task(begin)) = &plan.operations.all[operation].sharing else {
                return Instance::visit(plan.clone(), Lent::Local(state.clone()), effects, operation, &mut *arguments);
            };
            effects.until_halted(begin(&***state, &mut *arguments)).await.unwrap_or(Reply::new(Answer::Err, None))
        }))
    });
    overlap.replies = vec![None; effects.len()];
    let (has_begun, has_runtime) = (vec![false; effects.len()], instance.runtime.is_some());
    let mut group = TaskGroup { tasks: tasks.collect(), effects, has_begun, is_traced, has_runtime, overlap };
    let outer = effects::enter(Some(group.effects[0].clone()));
    let ran = panics::catch(|| runtime::drive(pin!(poll_fn(|context| group.poll(context))), &timeouts.hope()));
    if ran.is_ok() {
        group.overlap.stuck =
            group.unfinished().into_iter().map(|member| (member, group.effects[member].awaiting())).collect();
    }
    drop((outer, group));
    instance.slot.0 = Rc::into_inner(state).filter(|_| overlap.stuck.is_empty());
    ran.or_else(|caught| Stop::from_caught(caught, Phase::Call).raise())
}
