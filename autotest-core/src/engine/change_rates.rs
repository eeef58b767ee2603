//! How often each operation does anything.

use crate::draw::Rng;

#[derive(Default)]
pub(super) struct ChangeRates {
    /// For each operation, how many of its watched calls changed the state, and how many there were.
    counts: Vec<(u64, u64)>,
    /// The fingerprint of the latest state seen in this case.
    latest: Option<u64>,
}

impl ChangeRates {
    pub(super) fn begin_case(&mut self) {
        self.latest = None;
    }

    /// `operation` has left a state with this `fingerprint`.
    pub(super) fn note(&mut self, operation: usize, fingerprint: u64) {
        let Some(before) = self.latest.replace(fingerprint) else { return };
        if self.counts.len() <= operation {
            self.counts.resize(operation + 1, (0, 0));
        }
        let count = &mut self.counts[operation];
        *count = (count.0 + (before != fingerprint) as u64, count.1 + 1);
    }

    /// Of a few operations, the one that least often has an effect. What lies behind its guard is the least explored.
    pub(super) fn guarded(&self, rng: &mut Rng) -> Option<usize> {
        let (mut guarded, mut least) = (None, u64::MAX);
        for _ in 0..self.counts.len().div_ceil(2).min(8) {
            let operation = rng.below(self.counts.len());
            let share = (self.counts[operation].0 + 1) * 1024 / (self.counts[operation].1 + 1);
            if share < least {
                (guarded, least) = (Some(operation), share);
            }
        }
        guarded
    }
}
