//! One value written in two ways by a pair of numbers: 1.5 and 1.50 as digits and a scale, 1/2 and 2/4, 1:00 and 0:60.
//!
//! Nothing says what two neighbouring numbers mean, so each reading gets its turns.

use super::Chooser;
use crate::draw::Span;
use crate::tape::{Choice, Kind};

/// How far back on the tape an earlier pair may lie.
const WINDOW: usize = 16;
/// How many readings are tried for one that fits the ranges.
const TRIES: usize = 4;
/// Out of 256: in a case that has such pairs, a number begins one.
const RESPELL: u8 = 180;
/// How many of a smaller unit make a larger one.
const CARRIES: [i128; 8] = [12, 24, 60, 60, 100, 1000, 1_000_000, 1_000_000_000];

type Pair = (i128, i128);

impl Chooser {
    /// The number that comes next on the `tape`, if it is part of an earlier pair in another spelling.
    pub(in crate::draw) fn respelled(&mut self, span: &Span, tape: &[Choice]) -> Option<i128> {
        if let Some((at, second)) = self.second_of_pair.take()
            && at == tape.len()
        {
            return Some(second).filter(|&second| self.may_borrow(span, second));
        }
        let recent = &tape[tape.len().saturating_sub(WINDOW)..];
        if recent.len() < 2 || !self.rng.chance(RESPELL) {
            return None;
        }
        // The tape does not have the upper bound of a size.
        let is_alike =
            |it: &Choice| it.kind == Kind::Int && it.low == span.low && (span.is_size || it.high == span.high);
        let (count, offset) = (recent.len() - 1, self.rng.below(recent.len() - 1));
        let at = (offset..offset + count)
            .map(|turn| turn % count)
            .find(|&at| is_alike(&recent[at]) && recent[at + 1].kind == Kind::Int)?;
        let (first, second) = (recent[at], recent[at + 1]);
        let pair = (0..TRIES).find_map(|_| {
            let pair = self.other_spelling((first.value, second.value))?;
            (self.may_borrow(span, pair.0) && (second.low..=second.high).contains(&pair.1)).then_some(pair)
        })?;
        self.second_of_pair = Some((tape.len() + 1, pair.1));
        Some(pair.0)
    }

    fn other_spelling(&mut self, (first, second): Pair) -> Option<Pair> {
        match self.rng.below(12) {
            0..5 => self.rescaled((first, second)),
            5..7 => self.rescaled((second, first)).map(|(digits, scale)| (scale, digits)),
            7..11 => {
                let factor = self.rng.one_of([2, 2, 3, 5, 10, -1, -2]);
                if first % factor.max(2) == 0 && second % factor.max(2) == 0 && self.rng.chance(128) {
                    return Some((first.checked_div(factor)?, second.checked_div(factor)?));
                }
                Some((first.checked_mul(factor)?, second.checked_mul(factor)?))
            }
            _ => Some((first.checked_sub(1)?, second.checked_add(self.rng.one_of(CARRIES))?)),
        }
    }

    /// More or fewer zeros at the end of the digits. A scale goes up with them, and an exponent goes down.
    fn rescaled(&mut self, (digits, scale): Pair) -> Option<Pair> {
        let (base, step) = self.rng.one_of([(10, 1), (10, 1), (10, 1), (10, 1), (10, -1), (10, -1), (2, 1), (2, -1)]);
        if digits % base == 0 && self.rng.chance(128) {
            return Some((digits / base, scale.checked_sub(step)?));
        }
        let zeros = self.rng.one_of([1, 1, 1, 2, 3]);
        Some((digits.checked_mul(base.pow(zeros))?, scale.checked_add(step * i128::from(zeros))?))
    }
}
