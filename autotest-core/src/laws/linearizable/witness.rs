//! A second instance that goes through the history of a case, and keeps what its calls give.

use super::observed::Observed;
use crate::host::threads::Timeouts;
use crate::plan::{Reply, Verdict};
use crate::run::{Case, Fork, Past};

pub(super) struct Witness {
    pub instance: Fork,
    /// For each record that it has got through.
    pub replies: Vec<Vec<Reply>>,
    /// It has come to a record that it cannot get through.
    pub is_stopped: bool,
}

impl Witness {
    pub(super) fn new(case: &Case) -> Verdict<Self> {
        Ok(Self { instance: case.past().rebuild(1)?, replies: vec![Vec::new()], is_stopped: false })
    }

    /// What it gives for the record `at`, which is no later than its next. The calls of a group are made one at a time
    /// if an `order` is given.
    pub(super) fn replies(
        &mut self,
        case: &Case,
        at: usize,
        order: Option<&[usize]>,
        timeouts: Timeouts,
    ) -> Verdict<Option<&[Reply]>> {
        if at == self.replies.len() && !self.is_stopped {
            // In an order that the case did not have, a later call may well be one that nobody would have made.
            let replies = Past::optional(|| self.instance.next_replies(case, order, timeouts))?;
            self.is_stopped = replies.is_none();
            self.replies.extend(replies);
        }
        Ok(self.replies.get(at).map(Vec::as_slice))
    }

    /// What it gave from the first group on, in words.
    pub(super) fn account(&self, history: &[Observed]) -> Vec<String> {
        let mut calls = Vec::new();
        let reached = history.iter().enumerate().take(self.replies.len() + usize::from(self.is_stopped));
        for (at, observed) in reached.skip_while(|(_, observed)| !observed.is_group) {
            let order = &observed.orders[observed.order];
            for (turn, &member) in order.iter().enumerate() {
                let number = observed.first_line + member;
                if order[..turn].contains(&member) {
                    let is_early = order[turn..].iter().any(|later| !order[..turn].contains(later));
                    calls.extend(is_early.then(|| format!("the result of call {number} is dropped")));
                    continue;
                }
                let gave = self.replies.get(at).map_or(Some("cannot be made"), |replies| replies.get(member)?.shown());
                calls.push(format!("call {number}{}", gave.map(|gave| format!(" -> {gave}")).unwrap_or_default()));
            }
        }
        calls
    }
}
