//! The values that an integer may take, and which of them are ordinary.

/// The largest size that is drawn without a reason, and the largest that is taken from the state.
const SMALL_SIZE: i128 = 255;
pub(super) const KNOWN_SIZE: i128 = 4096;

/// The values that an integer may take, and the part of them that is ordinary.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Span {
    pub low: i128,
    pub high: i128,
    pub(super) ordinary_low: i128,
    pub(super) ordinary_high: i128,
    /// A size or an index: never extreme, and large only near a number in the code.
    pub(super) is_size: bool,
}

impl Span {
    /// A range that the user wrote, so all of it is ordinary.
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

    #[inline(always)]
    pub(super) fn has_extremes(&self) -> bool {
        self.high != self.ordinary_high || self.low != self.ordinary_low
    }

    #[inline(always)]
    pub(super) fn is_ordinary(&self, value: i128) -> bool {
        value.wrapping_sub(self.ordinary_low) as u128 <= self.ordinary_high.wrapping_sub(self.ordinary_low) as u128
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
