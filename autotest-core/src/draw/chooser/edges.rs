//! The numbers inside a wide range at which something changes: a width, a block, a digit or a day.

use super::Chooser;

/// The widths of machine integers, with and without a sign, and of the digits of floats.
const WIDTHS: [u32; 12] = [7, 8, 8, 15, 16, 16, 24, 31, 32, 53, 63, 64];
/// What buffers, amounts and times are counted in, smallest first. The likelier ones stand there twice.
const UNITS: [u64; 20] = {
    let (page, day, billion) = (1 << 16, 86_400, 1_000_000_000);
    [8, 10, 32, 60, 64, 64, 100, 100, 256, 256, 1000, 1000, 1024, 4096, page, page, page, day, billion, page * page]
};

impl Chooser {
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
