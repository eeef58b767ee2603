//! Runs the calls of a group on one value, one at a time, switching where their scripts say.

mod tasks;
#[cfg(test)]
mod tests;
mod threads;

pub(super) use threads::Timeouts;

use super::{Instance, Verdict};
use crate::draw::effects::Effects;
use crate::host::Site;
use crate::host::runtime;
use crate::plan::{Arguments, Reply, Sharing};
use std::time::Duration;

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
#[derive(Default)]
pub(super) struct Overlap {
    /// Each member's, if it ended.
    pub replies: Vec<Option<Reply>>,
    /// Whether one began while another was under way.
    pub did_overlap: bool,
    /// Who did what, in order. It is empty unless it was asked for.
    pub trace: Vec<(usize, Moment)>,
    /// The members that wait for ever, each with the last point that it passed. The value is then gone.
    pub stuck: Vec<(usize, Option<Site>)>,
}

impl Instance {
    /// Whether calls of these operations overlap on threads. An async one makes them all tasks.
    pub(super) fn needs_threads(&self, mut operations: impl Iterator<Item = usize>) -> bool {
        operations.all(|operation| matches!(self.plan.operations.all[operation].sharing, Some(Sharing::Thread(_))))
    }

    /// Makes the calls of a group, and lets the tasks that they spawned run. A failure leaves what is known in `overlap`.
    pub(super) fn overlap(
        &mut self,
        members: Vec<Member>,
        timeouts: Timeouts,
        is_traced: bool,
        overlap: &mut Overlap,
    ) -> Verdict {
        self.context.heartbeat.beat();
        let runtime = self.runtime.clone();
        let _current = runtime::enter(&runtime);
        // Tasks meet the faults of the first call.
        let effects = members[0].effects.clone();
        if self.needs_threads(members.iter().map(|member| member.operation)) {
            threads::run(self, members, timeouts, is_traced, overlap)?;
        } else {
            tasks::run(self, members, timeouts, is_traced, overlap)?;
        }
        if !overlap.stuck.is_empty() {
            return Ok(());
        }
        self.with_effects(Some(effects), |instance| instance.run_tasks(Duration::ZERO, &mut |_, _| true))
    }
}

/// The `whom`th of the members other than `current`, or that one if there is no other.
fn other(ready: &[usize], current: usize, whom: usize) -> usize {
    let others: Vec<usize> = ready.iter().copied().filter(|&member| member != current).collect();
    others.get(whom % others.len().max(1)).copied().unwrap_or(current)
}
