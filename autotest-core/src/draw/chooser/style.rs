//! The leanings that one case draws its values with.

use super::Chooser;
use crate::draw::{Constants, Input, Rng};

/// The one place that a case takes its related numbers from, if it has one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Leaning {
    None,
    Code,
    State,
}

/// How one case leans. A bug often needs many values of one sort, which an even mix would seldom give.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Style {
    /// Out of 256, cumulative: a number is related to a known one, else near zero, else from anywhere.
    pub related: u8,
    pub near: u8,
    pub leaning: Leaning,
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
        leaning: Leaning::None,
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

    pub(super) fn choose(rng: &mut Rng, input: &Input, constants: &Constants) -> Self {
        const ECHOES: [u8; 8] = [0, 0, 0, 0, 0, 50, 100, 170];
        let word = rng.word();
        let (mutation, echo) = (input.profile.mutation, ECHOES[(word >> 20 & 7) as usize]);
        let is_lone = input.profile.calls == 0 && input.tape.is_none() && input.profile.size == u32::MAX;
        let style =
            Self { mutation, echo, is_lone, ..Self::from_word(word, input.profile.size, input.profile.extremes) };
        match word >> 16 & 15 {
            // Several arguments at once from the code,
            0 | 1 => Self { related: 235, near: 245, leaning: Leaning::Code, farther: 1, ..style },
            // or each from what the code compares it with,
            12 | 13 if !constants.by_name.is_empty() => {
                Self { related: 250, near: 253, leaning: Leaning::Code, farther: 0, focus: 250, ..style }
            }
            // or in steps of one size,
            14 if input.tape.is_none() => Self::in_steps(rng, constants, style),
            // or from the state,
            2..=4 if input.is_watched() => {
                Self { related: 200, near: 220, leaning: Leaning::State, farther: 9, ..style }
            }
            // or with no leaning at all, where any one value may be the way on.
            5..=11 if input.tape.is_some() => Self { related: 70, near: 70, farther: 6, ..style },
            _ if input.is_watched() => Self { farther: 6, ..style },
            _ => style,
        }
    }

    fn in_steps(rng: &mut Rng, constants: &Constants, style: Self) -> Self {
        let part_of_constant = (rng.pick(&constants.numbers).filter(|_| rng.chance(100)))
            .and_then(|&number| u32::try_from(number / rng.one_of([1, 1, 2, 4, 5, 10])).ok());
        let round = rng.one_of([8, 10, 64, 100, 100, 500, 1000, 1000, 1024, 4096, 10_000, 1_000_000]);
        let unit = part_of_constant.filter(|&unit| unit > 3).unwrap_or(round);
        Self { related: 245, near: 255, reach: rng.one_of([2, 3, 4, 6, 8, 12]), unit, ..style }
    }

    /// Whether the case draws nearly everything from the code.
    pub(super) fn is_literal(&self) -> bool {
        self.leaning == Leaning::Code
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
            leaning: Leaning::None,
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

impl Chooser {
    /// Changes how values lean, for when the present style gives none that will do.
    pub(crate) fn lean_otherwise(&mut self) {
        let other = Style::from_word(self.rng.word(), u32::MAX, self.style.tolerates_extremes);
        self.style = Style { extremes: self.style.extremes, echo: self.style.echo, ..other };
    }
}
