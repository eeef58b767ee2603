//! Which operation a search calls next.

use crate::source::{Dice, Skip, scale};
use std::hint::select_unpredictable;

/// Each case favours some operations and switches others off, so that `push` can outrun `clear`.
#[derive(Default)]
pub(super) struct Picker {
    /// The operations in play, each as often as it is favoured.
    bag: Vec<usize>,
    /// Out of 256: the last operation is called again, and the bag is filled anew.
    repeat: u8,
    refill: u8,
    /// Picked a step early, so that the processor knows by then where the call goes.
    ahead: usize,
    /// A bit for each of the first operations whose generator has given up in this case, and for each that has once.
    hopeless: u64,
    missed_once: u64,
}

impl Picker {
    /// Sets the leanings of a new case. `judged` says which operations the law is about.
    pub(super) fn begin(&mut self, dice: &mut Dice, judged: &[bool], evenly: bool) {
        let word = dice.word() as usize;
        (self.hopeless, self.missed_once) = (0, 0);
        self.repeat = if evenly { [0, 0, 0, 160][word & 3] } else { [0, 0, 0, 0, 0, 100, 180, 235][word & 7] };
        self.refill = if evenly { 0 } else { [0, 0, 5, 14][word >> 3 & 3] };
        self.fill(dice, judged, evenly || word >> 5 & 3 == 0);
        self.ahead = self.bag[dice.below(self.bag.len())];
    }

    /// A generator that gives up has tried long and hard, and will do no better in another state that it does not read.
    pub(super) fn missed(&mut self, operation: usize, reads_state: bool, skip: Skip) {
        if let (Skip::Because(_), false, 0..64) = (skip, reads_state, operation) {
            self.hopeless |= self.missed_once & 1 << operation;
            self.missed_once |= 1 << operation;
        }
    }

    #[inline(always)]
    pub(super) fn is_hopeless(&self, operation: usize) -> bool {
        operation < 64 && self.hopeless >> operation & 1 == 1
    }

    fn fill(&mut self, dice: &mut Dice, judged: &[bool], evenly: bool) {
        self.bag.clear();
        let kept = if judged.len() > 4 && dice.chance(128) { 70 } else { 150 };
        let mut operation = 0;
        while operation < judged.len() {
            let word = dice.word();
            let mut copies = if evenly {
                1
            } else if (word as u8) < kept {
                [1, 1, 2, 6][(word >> 8 & 3) as usize]
            } else {
                0
            };
            copies += usize::from(judged[operation] && word >> 10 & 3 == 0);
            while copies > 0 {
                self.bag.push(operation);
                copies -= 1;
            }
            operation += 1;
        }
        // A case that never calls a judged operation shows nothing.
        if !self.bag.iter().any(|&operation| judged[operation]) {
            let first = dice.below(judged.len());
            let mut turns = (0..judged.len()).map(|turn| (first + turn) % judged.len());
            self.bag.push(turns.find(|&operation| judged[operation]).unwrap_or(first));
        }
    }

    /// After a few `misses`, where no call could be made, every operation is in play again.
    #[inline(always)]
    pub(super) fn next(&mut self, dice: &mut Dice, judged: &[bool], misses: usize) -> usize {
        let (word, now) = (dice.word(), self.ahead);
        if misses > 3 {
            return scale(word, judged.len());
        }
        if ((word >> 8) as u8) < self.refill {
            self.fill(dice, judged, false);
        }
        let bag: &[usize] = &self.bag;
        self.ahead = select_unpredictable((word as u8) < self.repeat, now, bag[scale(word, bag.len())]);
        now
    }
}
