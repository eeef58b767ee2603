//! How the search picks integers.

use super::Chooser;
use super::style::Leaning;
use crate::draw::rng::scale;
use crate::draw::span::{KNOWN_SIZE, Span};
use crate::tape::order::simplest_number;

/// The one large size that a case may have is near this.
const LARGE_SIZE: i128 = 1 << 16;
/// A number in the code makes a size worth trying if it is less than this, and so are the sizes this close to it.
const LARGEST_SIZE: i128 = i32::MAX as i128;
const NEIGHBOURHOOD: u128 = 8;
/// What is added to a related number.
const NUDGES: [i8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, -1, -1, -1, 2];

/// Where a related number comes from.
#[derive(Clone, Copy, PartialEq)]
enum Pool {
    Code,
    State,
    /// The numbers drawn earlier, or only the last few.
    Case,
    Recent,
    /// The ends of the range, and the edges inside it.
    Limits,
    Edges,
}

/// The pool that a roll out of 16 stands for, by which of three have numbers. An empty one passes its turn on. It is a
/// table because a processor cannot foresee a branch on a roll.
static POOLS: [Pool; 128] = {
    let (mut pools, mut at) = ([Pool::Edges; 128], 0);
    while at < pools.len() {
        let (code, state, case) = (at & 64 != 0, at & 32 != 0, at & 16 != 0);
        pools[at] = match at & 15 {
            0..4 if code => Pool::Code,
            0..9 if state => Pool::State,
            0..10 if case => Pool::Case,
            0..13 if case => Pool::Recent,
            0..11 if code => Pool::Code,
            0..6 | 13 | 14 => Pool::Limits,
            _ => Pool::Edges,
        };
        at += 1;
    }
    pools
};

impl Chooser {
    /// Whether a number that was not drawn for this span may stand in it.
    pub(in crate::draw) fn may_borrow(&self, span: &Span, value: i128) -> bool {
        span.is_ordinary(value) || ((span.low..=span.high).contains(&value) && self.may_go_beyond(span, value, None))
    }

    /// Whether a value lies outside the ordinary part, and the code does not vouch for it either.
    pub(in crate::draw) fn is_extreme(&self, value: i128, span: &Span) -> bool {
        let is_limit = value == span.low || value == span.high;
        !span.is_ordinary(value) && (is_limit || !self.constants.numbers.contains(&value))
    }

    /// Whether any case could have a number as large as `value`, in a place where it is not ordinary.
    pub(in crate::draw) fn is_within_reach(&self, span: &Span, value: i128) -> bool {
        let limit = if span.is_size { LARGEST_SIZE as u128 } else { span.high as u128 / 2 };
        let vouches = |constant: u128| constant < limit && value.unsigned_abs() <= constant + NEIGHBOURHOOD;
        let is_routine = match span.is_size {
            true => value <= KNOWN_SIZE,
            false => self.style.tolerates_extremes || !self.is_extreme(value, span),
        };
        is_routine || self.constants.numbers.iter().any(|constant| vouches(constant.unsigned_abs()))
    }

    pub(crate) fn integer(&mut self, span: &Span) -> i128 {
        let word = self.rng.word();
        if self.style.has_large_size && span.is_size && word >> 8 & 1 == 0 {
            self.style.has_large_size = false;
            return (LARGE_SIZE + self.rng.one_of([-1, 0, 0, 1, 2])).max(span.low);
        }
        let is_wide = self.style.extremes && !span.is_size && span.has_extremes();
        if (word as u8) < self.style.related
            && let Some(value) = self.related_integer(span, word, is_wide)
        {
            return value;
        }
        self.fresh_integer(span, word, is_wide)
    }

    #[inline(always)]
    fn pool(&self, roll: u8) -> Pool {
        let (code, state, case) =
            (!self.offered.numbers.is_empty(), !self.seen.numbers.is_empty(), !self.earlier.numbers().is_empty());
        let roll = match self.style.leaning {
            Leaning::Code => 0,
            Leaning::State => 4,
            Leaning::Earlier => 10 + roll / 4,
            Leaning::Limits => 13,
            Leaning::Edges => (12 + roll / 2).min(15),
            _ => roll,
        };
        POOLS[(code as usize) << 6 | (state as usize) << 5 | (case as usize) << 4 | roll as usize]
    }

