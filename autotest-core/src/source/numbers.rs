//! Integers: which are ordinary, and how the search picks them.

use super::{Source, dice::scale};
use crate::tape::{Choice, Kind, order::simplest_number};

/// How many of a case's numbers are kept for reuse. A power of two.
pub(super) const REMEMBERED: usize = 64;
/// The largest size that is drawn without a reason, and the largest that is taken from the state.
const SMALL_SIZE: i128 = 255;
const KNOWN_SIZE: i128 = 4096;

/// The values that an integer may take, and the part of them that is ordinary.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Span {
    pub low: i128,
    pub high: i128,
    ordinary_low: i128,
    ordinary_high: i128,
    /// A size or an index: never extreme, and large only near a number in the code.
    is_size: bool,
}

impl Span {
    /// A range that the user wrote, so all of it is ordinary.
    #[inline(always)]
    pub(crate) const fn written(low: i128, high: i128) -> Self {
        Self { low, high, ordinary_low: low, ordinary_high: high, is_size: false }
    }

    /// A range of which only a part is ordinary.
    pub(crate) const fn with_ordinary(low: i128, high: i128, ordinary_low: i128, ordinary_high: i128) -> Self {
        Self { low, high, ordinary_low, ordinary_high, is_size: false }
    }

    /// All of a type, of which the numbers that fit in half its bits are ordinary.
    pub(crate) const fn of_type(low: i128, high: i128, bits: u32) -> Self {
        let half = 1 << (bits / 2);
        if low < 0 {
            Self::with_ordinary(low, high, -half / 2, half / 2 - 1)
        } else {
            Self::with_ordinary(low, high, 0, half - 1)
        }
    }

    pub(crate) const fn of_size() -> Self {
        Self { low: 0, high: usize::MAX as i128, ordinary_low: 0, ordinary_high: SMALL_SIZE, is_size: true }
    }

    /// The part from `low` on, for a range with no end.
    pub(crate) fn starting_at(self, low: i128) -> Self {
        let ordinary_high = self.ordinary_high.max(low.saturating_add(self.ordinary_high.min(16))).min(self.high);
        Self { low, ordinary_low: low, ordinary_high, ..self }
    }

    /// The part up to `high`, for a range with no start.
    pub(crate) fn ending_at(self, high: i128) -> Self {
        let ordinary_low = self.ordinary_low.min(high.saturating_sub(16)).max(self.low);
        Self { high, ordinary_low, ordinary_high: high, is_size: false, ..self }
    }
}

impl Source {
    #[inline(always)]
    pub(crate) fn integer(&mut self, span: &Span) -> i128 {
        let followed = if self.is_free() { None } else { self.followed(Kind::Int, span.low, span.high) };
        let value = match followed {
            Some(value) => value,
            None => self.random_integer(span),
        };
        let mut choice = Choice::new(Kind::Int, value, span.low, span.high);
        if span.is_size {
            // The shrinker may raise a number to its bound, and a size must stay affordable.
            choice.high = value.max(KNOWN_SIZE);
        } else if (value < span.ordinary_low || value > span.ordinary_high) && self.is_extreme(value, span) {
            choice.extreme = true;
            self.drew_extreme = true;
        }
        self.tape.push(choice);
        self.remember(value);
        value
    }

    /// A position among `count` alternatives.
    pub(crate) fn pick(&mut self, count: usize) -> usize {
        self.pick_with(count, |source| source.dice.below(count))
    }

    pub(crate) fn boolean(&mut self) -> bool {
        self.pick_with(2, |source| source.dice.chance(source.style.truth).into()) == 1
    }

    fn pick_with(&mut self, count: usize, random: impl FnOnce(&mut Self) -> usize) -> usize {
        let last = count as i128 - 1;
        let followed = if self.is_free() { None } else { self.followed(Kind::Pick, 0, last) };
        let position = followed.map_or_else(|| random(self), |position| position as usize);
        self.tape.push(Choice::new(Kind::Pick, position as i128, 0, last));
        position
    }

    #[inline(always)]
    pub(crate) fn remember(&mut self, number: i128) {
        self.earlier_numbers[self.numbers_drawn % REMEMBERED] = number;
        self.numbers_drawn += 1;
    }

