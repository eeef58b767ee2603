//! Which operations the random calls of a case are.

use crate::source::{Dice, Skip, scale};
use crate::trial::Script;
use std::hint::select_unpredictable;

/// After this many draws in a row that gave no call, every operation is in play again,
const FEW_MISSES: usize = 3;
/// and after this many the case is at a dead end.
const DEAD_END: usize = 48;
/// How many copies of an operation that is in play the bag may get. One that the law judges may get another.
const FAVOUR: [usize; 4] = [1, 1, 2, 6];
const MOST_COPIES: usize = 8;
/// Multiplying an odd word by this again and again gives words whose high halves look random.
const STIR: u64 = 0xf135_7aea_2e62_a9c5;

/// Each case favours some operations and switches others off, so that `push` can outrun `clear`.
#[derive(Default)]
pub(super) struct Picker {
    /// For each operation, whether the law is about it.
    judged: Vec<bool>,
    /// The first `calls` of these are the operations of the case's random calls.
    picks: Vec<u32>,
    calls: usize,
    /// The first `filled` of these are the operations in play, each as often as it is favoured.
    bag: Vec<u32>,
    filled: usize,
    /// A bit for each of the first operations whose generator has given up twice in this case, and once.
    hopeless: u64,
    gave_up: u64,
    /// The pick that last gave no call, and how often it has.
    missed: usize,
    misses: usize,
}

impl Picker {
    pub(super) fn new(judged: &[bool]) -> Self {
        Self { judged: judged.to_vec(), bag: vec![0; judged.len() * MOST_COPIES], ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn picks(&self) -> &[u32] {
        &self.picks[..self.calls]
    }

    /// Picks the random calls of a new case.
    pub(super) fn begin(&mut self, dice: &mut Dice, script: &Script) {
        // Out of 256: the last operation is called again.
        const REPEATS: [[u8; 8]; 2] = [[0, 0, 0, 0, 0, 100, 180, 235], [0, 0, 0, 0, 0, 0, 160, 160]];
        // Some cases change their favourites, after this many calls at the most.
        const LONGEST_SPELLS: [usize; 4] = [usize::MAX, usize::MAX, 100, 36];
        let (style, calls, evenly) = (dice.word() as usize, script.calls, script.input.is_some());
        let (repeat, longest_spell) =
            (REPEATS[evenly as usize][style & 7], LONGEST_SPELLS[if evenly { 0 } else { style >> 3 & 3 }]);
        (self.calls, self.hopeless, self.gave_up, self.misses) = (calls, 0, 0, 0);
        if self.picks.len() < calls {
            self.picks.resize(calls, 0);
        }
        let mut at = 0;
        while at < calls {
            self.fill(dice, evenly || (at == 0 && style >> 5 & 3 == 0));
            let end = at + (calls - at).min(1 + dice.below(longest_spell));
            let (bag, picks, mut word) = (&self.bag[..self.filled], &mut self.picks[..end], dice.word() | 1);
            let mut pick = bag[scale(word, bag.len())];
            while at < end {
                word = word.wrapping_mul(STIR);
                pick = select_unpredictable(((word >> 32) as u8) < repeat, pick, bag[scale(word, bag.len())]);
                picks[at] = pick;
                at += 1;
            }
        }
        if let Some(favourite) = script.favourite {
            self.picks[..calls].iter_mut().filter(|_| dice.chance(150)).for_each(|pick| *pick = favourite);
        }
    }

    fn fill(&mut self, dice: &mut Dice, evenly: bool) {
        let (judged, bag): (&[bool], &mut [u32]) = (&self.judged, &mut self.bag);
        let kept = if judged.len() > 4 && dice.chance(128) { 70 } else { 150 };
        let (mut operation, mut filled, mut has_judged) = (0, 0, false);
        while operation < judged.len() {
            let word = dice.word();
            let favour = FAVOUR[(word >> 8 & 3) as usize] * ((word as u8) < kept) as usize;
            let copies = if evenly { 1 } else { favour } + (judged[operation] & (word >> 10 & 3 == 0)) as usize;
            // Writing too many spares the processor a guess at how many.
            bag[filled..filled + MOST_COPIES].copy_from_slice(&[operation as u32; MOST_COPIES]);
            filled += copies;
            has_judged |= judged[operation] & (copies > 0);
            operation += 1;
        }
        // A case that never calls a judged operation shows nothing.
        if !has_judged {
            let first = dice.below(judged.len());
            let mut turns = (0..judged.len()).map(|turn| (first + turn) % judged.len());
            bag[filled] = turns.find(|&operation| judged[operation]).unwrap_or(first) as u32;
            filled += 1;
        }
        self.filled = filled;
    }

    /// Picks again for the call at `index`, which could not be made. False if the case should end there.
    pub(super) fn replace(&mut self, dice: &mut Dice, index: usize, reads_state: bool, skip: Skip) -> bool {
        self.misses = if self.missed == index { self.misses + 1 } else { 1 };
        self.missed = index;
        let (operation, was_hopeless) = (self.picks[index], self.hopeless);
        // A generator that gives up has tried long and hard, and will do no better in a state that it does not read.
        if let (Skip::Because(_), false, 0..64) = (skip, reads_state, operation) {
            self.hopeless |= self.gave_up & 1 << operation;
            self.gave_up |= 1 << operation;
        }
        if self.misses > DEAD_END || self.hopeless.count_ones() as usize == self.judged.len() {
            return false;
        }
        self.picks[index] = self.hopeful(dice, self.misses);
        if self.hopeless != was_hopeless {
            for later in index + 1..self.calls {
                if self.picks[later] == operation {
                    self.picks[later] = self.hopeful(dice, 0);
                }
            }
        }
        true
    }

    /// An operation that is not hopeless, after so many `misses`.
    fn hopeful(&self, dice: &mut Dice, mut misses: usize) -> u32 {
        loop {
            let operation = if misses > FEW_MISSES {
                dice.below(self.judged.len()) as u32
            } else {
                self.bag[dice.below(self.filled)]
            };
            if operation >= 64 || self.hopeless >> operation & 1 == 0 {
                return operation;
            }
            misses += 1;
        }
    }
}