    /// A number from the code, the state, earlier in the case or an edge of the range, or a neighbour of one.
    fn related_integer(&mut self, span: &Span, word: u64, is_wide: bool) -> Option<i128> {
        let (low, high) = if is_wide { (span.low, span.high) } else { (span.ordinary_low, span.ordinary_high) };
        match self.style.leaning {
            Leaning::Steps => return self.multiple(low, high, word),
            Leaning::Brinks => return Some(self.brink(high)).filter(|&brink| brink >= low),
            _ => {}
        }
        let pool = self.pool((word >> 8) as u8 & 15);
        let numbers: &[i128] = match pool {
            Pool::Code => self.offers((word >> 24) as u8, |constants| &constants.numbers),
            Pool::State => &self.seen.numbers,
            Pool::Case => self.earlier.numbers(),
            Pool::Recent => self.earlier.latest(4),
            Pool::Limits => &[low, high, high, low, simplest_number(low, high)],
            Pool::Edges if span.is_size => &[self.edge(if word >> 24 & 3 == 0 { 4096 } else { 256 }) as i128],
            Pool::Edges if low < 0 && (high <= 0 || word >> 24 & 7 < 3) => {
                &[(self.edge(low.unsigned_abs()) as i128).wrapping_neg()]
            }
            Pool::Edges => &[self.edge(high.unsigned_abs()) as i128],
        };
        let base = numbers[scale(word, numbers.len())];
        let value = if ((word >> 12) as u8 & 31) < self.style.farther {
            self.farther_neighbour(base, high).unwrap_or(base)
        } else {
            // At an end of the range, neighbours lie on one side only.
            let nudge = NUDGES[(word >> 20) as usize & 15] as i128;
            let is_outward = (base == high && nudge > 0) || (base == low && nudge < 0);
            base.wrapping_add(if is_outward { -nudge } else { nudge })
        };
        let constant = if matches!(pool, Pool::Code) { Some(base) } else { None };
        let is_usable = span.is_ordinary(value)
            || (span.has_extremes()
                && (span.low..=span.high).contains(&value)
                && self.may_go_beyond(span, value, constant));
        if is_usable { Some(value) } else { None }
    }

    /// One of the first few multiples of the case's unit. Sums and differences of large numbers meet only by such luck.
    fn multiple(&mut self, low: i128, high: i128, word: u64) -> Option<i128> {
        if self.style.unit == 0 {
            self.style.unit = self.unit(high.abs_diff(low));
        }
        let (unit, origin) = (self.style.unit as i128, simplest_number(low, high));
        let downward = low < origin && (high == origin || word >> 17 & 3 == 0);
        let room = (if downward { low } else { high }).abs_diff(origin).checked_div(unit as u128)?;
        let count = scale(word, room.min(self.style.reach.into()) as usize + 1) as i128;
        let size = (origin.checked_abs()?.checked_add(unit - 1)? / unit).checked_add(count)?.checked_mul(unit)?;
        let nudge = if self.style.farther > 0 { [0, 0, 0, 0, -1, -1, -1, 1][(word >> 12) as usize & 7] } else { 0 };
        (if downward { -size } else { size }).checked_add(nudge).filter(|value| (low..=high).contains(value))
    }

    /// Whether a number outside the ordinary part may be used. `constant` is the number in the code that it came from.
    fn may_go_beyond(&self, span: &Span, value: i128, constant: Option<i128>) -> bool {
        if span.is_size {
            // A helper's number may be a mask or a factor, unless something is compared with it.
            let is_threshold = |constant| self.offered.by_name.iter().any(|known| known.1.numbers.contains(&constant));
            let is_affordable = |constant| match self.constants.numbers.contains(&constant) {
                true => value < LARGEST_SIZE,
                false => value < 2 * LARGE_SIZE && is_threshold(constant),
            };
            value <= KNOWN_SIZE || constant.is_some_and(|it| value.abs_diff(it) <= NEIGHBOURHOOD && is_affordable(it))
        } else {
            // Where extremes are off, only the code's own numbers and their neighbours are tried.
            let is_neighbour = || constant.is_some_and(|it| value.abs_diff(it) <= NEIGHBOURHOOD);
            self.style.tolerates_extremes || (is_neighbour() && value.unsigned_abs() < span.high as u128 / 2)
        }
    }

    /// Near zero, of any order of magnitude, or from anywhere in the range.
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
            let far = if manner == 1 && room > 32 { any_magnitude } else { room };
            let most = if is_near && reach < room { reach } else { far };
            scale(word, most as usize + 1) as u128
        } else {
            let any_magnitude = room >> scale(word, 128 - room.leading_zeros() as usize);
            self.rng.up_to([self.style.reach as u128, any_magnitude, room][manner])
        };
        if downward { origin.wrapping_sub(distance as i128) } else { origin.wrapping_add(distance as i128) }
    }

    /// A sum, a difference or a multiple of known numbers: above all, what is left between an amount and a limit.
    fn farther_neighbour(&mut self, base: i128, high: i128) -> Option<i128> {
        let other = match self.rng.pick(&self.seen.numbers) {
            Some(&seen) if self.rng.chance(190) => seen,
            _ => self.rng.pick(self.earlier.numbers()).copied().unwrap_or(1),
        };
        match self.rng.below(16) {
            0 => base.checked_neg(),
            1 => base.checked_add(other),
            2 | 3 => base.checked_sub(other),
            4..8 => {
                // The larger of two constants is the likelier limit.
                let limit = self.rng.pick(&self.offered.numbers).max(self.rng.pick(&self.offered.numbers));
                limit.unwrap_or(&high).checked_sub(other)?.checked_add(self.rng.one_of([0, 0, 1]))
            }
            8 | 9 => base.checked_mul(self.rng.one_of([2, 2, 3, 10, 100, other])),
            10 => Some(base / self.rng.one_of([2, 2, 3, 10, 100])),
            11..14 => base.checked_add(self.edge(high.unsigned_abs()) as i128),
            _ => base.checked_add(self.rng.one_of([-4, -3, -2, -2, 3, 4])),
        }
    }

    /// A number from the state or from earlier in the case.
    pub(super) fn known_number(&mut self) -> Option<i128> {
        let earlier = self.earlier.numbers();
        let pool = if self.seen.numbers.is_empty() || self.rng.chance(150) { earlier } else { &self.seen.numbers };
        self.rng.pick(pool).copied()
    }
}
