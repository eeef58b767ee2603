//! The numbers inside a wide range at which something changes: a width, a block, a digit or a day.

use super::Chooser;

/// The widths of machine integers, with and without a sign, and of the digits of floats.
const WIDTHS: [u32; 12] = [7, 8, 8, 15, 16, 16, 24, 31, 32, 53, 63, 64];
/// What buffers, amounts and times are counted in, smallest first. The likelier ones stand there twice.
const UNITS: [u64; 20] = {
    let (page, day, billion) = (1 << 16, 86_400, 1_000_000_000);
    [8, 10, 32, 60, 64, 64, 100, 100, 256, 256, 1000, 1000, 1024, 4096, page, page, page, day, billion, page * page]
};
/// Where a count carries over into the next larger unit, smallest first.
const CARRIES: [i128; 12] = [7, 10, 12, 24, 60, 60, 100, 256, 1000, 3600, 86_400, 1_000_000];
/// Out of 256: the last number before a carry is the last of its range.
const END_OF_RANGE: u8 = 110;

impl Chooser {
    /// The last number before a carry, up to `most`. A bug in rounding up needs all parts of a value there at once.
    pub(super) fn brink(&mut self, most: i128) -> i128 {
        match self.rng.pick(&CARRIES[..CARRIES.partition_point(|&carry| carry <= most)]) {
            Some(&carry) if !self.rng.chance(END_OF_RANGE) => {
                let most_times = self.rng.one_of([1, 5, i128::MAX]).min(most / carry);
                carry * self.rng.up_to(most_times as u128).max(1) as i128 - 1
            }
            _ => most,
        }
    }

    /// A unit that goes at least twice into `most`, or zero. Small ones are met by chance, so they come less often.
    pub(super) fn unit(&mut self, most: u128) -> u64 {
        let fitting = UNITS.partition_point(|&unit| u128::from(unit) <= most / 2);
        if fitting == 0 { 0 } else { UNITS[self.rng.below(fitting).max(self.rng.below(fitting))] }
    }

    /// A power of two or of ten, or a round multiple, that is no more than `most`.
    pub(super) fn edge(&mut self, most: u128) -> u128 {
        let (bits, digits) = (most.max(1).ilog2(), most.max(1).ilog10());
        let unit = match self.rng.below(8) {
            0 | 1 => return 1 << self.rng.pick(&WIDTHS[..WIDTHS.partition_point(|&it| it <= bits)]).unwrap_or(&bits),
            2 | 3 => return 1 << self.rng.up_to(bits.into()),
            4 => return 10_u128.pow(self.rng.up_to(digits.into()) as u32),
            5 => 10_u128.pow(self.rng.up_to(digits.into()) as u32),
            _ => self.unit(most).max(1).into(),
        };
        let most_times = self.rng.one_of([5, 5, 100, u128::MAX]).min(most / unit);
        unit * self.rng.up_to(most_times).max(1)
    }
}
