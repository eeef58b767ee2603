//! Runs the calls of a group on one value, one at a time, switching where their scripts say.

mod tasks;
#[cfg(test)]
mod tests;
mod threads;

use super::instance::Instance;
use crate::draw::Source;
use crate::draw::effects::{self, Act, Effects};
use crate::host::instruments;
use crate::host::threads::{Stints, Timeouts};
use crate::host::{Heartbeat, Site, runtime};
use crate::plan::{Answer, Arguments, Context, Detail, Lent, Plan, Reply, Request, Slot, Verdict};
use crate::world::EarlyWaking;
use std::any::Any;

/// One call of a group.
pub(super) struct Member {
    pub operation: usize,
    pub arguments: Arguments,
    pub effects: Effects,
}

/// How the calls of a group take their turns.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace<'a> {
    /// They switch where their scripts say, and drop their results at once.
    Scripted,
    /// They also hold their results for comparing, until all have returned or the others wait.
    Holding,
    /// One at a time, in this order. The second mention of a member has it drop its result.
    InTurn(&'a [usize]),
}

/// What a member did next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Moment {
    Passed(Site),
    Waited,
    Ended,
    /// It let go of a result that it had held.
    Released,
}

/// What came of a group.
pub(super) struct Overlap {
    /// A call or a task may have panicked.
    pub verdict: Verdict,
    /// Each member's, if it ended.
    pub replies: Vec<Option<Reply>>,
    /// When each made its call, and when it dropped a result that it held.
    pub stints: Stints,
    /// The order in which calls on threads took over from each other.
    pub handovers: Vec<usize>,
    /// Whether tasks are left that could have run between them.
    pub has_tasks: bool,
    /// Whether an async call has had to wait.
    pub has_suspended: bool,
    /// Who did what, in order. It is empty unless it was asked for.
    pub trace: Vec<(usize, Moment)>,
    /// The members that wait for ever, each with the last point that it passed. The value is then gone.
    pub stuck: Vec<(usize, Option<Site>)>,
}

impl Overlap {
    fn of(members: &[Member]) -> Self {
        let replies = vec![None; members.len()];
        Self {
            verdict: Ok(()),
            replies,
            stints: Stints::default(),
            handovers: Vec::new(),
            has_tasks: false,
            has_suspended: false,
            trace: Vec::new(),
            stuck: Vec::new(),
        }
    }

    /// `None` unless every member has ended.
    pub(super) fn into_replies(self) -> Option<Vec<Reply>> {
        self.replies.into_iter().collect()
    }

    /// A group is accepted if any of its calls is.
    pub(super) fn answer(&self) -> Answer {
        let is_given = |answer: &Answer| self.replies.iter().flatten().any(|reply| reply.answer == *answer);
        [Answer::Done, Answer::Some, Answer::None].into_iter().find(is_given).unwrap_or(Answer::Err)
    }
}

impl Instance {
    /// Makes the calls of a group, and lets the tasks that they spawned run.
    pub(super) fn overlap(
        &mut self,
        members: Vec<Member>,
        pace: Pace<'_>,
        timeouts: Timeouts,
        is_traced: bool,
    ) -> Overlap {
        self.surroundings.heartbeat.beat();
        let _call = instruments::begin_call(self.is_rerun);
        self.surroundings.entrance().enter(|| {
            // Tasks meet the faults of the first call.
            let effects = members[0].effects.clone();
            let _shared = effects::share(Some(&effects));
            let operations = members.iter().map(|member| member.operation);
            let mut overlap = if self.plan.runs_on_threads(operations, effects.expects(Act::OnThreads)) {
                threads::run(self, members, pace, timeouts, is_traced)
            } else {
                tasks::run(self, members, pace, timeouts, is_traced)
            };
            // Only a release that came before some call's end is worth telling.
            let last_end = overlap.trace.iter().rposition(|(_, moment)| *moment == Moment::Ended);
            overlap.trace.truncate(
                last_end
                    .filter(|_| overlap.verdict.is_ok() && overlap.stuck.is_empty())
                    .map_or(usize::MAX, |at| at + 1),
            );
            if overlap.verdict.is_ok() && overlap.stuck.is_empty() {
                overlap.verdict = self.meeting(Some(effects), |instance| instance.surroundings.settle_tasks());
                overlap.has_tasks = runtime::has_tasks();
            }
            overlap
        })
    }
}

impl Pace<'_> {
    fn detail(self) -> Detail {
        if self == Self::Scripted { Detail::Whole } else { Detail::Comparable }
    }
}

/// Makes a plain call of a group, on whichever thread, on a value that the others share.
fn call_shared(
    plan: &Plan,
    operation: usize,
    state: Lent,
    arguments: &mut dyn Any,
    effects: Effects,
    detail: Detail,
) -> Reply {
    let mut slot = Slot::default();
    slot.put(state);
    let mut source = Source::new(plan.constants.clone());
    let request = Request { detail, ..Request::default() };
    let context = Context { source: &mut source, heartbeat: &Heartbeat::default(), request: &request, extras: None };
    let _early = effects.expects(Act::WakeEarly).then(EarlyWaking::begin);
    let _effects = effects::enter(Some(effects));
    let output = plan.operations.all[operation].body.perform(&mut slot, arguments, context);
    output.map_or(Reply::new(Answer::Err, None), |output| output.reply())
}

/// The `whom`th of the members other than `current`, or that one if there is no other.
fn other(ready: &[usize], current: usize, whom: usize) -> usize {
    let others: Vec<usize> = ready.iter().copied().filter(|&member| member != current).collect();
    others.get(whom % others.len().max(1)).copied().unwrap_or(current)
}
