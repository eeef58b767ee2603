//! How the search picks integers.

use super::span::{KNOWN_SIZE, Span};
use super::{Source, dice::scale};
use crate::tape::{Choice, Kind, order::simplest_number};
use std::hint::select_unpredictable;

/// How many of a case's numbers are kept for reuse. A power of two.
pub(super) const REMEMBERED: usize = 64;
/// How far back the pool of the case reaches, and that of the last few numbers.
const WINDOWS: [usize; 2] = [REMEMBERED, 4];
/// Which pool a related number comes from: the code, the state, the case, the last few numbers, the edges or the powers.
/// There is a row for each way that the first three may be empty.
const POOL_TURNS: [[u8; 16]; 8] = [
    [4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5],
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 4, 4, 4, 5, 5],
    [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 4, 4, 4, 4, 5, 5],
    [0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 4, 4, 4, 5, 5],
    [2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 5],
    [0, 0, 0, 0, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5],
    [1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5],
    [0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5],
];
/// Where encodings, buffers and round amounts tend to change.
const POWERS: [i128; 24] = [
    8,
    16,
    32,
    64,
    128,
    256,
    512,
    1 << 10,
    1 << 11,
    1 << 12,
    1 << 14,
    1 << 15,
    1 << 16,
    1 << 21,
    1 << 24,
    1 << 31,
    1 << 32,
    1 << 53,
    10,
    100,
    1000,
    10_000,
    100_000,
    1_000_000,
];
/// How far a related number lies from the one that it comes from. The first few stand for sums, multiples and the like.
const STEPS: [i8; 32] =
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, -1, -1, -1, -1, 2, -2];

impl Source {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn integer(&mut self, span: &Span) -> i128 {
        if !self.is_free()
            && let Some(value) = self.followed_integer(*span)
        {
            return value;
        }
        let value = self.random_integer(span);
        self.record_integer(span, value, 0)
    }

    #[inline(always)]
    fn record_integer(&mut self, span: &Span, value: i128, tie: u32) -> i128 {
        let mut choice = Choice::new(Kind::Int, value, span.low, span.high);
        choice.name = tie;
        if span.is_size {
            // The shrinker may raise a number to its bound, and a size must stay affordable.
            choice.high = value.max(KNOWN_SIZE);
        } else if span.has_extremes() && !span.is_ordinary(value) && self.is_extreme(value, span) {
            choice.extreme = true;
            self.drew_extreme = true;
        }
        self.tape.push(choice);
        self.remember(value);
        value
    }

    /// Records a number that is not chosen at random, or gives `None` where it is.
    #[inline(never)]
    fn followed_integer(&mut self, span: Span) -> Option<i128> {
        let tied = self.tied_value().filter(|&value| self.may_borrow(&span, value));
        let value = tied.or(self.followed(Kind::Int, span.low, span.high))?;
        if self.is_echoing && !self.may_borrow(&span, value) {
            return None;
        }
        Some(self.record_integer(&span, value, self.tie_of(value)))
    }

    /// Whether a number that was not drawn for this span may stand in it.
    fn may_borrow(&self, span: &Span, value: i128) -> bool {
        span.is_ordinary(value) || ((span.low..=span.high).contains(&value) && self.may_go_beyond(span, value, None))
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
    pub(super) fn remember(&mut self, number: i128) {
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
        let is_wide = self.style.extremes && !span.is_size && span.has_extremes();
        if (word as u8) < self.style.related
            && let Some(value) = self.related_integer(span, word, is_wide)
        {
            return value;
        }
        self.fresh_integer(span, word, is_wide)
    }

    /// A number from the code, the state, earlier in the case or the edge of the range, or a neighbour of one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn related_integer(&mut self, span: &Span, word: u64, is_wide: bool) -> Option<i128> {
        if self.style.unit > 0 {
            return self.multiple(span, word);
        }
        let earlier = if self.numbers_drawn < REMEMBERED { self.numbers_drawn } else { REMEMBERED };
        let (constants, seen): (&[i128], &[i128]) = (&self.offered.numbers, &self.seen_numbers);
        let filled = !constants.is_empty() as usize | (!seen.is_empty() as usize) << 1 | ((earlier > 0) as usize) << 2;
        let pool = POOL_TURNS[filled][(self.style.first_turn + ((word >> 8) as u8 & self.style.turns)) as usize & 15];
        let base = match pool {
            0 => self.constant(word),
            1 => seen[scale(word, seen.len())],
            // The processor cannot guess a random branch, so each of these is looked up and one is kept.
            _ => {
                let window = WINDOWS[pool as usize & 1];
                let age = scale(word, if window < earlier { window } else { earlier });
                let drawn = &self.earlier_numbers[self.numbers_drawn.wrapping_sub(1 + age) % REMEMBERED];
                let (low, high) = if is_wide { (span.low, span.high) } else { (span.ordinary_low, span.ordinary_high) };
                let number = *select_unpredictable(pool < 4, drawn, &POWERS[scale(word, POWERS.len())]);
                select_unpredictable(pool == 4, select_unpredictable(word >> 63 == 0, high, low), number)
            }
        };
        let step = (word >> 12 & 31) as usize;
        let value = if step < self.style.farther as usize {
            let fresh = self.fresh_integer(span, word, is_wide);
            self.farther_neighbour(base, fresh, earlier).unwrap_or(base)
        } else {
            base.wrapping_add(STEPS[step] as i128)
        };
        let is_usable = span.is_ordinary(value)
            || (span.has_extremes()
                && (span.low..=span.high).contains(&value)
                && self.may_go_beyond(span, value, (pool == 0).then_some(base)));
        is_usable.then_some(value)
    }

