//! How often each operation does anything.

use crate::source::Dice;

/// For each operation, how many of its watched calls changed the state, and how many there were.
#[derive(Default)]
pub(crate) struct Effects(Vec<(u64, u64)>);

impl Effects {
    pub(crate) fn note(&mut self, operation: usize, changed: bool) {
        if self.0.len() <= operation {
            self.0.resize(operation + 1, (0, 0));
        }
        self.0[operation].0 += changed as u64;
        self.0[operation].1 += 1;
    }

    /// Of a few operations, the one that least often has an effect. What lies behind its guard is the least explored.
    pub(super) fn guarded(&self, dice: &mut Dice) -> Option<u32> {
        let (mut guarded, mut least) = (None, u64::MAX);
        for _ in 0..self.0.len().div_ceil(2).min(8) {
            let operation = dice.below(self.0.len());
            let share = (self.0[operation].0 + 1) * 1024 / (self.0[operation].1 + 1);
            if share < least {
                (guarded, least) = (Some(operation as u32), share);
            }
        }
        guarded
    }
}
