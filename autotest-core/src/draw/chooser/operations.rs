//! Which operations the random calls of a case are.

use crate::draw::rng::scale;
use crate::draw::{Input, Rng};
use crate::host::Skip;
use std::hint::select_unpredictable;

/// After this many draws in a row that gave no call, every operation is in play again,
const FEW_MISSES: usize = 3;
/// and after this many the case is at a dead end.
const DEAD_END: usize = 48;
/// An operation whose generator has given up this often in a case is left alone.
const HOPELESS: u8 = 2;

/// Each case favours some operations and switches others off, so that `push` can outrun `clear`.
#[derive(Default)]
pub(crate) struct Operations {
    /// For each operation, whether the law is about it, and how often its generator has given up.
    judged: Vec<bool>,
    gave_up: Vec<u8>,
    /// The operations in play, each as often as it is favoured.
    bag: Vec<usize>,
    /// Out of 256: the last operation is called again.
    repeats: u8,
    favourite: Option<usize>,
    last: Option<usize>,
    /// How many draws in a row have given no call.
    misses: usize,
}

impl Operations {
    pub(crate) fn new(judged: &[bool]) -> Self {
        Self { judged: judged.to_vec(), gave_up: vec![0; judged.len()], ..Self::default() }
    }

    pub(super) fn count(&self) -> usize {
        self.judged.len()
    }

    pub(crate) fn begin(&mut self, rng: &mut Rng, input: &Input) {
        let is_guided = input.tape.is_some();
        self.repeats =
            rng.one_of(if is_guided { [0, 0, 0, 0, 0, 0, 160, 160] } else { [0, 0, 0, 0, 0, 100, 180, 235] });
        (self.favourite, self.last, self.misses) = (input.profile.favourite, None, 0);
        self.gave_up.fill(0);
        let evenly = is_guided || rng.chance(64);
        self.fill(rng, evenly);
    }

    fn fill(&mut self, rng: &mut Rng, evenly: bool) {
        let kept = if self.judged.len() > 4 && rng.chance(128) { 70 } else { 150 };
        self.bag.clear();
        for (operation, &is_judged) in self.judged.iter().enumerate() {
            let favour = match () {
                () if evenly => 1,
                () if rng.chance(kept) => rng.one_of([1, 1, 2, 6]),
                () => 0,
            };
            self.bag.resize(self.bag.len() + favour + usize::from(is_judged && rng.chance(64)), operation);
        }
        // A case that never calls a judged operation shows nothing.
        if !self.bag.iter().any(|&operation| self.judged[operation]) {
            let (count, first) = (self.judged.len(), rng.below(self.judged.len()));
            self.bag.push(
                (first..first + count)
                    .map(|turn| turn % count)
                    .find(|&operation| self.judged[operation])
                    .unwrap_or(first),
            );
        }
    }

    #[inline]
    pub(crate) fn next(&mut self, rng: &mut Rng) -> usize {
        let word = rng.word();
        let mut operation = self.bag[scale(word, self.bag.len())];
        if self.misses > FEW_MISSES {
            operation = scale(word, self.judged.len());
        } else if self.misses == 0 {
            if let Some(last) = self.last {
                operation = select_unpredictable((word as u8) < self.repeats, last, operation);
            }
            if let Some(favourite) = self.favourite {
                operation = select_unpredictable(((word >> 8) as u8) < 150, favourite, operation);
            }
        }
        while self.gave_up[operation] >= HOPELESS {
            operation = rng.below(self.judged.len());
        }
        self.last = Some(operation);
        operation
    }

    /// The latest operation was called.
    pub(crate) fn hit(&mut self) {
        self.misses = 0;
    }

    /// The latest operation could not be called. False if the case should end there.
    pub(crate) fn miss(&mut self, reads_state: bool, skip: Skip) -> bool {
        self.misses += 1;
        // A generator that gives up has tried long and hard, and will do no better in a state that it does not read.
        if let (Skip::Because(_), false, Some(operation)) = (skip, reads_state, self.last) {
            self.gave_up[operation] += 1;
        }
        self.misses <= DEAD_END && self.gave_up.iter().any(|&times| times < HOPELESS)
    }
}