    /// One of the first few multiples of the case's unit. Sums and differences of large numbers meet only by such luck.
    #[inline(never)]
    fn multiple(&self, span: &Span, word: u64) -> Option<i128> {
        let (unit, origin) = (self.style.unit as u64, simplest_number(span.ordinary_low, span.ordinary_high));
        let count = scale(word, self.style.reach as usize + 1) as u64;
        let first = u64::try_from(origin.unsigned_abs()).ok()?.div_ceil(unit);
        let size = (first as i128 + count as i128) * unit as i128;
        let downward = span.ordinary_low < origin && (span.ordinary_high == origin || word >> 17 & 3 == 0);
        Some(if downward { -size } else { size }).filter(|&value| span.is_ordinary(value))
    }

    #[inline(never)]
    fn constant(&self, word: u64) -> i128 {
        let numbers = self.offers((word >> 24) as u8, |constants| &constants.numbers);
        numbers[scale(word, numbers.len())]
    }

    /// Whether a number outside the ordinary part may be used. `constant` is the number in the code that it came from.
    fn may_go_beyond(&self, span: &Span, value: i128, constant: Option<i128>) -> bool {
        if span.is_size {
            value <= KNOWN_SIZE
                || constant.is_some_and(|constant| value < i32::MAX.into() && value.abs_diff(constant) <= 8)
        } else {
            // Without overflow checks, only the code's own numbers and their neighbours are safe.
            self.style.tolerates_extremes || (constant.is_some() && value.unsigned_abs() < span.high as u128 / 2)
        }
    }

    /// Near zero, of any order of magnitude, or from anywhere in the range.
    #[inline(always)]
    fn fresh_integer(&mut self, span: &Span, word: u64, is_wide: bool) -> i128 {
        let is_near = (word as u8) < self.style.near;
        let (low, high) =
            if is_wide && !is_near { (span.low, span.high) } else { (span.ordinary_low, span.ordinary_high) };
        let origin = simplest_number(low, high);
        let downward = low < origin && (high == origin || word >> 17 & 3 == 0);
        let room = (if downward { origin.wrapping_sub(low) } else { high.wrapping_sub(origin) }) as u128;
        let manner = !is_near as usize * (1 + (word >> 19 & !span.is_size as u64) as usize);
        let distance = if room < u32::MAX as u128 {
            let (room, reach) = (room as u64, self.style.reach as u64);
            let any_magnitude = room >> (((word >> 20 & 0xfff) * (64 - room.leading_zeros() as u64)) >> 12);
            // A handful of values are alternatives, with no magnitudes to spread over.
            let far = select_unpredictable(manner == 1 && room > 32, any_magnitude, room);
            let most = select_unpredictable(is_near, if reach < room { reach } else { room }, far);
            scale(word, most as usize + 1) as u128
        } else {
            let any_magnitude = room >> scale(word, 128 - room.leading_zeros() as usize);
            self.dice.up_to([self.style.reach as u128, any_magnitude, room][manner])
        };
        if downward { origin.wrapping_sub(distance as i128) } else { origin.wrapping_add(distance as i128) }
    }

    /// A sum, a difference or a multiple of known numbers: above all, what is left between an amount and a limit.
    fn farther_neighbour(&mut self, base: i128, fresh: i128, earlier: usize) -> Option<i128> {
        let other = match self.dice.pick(&self.seen_numbers) {
            Some(&seen) if self.dice.chance(190) => seen,
            _ => self.earlier_numbers[..earlier].get(self.dice.below(earlier)).copied().unwrap_or(1),
        };
        match self.dice.below(12) {
            0 => base.checked_neg(),
            1 => base.checked_add(other),
            2 | 3 => base.checked_sub(other),
            4..=7 => {
                // The larger of two constants is the likelier limit.
                let limit = self.dice.pick(&self.offered.numbers).max(self.dice.pick(&self.offered.numbers));
                limit.unwrap_or(&base).checked_sub(other)?.checked_add(self.dice.one_of([0, 0, 0, 1]))
            }
            8 => base.checked_mul(self.dice.one_of([2, 2, 3, 4, 10])),
            9 => Some(base / 2),
            10 => fresh.checked_sub(fresh.checked_rem(base)?),
            _ => base.checked_add(self.dice.one_of([-4, -3, 3, 4])),
        }
    }

    /// A number from the state or from earlier in the case.
    pub(super) fn known_number(&mut self) -> Option<i128> {
        let earlier = &self.earlier_numbers[..self.numbers_drawn.min(REMEMBERED)];
        let pool = if self.seen_numbers.is_empty() || self.dice.chance(150) { earlier } else { &self.seen_numbers };
        self.dice.pick(pool).copied()
    }
}
