//! What the calls of a case gave, and the orders that they could have had.

use crate::host::noise::Outline;
use crate::plan::Reply;

/// One record of the history.
pub(super) struct Observed {
    /// What its calls gave, if the law judges them.
    pub replies: Vec<Expected>,
    /// The orders that its calls could have had, and the one that explains the case so far.
    pub orders: Vec<Vec<usize>>,
    pub order: usize,
    pub first_line: usize,
    pub is_group: bool,
}

/// A reply that a witness must give too.
pub(super) struct Expected {
    pub reply: Reply,
    /// What is left of it, once a rerun has shown noise.
    pub left: Option<Outline>,
}

impl Expected {
    pub(super) fn is_met_by(&self, reply: &Reply) -> bool {
        self.left.as_ref().map_or_else(|| self.reply.is_like(reply), |left| left.fits(&Outline::of(&reply.words())))
    }

    /// Leaves out whatever a rerun of the very same schedule has changed.
    pub(super) fn leave_out_noise(&mut self, rerun: &Reply) {
        let left = self.left.get_or_insert_with(|| Outline::of(&self.reply.words()));
        left.leave_out_noise(&Outline::of(&rerun.words()));
    }

    pub(super) fn words(&self) -> String {
        self.left.as_ref().map_or_else(|| self.reply.words(), Outline::to_string)
    }
}

impl Observed {
    pub(super) fn is_met_by(&self, replies: &[Reply]) -> bool {
        self.replies.iter().zip(replies).all(|(expected, reply)| expected.is_met_by(reply))
    }
}

/// Moves on to the next way to order the groups that could change the record at `mismatch`, if there is one. Gives the
/// first record that has a new order.
pub(super) fn reorder(history: &mut [Observed], mismatch: usize) -> Option<usize> {
    let at = history[..=mismatch].iter().rposition(|observed| observed.order + 1 < observed.orders.len())?;
    history[at].order += 1;
    for later in &mut history[at + 1..] {
        later.order = 0;
    }
    Some(at)
}
