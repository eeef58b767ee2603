//! The leanings that one case draws its values with.

use super::Chooser;
use super::bulk::Bulk;
use crate::draw::{Constants, Input, Rng};

// Probabilities are out of 256.
/// A case writes pairs of numbers in other ways. A lone call has few numbers, and so fewer chances in each case.
const RESPELLS: u8 = 20;
const LONE_RESPELLS: u8 = 50;

/// The one sort of related number that a case has, if it keeps to one.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum Leaning {
    #[default]
    None,
    Code,
    State,
    Earlier,
    Limits,
    Edges,
    /// The last numbers before a carry, as in 23:59:59.999.
    Brinks,
    /// Multiples of one unit.
    Steps,
}

/// How one case leans. A bug often needs many values of one sort, which an even mix would seldom give.
#[derive(Debug, Clone, Copy, Default)]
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
    /// The size of a step, or zero until the first range says which would fit.
    pub unit: u64,
    /// One size may yet be large.
    pub has_large_size: bool,
    /// Two numbers in a row may be an earlier two, written in another way.
    pub respells: bool,
    pub bulk: Bulk,
}

impl Style {
    pub(super) fn choose(rng: &mut Rng, input: &Input, constants: &Constants) -> Self {
        const ECHOES: [u8; 8] = [0, 0, 0, 0, 0, 50, 100, 170];
        let (word, profile) = (rng.word(), &input.profile);
        let (mutation, echo) = (profile.mutation, ECHOES[(word >> 24 & 7) as usize]);
        let is_lone = profile.calls == 0 && profile.size == u32::MAX;
        let respells = ((word >> 32) as u8) < if is_lone { LONE_RESPELLS } else { RESPELLS };
        let bulk = Bulk::choose(rng, input);
        let style =
            Self { mutation, echo, is_lone, respells, bulk, ..Self::from_word(word, profile.size, profile.extremes) };
        // A long number or text may have to meet another.
        let style = if is_lone && word >> 27 & 15 == 0 { Self { length: 150, ..style } } else { style };
        // The bulk of a lone call lies in the items of a list, so it needs enough of those.
        let style = if is_lone && bulk.is_on() { Self { length: 20, ..style } } else { style };
        let wide = Self { related: 225, near: 240, extremes: profile.extremes && word >> 9 & 3 > 0, ..style };
        match word >> 16 & 31 {
            // Sizes are often multiplied, so the others are tiny.
            _ if profile.has_large_size => {
                let (reach, length) = (rng.one_of([1, 1, 2, 3]), style.length.min(4));
                Self { has_large_size: true, related: 0, near: 255, reach, length, echo: 0, respells: false, ..style }
            }
            // Several arguments at once from the code, or each from what the code compares it with.
            0..4 => Self { related: 235, near: 245, leaning: Leaning::Code, farther: 1, ..style },
            4..8 if !constants.by_name.is_empty() => {
                Self { related: 250, near: 253, leaning: Leaning::Code, farther: 0, focus: 250, ..style }
            }
            // The way on from a rare state often lies in its own numbers.
            roll @ 8..20 if input.is_watched() && (roll < 14 || (input.tape.is_some() && profile.calls > 0)) => {
                Self { related: 200, near: 220, leaning: Leaning::State, farther: 9, ..style }
            }
            12..17 => Self::in_steps(rng, constants, wide),
            17..20 => Self { leaning: Leaning::Limits, related: 200, near: 215, farther: 0, ..wide },
            20..24 => Self { leaning: Leaning::Edges, ..wide },
            24..28 => Self { leaning: Leaning::Earlier, related: 190, near: 200, farther: 18, ..style },
            roll @ 28..30 if is_lone || roll == 28 => Self { leaning: Leaning::Brinks, ..wide },
            _ if input.is_watched() => Self { farther: 6, ..style },
            _ => style,
        }
    }

    fn in_steps(rng: &mut Rng, constants: &Constants, style: Self) -> Self {
        let part_of_constant = (rng.pick(&constants.numbers).filter(|_| rng.chance(100)))
            .and_then(|&number| u64::try_from(number / rng.one_of([1, 1, 2, 4, 5, 10])).ok());
        let (unit, reach) = (part_of_constant.filter(|&unit| unit > 3).unwrap_or(0), rng.one_of([2, 3, 4, 6, 8, 12]));
        Self { related: 245, near: 255, leaning: Leaning::Steps, farther: rng.one_of([0, 1, 1]), reach, unit, ..style }
    }

    /// Out of 256: a string or a whole value is a known one. A leaning among numbers has no say in that.
    pub(crate) fn familiarity(&self) -> u8 {
        if matches!(self.leaning, Leaning::None | Leaning::Code | Leaning::State) { self.related } else { 70 }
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
            farther: 2,
            reach: REACHES[word >> 3 & 7],
            length: if length < size { length } else { size },
            extremes: extremes && word >> 9 & 7 < 3,
            tolerates_extremes: extremes,
            truth: TRUTHS[word >> 12 & 7],
            focus: 100,
            ..Self::default()
        }
    }
}

impl Chooser {
    /// Changes how values lean, for when the present style gives none that will do.
    pub(crate) fn lean_otherwise(&mut self) {
        let other = Style::from_word(self.rng.word(), u32::MAX, self.style.tolerates_extremes);
        self.style =
            Style { extremes: self.style.extremes, echo: self.style.echo, bulk: self.style.bulk.spent(), ..other };
    }
}
