//! Randomness, and the leanings that one case draws its values with.

use super::Constants;
use crate::trial::Script;

/// A seeded stream of random numbers, by Wang Yi's wyrand method: a counter, multiplied by itself and folded.
///
/// It is written out because a call into a crate would stay a call in a debug build, and this is the hottest code there.
pub(crate) struct Dice(u64);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    #[inline(always)]
    pub(crate) fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let product = (self.0 as u128).wrapping_mul((self.0 ^ 0x8bb8_4b93_962e_acc9) as u128);
        product as u64 ^ (product >> 64) as u64
    }

    /// A number in `0..count`.
    #[inline(always)]
    pub(crate) fn below(&mut self, count: usize) -> usize {
        scale(self.word(), count)
    }

    /// True `in_256` times out of 256.
    #[inline(always)]
    pub(crate) fn chance(&mut self, in_256: u8) -> bool {
        (self.word() as u8) < in_256
    }

    /// A number in `0..=most`.
    #[inline(always)]
    pub(crate) fn up_to(&mut self, most: u128) -> u128 {
        if most < u64::MAX as u128 {
            return (self.word() as u128).wrapping_mul(most + 1) >> 64;
        }
        let wide = (self.word() as u128) << 64 | self.word() as u128;
        most.checked_add(1).map_or(wide, |count| wide % count)
    }

    pub(crate) fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub(crate) fn one_of<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.below(N)]
    }
}

/// The high bits of `word` as a number in `0..count`.
#[inline(always)]
pub(crate) fn scale(word: u64, count: usize) -> usize {
    ((word as u128).wrapping_mul(count as u128) >> 64) as usize
}

/// How one case leans. A bug often needs many values of one sort, which an even mix would seldom give.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Style {
    /// Out of 256, cumulative: a number is related to a known one, else near zero, else from anywhere.
    pub related: u8,
    pub near: u8,
    /// Which columns of the table of pools related numbers use: the first, and a mask for the offset from it.
    pub first_turn: u8,
    pub turns: u8,
    /// Out of 32: a related number is computed from two known ones.
    pub farther: u8,
    /// How far "near zero" reaches.
    pub reach: u32,
    /// The longest that an ordinary list gets.
    pub length: u32,
    /// The case is one call, so it can afford long values more often.
    pub is_lone: bool,
    /// Whether fresh numbers may be extreme.
    pub extremes: bool,
    /// Whether a known number may be used although it is extreme for the type that it goes to.
    pub tolerates_extremes: bool,
    /// Out of 256: a followed value is drawn afresh.
    pub mutation: u8,
    /// Out of 256: a boolean is true.
    pub truth: u8,
    /// Out of 256: the arguments of a call, or the fields of a value, are those of an earlier one.
    pub echo: u8,
    /// Out of 256: a constant is one that the code compares this very value with, if there are such.
    pub focus: u8,
    /// Unless it is zero, related numbers are multiples of this.
    pub unit: u32,
}

impl Style {
    pub(crate) const PLAIN: Self = Self {
        related: 0,
        near: 0,
        first_turn: 0,
        turns: 15,
        farther: 0,
        reach: 1,
        length: 1,
        is_lone: false,
        extremes: false,
        tolerates_extremes: false,
        mutation: 0,
        truth: 128,
        echo: 0,
        focus: 0,
        unit: 0,
    };

    pub(super) fn choose(dice: &mut Dice, script: &Script, constants: &Constants) -> Self {
        const ECHOES: [u8; 8] = [0, 0, 0, 0, 0, 50, 100, 170];
        let word = dice.word();
        let (mutation, echo) = (script.mutation, ECHOES[(word >> 20 & 7) as usize]);
        let is_lone = script.calls == 0 && script.input.is_none() && script.size == u32::MAX;
        let style = Self { mutation, echo, is_lone, ..Self::from_word(word, script.size, script.extremes) };
        match word >> 16 & 15 {
            // Several arguments at once from the code,
            0 | 1 => Self { related: 235, near: 245, turns: 3, farther: 1, ..style },
            // or each from what the code compares it with,
            12 | 13 if !constants.by_name.is_empty() => {
                Self { related: 250, near: 253, turns: 3, farther: 0, focus: 250, ..style }
            }
            // or in steps of one size,
            14 if script.input.is_none() => Self::in_steps(dice, constants, style),
            // or from the state,
            2..=4 if script.watched => Self { related: 200, near: 220, first_turn: 4, turns: 3, farther: 9, ..style },
            // or with no leaning at all, where any one value may be the way on.
            5..=11 if script.input.is_some() => Self { related: 70, near: 70, farther: 6, ..style },
            _ if script.watched => Self { farther: 6, ..style },
            _ => style,
        }
    }

    fn in_steps(dice: &mut Dice, constants: &Constants, style: Self) -> Self {
        let part_of_constant = (dice.pick(&constants.numbers).filter(|_| dice.chance(100)))
            .and_then(|&number| u32::try_from(number / dice.one_of([1, 1, 2, 4, 5, 10])).ok());
        let round = dice.one_of([8, 10, 64, 100, 100, 500, 1000, 1000, 1024, 4096, 10_000, 1_000_000]);
        let unit = part_of_constant.filter(|&unit| unit > 3).unwrap_or(round);
        Self { related: 245, near: 255, reach: dice.one_of([2, 3, 4, 6, 8, 12]), unit, ..style }
    }

    /// Whether the case draws nearly everything from the code.
    pub(super) fn is_literal(&self) -> bool {
        self.turns < 15 && self.first_turn == 0
    }

    fn from_word(word: u64, size: u32, extremes: bool) -> Self {
        const MIXES: [(u8, u8); 8] =
            [(110, 180), (110, 180), (80, 130), (170, 210), (0, 255), (40, 250), (70, 70), (30, 50)];
        const REACHES: [u32; 8] = [1, 2, 3, 5, 10, 16, 40, 130];
        const LENGTHS: [u32; 8] = [2, 3, 4, 6, 8, 12, 20, 40];
        const TRUTHS: [u8; 8] = [128, 128, 128, 128, 128, 128, 24, 232];
        let word = word as usize;
        let (related, near) = MIXES[word & 7];
        let length = LENGTHS[word >> 6 & 7];
        Self {
            related,
            near,
            first_turn: 0,
            turns: 15,
            farther: 2,
            reach: REACHES[word >> 3 & 7],
            length: if length < size { length } else { size },
            is_lone: false,
            extremes: extremes && word >> 9 & 7 < 3,
            tolerates_extremes: extremes,
            mutation: 0,
            truth: TRUTHS[word >> 12 & 7],
            echo: 0,
            focus: 100,
            unit: 0,
        }
    }
}

impl super::Source {
    /// Changes how values lean, for when the present style gives none that will do.
    pub(crate) fn lean_otherwise(&mut self) {
        let other = Style::from_word(self.dice.word(), u32::MAX, self.style.tolerates_extremes);
        self.style = Style { extremes: self.style.extremes, echo: self.style.echo, ..other };
    }
}
