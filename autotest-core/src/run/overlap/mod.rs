//! Runs the calls of a group on one value, one at a time, switching where their scripts say.

mod tasks;
#[cfg(test)]
mod tests;
mod threads;

use super::instance::Instance;
use crate::draw::Source;
use crate::draw::effects::{self, Effects};
use crate::host::threads::Timeouts;
use crate::host::{Heartbeat, Site, runtime};
use crate::plan::{Answer, Arguments, Context, Detail, Lent, Plan, Reply, Request, Slot, Verdict};
use std::any::Any;

/// One call of a group.
pub(super) struct Member {
    pub operation: usize,
    pub arguments: Arguments,
    pub effects: Effects,
}

/// What a member did next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Moment {
    Passed(Site),
    Waited,
    Ended,
}

/// What came of a group.
pub(super) struct Overlap {
    /// A call or a task may have panicked.
    pub verdict: Verdict,
    /// Each member's, if it ended.
    pub replies: Vec<Option<Reply>>,
    /// Whether one began while another was under way, and whether tasks are left that could have run between them.
    pub did_overlap: bool,
    pub has_tasks: bool,
    /// Who did what, in order. It is empty unless it was asked for.
    pub trace: Vec<(usize, Moment)>,
    /// The members that wait for ever, each with the last point that it passed. The value is then gone.
    pub stuck: Vec<(usize, Option<Site>)>,
}

impl Overlap {
    fn of(members: &[Member]) -> Self {
        let replies = vec![None; members.len()];
        Self { verdict: Ok(()), replies, did_overlap: false, has_tasks: false, trace: Vec::new(), stuck: Vec::new() }
    }

    /// A group is accepted if any of its calls is.
    pub(super) fn answer(&self) -> Answer {
        let is_given = |answer: &Answer| self.replies.iter().flatten().any(|reply| reply.answer == *answer);
        [Answer::Done, Answer::Some, Answer::None].into_iter().find(is_given).unwrap_or(Answer::Err)
    }
}

impl Instance {
    /// Makes the calls of a group, and lets the tasks that they spawned run.
    pub(super) fn overlap(&mut self, members: Vec<Member>, timeouts: Timeouts, is_traced: bool) -> Overlap {
        self.surroundings.heartbeat.beat();
        self.surroundings.entrance().enter(|| {
            // Tasks meet the faults of the first call.
            let effects = members[0].effects.clone();
            let mut overlap = if self.plan.runs_on_threads(members.iter().map(|member| member.operation)) {
                threads::run(self, members, timeouts, is_traced)
            } else {
                tasks::run(self, members, timeouts, is_traced)
            };
            if overlap.verdict.is_ok() && overlap.stuck.is_empty() {
                overlap.verdict = self.meeting(Some(effects), |instance| instance.surroundings.settle_tasks());
                overlap.has_tasks = runtime::has_tasks();
            }
            overlap
        })
    }
}

/// Makes a plain call of a group, on whichever thread, on a value that the others share. What it returns is dropped at
/// once.
fn call_shared(plan: &Plan, operation: usize, state: Lent, arguments: &mut dyn Any, effects: Effects) -> Reply {
    let mut slot = Slot::default();
    slot.put(state);
    let mut source = Source::new(plan.constants.clone());
    let request = Request { detail: Detail::Whole, ..Request::default() };
    let context = Context { source: &mut source, heartbeat: &Heartbeat::default(), request: &request, extras: None };
    let _effects = effects::enter(Some(effects));
    let output = plan.operations.all[operation].body.perform(&mut slot, arguments, context);
    output.map_or(Reply::new(Answer::Err, None), |output| output.reply())
}

/// The `whom`th of the members other than `current`, or that one if there is no other.
fn other(ready: &[usize], current: usize, whom: usize) -> usize {
    let others: Vec<usize> = ready.iter().copied().filter(|&member| member != current).collect();
    others.get(whom % others.len().max(1)).copied().unwrap_or(current)
}
