//! Strings and bytes put together from the pieces that the code looks for, as parsers refuse nearly all else.
//!
//! Code tends to mention a prefix and its separators in the order in which its input has them.

use super::Chooser;

/// How many pieces one value takes at most.
const MOST_PIECES: usize = 6;
/// Out of 256: a value is composed, where the code has pieces for it.
const SHARE: u8 = 100;

/// Whether a string is more likely a message than a part of some input.
fn is_prose(text: &str) -> bool {
    text.len() > 24 || text.split(' ').filter(|word| word.len() > 1).count() > 1
}

fn text_pieces(strings: &[String]) -> Vec<&[u8]> {
    strings.iter().filter(|text| !is_prose(text)).map(|text| text.as_bytes()).collect()
}

impl Chooser {
    /// Pieces in the order of the code, with what `fill` makes around them.
    fn composed(&mut self, pieces: &[&[u8]], fill: fn(&mut Self, usize, &mut Vec<u8>)) -> Vec<u8> {
        let most = pieces.len().min(MOST_PIECES);
        let first = if self.rng.chance(160) && pieces.len() == most { 0 } else { self.rng.below(pieces.len()) };
        let count = if self.rng.chance(140) { most } else { 1 + self.rng.below(most) };
        let (manner, skips, mut value) = (self.rng.below(8), self.rng.one_of([0, 0, 70]), Vec::new());
        // A separator may come several times, and is seldom the first piece.
        let repeated = self.rng.chance(100).then(|| self.rng.below(count).max(self.rng.below(count)));
        if self.rng.chance(100) {
            fill(self, manner, &mut value);
        }
        for turn in 0..count {
            let is_last = turn + 1 == count;
            if !is_last && self.rng.chance(skips) {
                continue;
            }
            let times = if repeated == Some(turn) { self.rng.one_of([2, 2, 2, 3, 3, 5]) } else { 1 };
            for _ in 0..times {
                value.extend_from_slice(pieces[(first + turn) % pieces.len()]);
                if self.rng.chance(if is_last && times == 1 { 170 } else { 230 }) {
                    fill(self, manner, &mut value);
                }
            }
        }
        value
    }

    /// A number that a field of a format might hold. It may be an earlier argument, and a later one may be it.
    pub(super) fn field_number(&mut self) -> u128 {
        let known = self.known_number().filter(|_| self.rng.chance(128));
        let known = known.or_else(|| self.rng.pick(&self.offered.numbers).copied()).map(i128::unsigned_abs);
        let number = match (self.rng.below(16), known) {
            (0..5, Some(known)) => known.saturating_add_signed(self.rng.one_of([0, 0, 1, -1])),
            (0..7, _) => self.rng.below(3) as u128,
            (7..11, _) => self.rng.below(13) as u128,
            (11..13, _) => self.rng.below(1000) as u128,
            (13, _) => self.edge(1 << 100) - self.rng.below(2) as u128,
            _ => (1_u128 << self.rng.one_of([8, 16, 31, 32, 63, 64, 96])) - self.rng.below(2) as u128,
        };
        self.earlier.add_number(number as i128);
        number
    }

    fn fill_text(&mut self, manner: usize, value: &mut Vec<u8>) {
        let text: String = match if manner < 4 { 0 } else { self.rng.below(manner - 2) } {
            0 => self.field_number().to_string(),
            1 | 2 => (0..=self.rng.below(3)).map(|_| char::from(b'a' + self.rng.below(6) as u8)).collect(),
            _ => (0..=self.rng.below(3)).map(|_| self.awkward_char()).collect(),
        };
        value.extend_from_slice(text.as_bytes());
    }

    fn fill_bytes(&mut self, manner: usize, value: &mut Vec<u8>) {
        if manner < 2 {
            let manner = 3 + self.rng.below(8);
            return self.fill_text(manner, value);
        }
        for _ in 0..=self.rng.below(manner * manner / 2 + 1) {
            let (number, width) = (self.field_number(), self.rng.one_of([1, 1, 1, 1, 2, 2, 4, 8]));
            match self.rng.below(3) {
                0 => value.extend_from_slice(&number.to_le_bytes()[..width]),
                1 => value.extend_from_slice(&number.to_be_bytes()[16 - width..]),
                _ => value.push(self.rng.word() as u8),
            }
        }
    }

    pub(super) fn composed_string(&mut self) -> Option<String> {
        if self.offered.strings.is_empty() || !self.rng.chance(SHARE) {
            return None;
        }
        let (constants, roll) = (self.offered.clone(), self.rng.word() as u8);
        let pieces = text_pieces(constants.of(self.focus(roll), |constants| &constants.strings));
        String::from_utf8((!pieces.is_empty()).then(|| self.composed(&pieces, Self::fill_text))?).ok()
    }

    pub(in crate::draw) fn composed_bytes(&mut self) -> Option<Vec<u8>> {
        if !self.rng.chance(SHARE) {
            return None;
        }
        let (constants, roll) = (self.offered.clone(), self.rng.word() as u8);
        let known = constants.of(self.focus(roll), |constants| &constants.byte_strings);
        let mut pieces: Vec<&[u8]> = known.iter().map(Vec::as_slice).collect();
        if pieces.is_empty() || self.rng.chance(40) {
            pieces.append(&mut text_pieces(&constants.strings));
        }
        // A magic number stands in a format as its bytes, in either order.
        let magic = self.rng.pick(&constants.numbers).filter(|&&number| number > 255).map(|&number| {
            let mut bytes = number.to_le_bytes()[..(number.ilog2() as usize / 8 + 1).next_power_of_two()].to_vec();
            if self.rng.chance(128) {
                bytes.reverse();
            }
            bytes
        });
        if pieces.is_empty() || self.rng.chance(60) {
            pieces.splice(0..0, magic.as_deref());
        }
        // Where the code says nothing of a format, it may still read numbers or text.
        if pieces.is_empty() && self.style.extremes {
            pieces.push(&[]);
        }
        let mut bytes = (!pieces.is_empty()).then(|| self.composed(&pieces, Self::fill_bytes))?;
        if !self.style.tolerates_extremes {
            let is_extreme = |byte: u8| byte == u8::MAX || !self.constants.numbers.contains(&byte.into());
            bytes.iter_mut().filter(|byte| is_extreme(**byte)).for_each(|byte| *byte &= 15);
        }
        Some(bytes)
    }
}
