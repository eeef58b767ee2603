//! Which operations have overlapped, so that a type with many has each pair tried.

use crate::draw::Meeting;
use std::collections::BTreeMap;

/// How often each ordered pair is to meet in a thousand fresh cases, and one that has been seen to share something.
const MEETINGS: u64 = 5;
const CONTENDED_MEETINGS: u64 = 40;
/// A type with more operations that can overlap has the others left to chance.
const MOST_OPERATIONS: usize = 128;

#[derive(Default)]
struct PairRecord {
    meetings: u64,
    is_contended: bool,
    /// How often it has been the favourite.
    turns: u64,
}

#[derive(Default)]
pub(super) struct Pairs {
    /// Those that have been part of a group.
    operations: Vec<usize>,
    records: BTreeMap<(usize, usize), PairRecord>,
}

impl PairRecord {
    fn share(&self) -> u64 {
        if self.is_contended { CONTENDED_MEETINGS } else { MEETINGS }
    }
}

impl Pairs {
    pub(super) fn note(&mut self, &Meeting { operations: (first, second), is_contended }: &Meeting) {
        for operation in [first, second] {
            if !self.operations.contains(&operation) && self.operations.len() < MOST_OPERATIONS {
                self.operations.push(operation);
                for pair in self.operations.iter().flat_map(|&other| [(operation, other), (other, operation)]) {
                    self.records.entry(pair).or_default();
                }
            }
        }
        if let Some(record) = self.records.get_mut(&(first, second)) {
            record.meetings += 1;
            record.is_contended |= is_contended;
        }
        self.records.entry((second, first)).and_modify(|record| record.is_contended |= is_contended);
    }

    /// Each pair in turn, and those that share something more often.
    pub(super) fn favourite(&mut self) -> Option<(usize, usize)> {
        let (pair, record) = self.records.iter_mut().min_by_key(|(_, it)| (it.turns + 1) * 1000 / it.share())?;
        record.turns += 1;
        Some(*pair)
    }

    /// The pair that is furthest from its share of so many `fresh` cases, if any falls short.
    pub(super) fn neglected(&mut self, fresh: u64) -> Option<(usize, usize)> {
        // It is in thousandths, so that it can be held against the cases.
        let progress = |it: &PairRecord| it.meetings * 1000 / it.share();
        let (pair, record) = self.records.iter_mut().min_by_key(|(_, record)| progress(record))?;
        let falls_short = progress(record) < fresh;
        // A pair whose preconditions keep it apart must not be asked for again and again.
        record.meetings += u64::from(falls_short);
        falls_short.then_some(*pair)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_is_asked_for_and_a_contended_one_most() {
        let mut pairs = Pairs::default();
        (0..6).for_each(|first| pairs.note(&Meeting { operations: (first, 0), is_contended: first == 4 }));
        let asked = Vec::from_iter(std::iter::from_fn(|| pairs.neglected(1000)));
        let count = |pair| asked.iter().filter(|&&it| it == pair).count() as u64;
        assert_eq!([count((2, 5)), count((5, 5)), count((0, 4))], [MEETINGS, MEETINGS, CONTENDED_MEETINGS]);
    }
}