    /// Of a value outside the ordinary part: whether the code does not vouch for it either.
    fn is_extreme(&self, value: i128, span: &Span) -> bool {
        let is_limit = value == span.low || value == span.high;
        is_limit || !self.constants.numbers.contains(&value)
    }

    #[inline(always)]
    fn random_integer(&mut self, span: &Span) -> i128 {
        let word = self.dice.word();
        let roll = word as u8;
        if roll < self.style.related
            && let Some(value) = self.related_integer(span, word)
        {
            return value;
        }
        let (low, high) = if self.style.extremes && !span.is_size && roll >= self.style.near {
            (span.low, span.high)
        } else {
            (span.ordinary_low, span.ordinary_high)
        };
        let origin = simplest_number(low, high);
        let downward = low < origin && (high == origin || word & 0x300 == 0);
        let room = if downward { origin.abs_diff(low) } else { high.abs_diff(origin) };
        let reach = if roll < self.style.near {
            self.style.reach as u128
        } else if word & 0x400 == 0 && !span.is_size {
            return low.wrapping_add(self.dice.up_to(high.abs_diff(low)) as i128);
        } else {
            // Every order of magnitude is as likely as the next.
            room >> scale(word, 128 - room.leading_zeros() as usize)
        };
        let distance = self.dice.up_to(if reach < room { reach } else { room }) as i128;
        if downward { origin.wrapping_sub(distance) } else { origin.wrapping_add(distance) }
    }

    /// A number from earlier in the case, the state, the code or the edge of the range, or a neighbour of one.
    fn related_integer(&mut self, span: &Span, word: u64) -> Option<i128> {
        let (mut from_code, earlier) = (false, self.numbers_drawn.min(REMEMBERED));
        let base = match word >> 8 & 15 {
            0..=3 if !self.offered.numbers.is_empty() => {
                from_code = true;
                self.offered.numbers[scale(word, self.offered.numbers.len())]
            }
            2..=8 if !self.seen_numbers.is_empty() => self.seen_numbers[scale(word, self.seen_numbers.len())],
            4..=11 if earlier > 0 => self.earlier_numbers[scale(word, earlier)],
            0..=13 if earlier > 0 => {
                self.earlier_numbers[(self.numbers_drawn - 1 - scale(word, earlier.min(3))) % REMEMBERED]
            }
            _ if self.style.extremes && !span.is_size => {
                [span.high, span.high, span.low, span.high / 2][scale(word, 4)]
            }
            _ if word & 0x1_0000 == 0 => span.ordinary_low,
            _ => span.ordinary_high,
        };
        let value = match word >> 12 & 15 {
            0..=9 => base,
            10 | 11 => base.checked_add(1)?,
            12 | 13 => base.checked_sub(1)?,
            _ => self.farther_neighbour(base, earlier)?,
        };
        let allowed = if value >= span.ordinary_low && value <= span.ordinary_high {
            true
        } else if value < span.low || value > span.high {
            false
        } else if span.is_size {
            value <= KNOWN_SIZE || (from_code && value < i32::MAX.into() && value.abs_diff(base) <= 8)
        } else {
            // Without overflow checks, only the code's own numbers and their neighbours are safe to go beyond with.
            self.style.tolerates_extremes || (from_code && value.unsigned_abs() < span.high as u128 / 2)
        };
        if allowed { Some(value) } else { None }
    }

    fn farther_neighbour(&mut self, base: i128, earlier: usize) -> Option<i128> {
        let other = match self.dice.pick(&self.seen_numbers) {
            Some(&seen) if self.dice.chance(128) => seen,
            _ => self.earlier_numbers[..earlier].get(self.dice.below(earlier)).copied().unwrap_or(1),
        };
        match self.dice.below(8) {
            0 => base.checked_neg(),
            1 => base.checked_add(other),
            2 | 3 => base.checked_sub(other),
            4 => base.checked_mul(self.dice.one_of([2, 2, 3, 4, 10])),
            5 => Some(base / 2),
            _ => base.checked_add(self.dice.one_of([-4, -3, -2, 2, 3, 4])),
        }
    }
}
