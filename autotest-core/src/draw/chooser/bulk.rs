//! Cases that move enough data to fill a page or a buffer: their strings and byte lists have hundreds or thousands of bytes.

use super::{Chooser, Room};
use crate::draw::{Input, Rng};
use crate::tape::hash::{combine, of_bytes};

/// What the lengths of one case lie around.
const SIZES: [usize; 8] = [256, 512, 1024, 1024, 1024, 1024, 2048, 4096];
/// A case has room for so many values of its size, and for a few pages in any event.
const VALUES: usize = 8;
const LEAST_VOLUME: usize = 10_000;
/// A value with no more choices than this may still be repeated once the room is used up.
const SMALL: usize = 64;
/// The most bytes that a format is taken to put before a record.
const HEADER: usize = 16;
/// A large state makes each later call cost more, so a case with more calls than this is bulky less often.
const FEW_CALLS: usize = 32;
/// Endings of the names of keys. They stay short, so that they come again and leave the room to their values.
const KEYS: [&str; 4] = ["key", "name", "id", "path"];

// Probabilities are out of 256.
/// A case is bulky.
const IN_SHORT_CASE: u8 = 48;
const IN_LONG_CASE: u8 = 11;
const IN_LONE_CALL: u8 = 12;
/// Any other parameter or field is long throughout such a case.
const SUBJECT: u8 = 236;
/// One of its values is.
const VALUE: u8 = 230;
/// The characters of a long string take several bytes each, so that one may straddle the end of a page.
const WIDE: u8 = 50;

/// How much data a case moves. The default is a case like any other.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Bulk {
    size: usize,
    /// The length of the tape from which on values are short again.
    volume: usize,
    salt: u64,
}

impl Bulk {
    pub(super) fn choose(rng: &mut Rng, input: &Input) -> Self {
        let profile = &input.profile;
        // Watching reads the whole state after each call.
        let may_be = profile.size == u32::MAX && input.tape.is_none() && !input.is_watched() && !profile.has_large_size;
        let share = match profile.calls {
            0 => IN_LONE_CALL,
            1..=FEW_CALLS => IN_SHORT_CASE,
            _ => IN_LONG_CASE,
        };
        if !may_be || !rng.chance(share) {
            return Self::default();
        }
        let size = rng.one_of(SIZES);
        Self { size, volume: (size * VALUES).max(LEAST_VOLUME), salt: rng.word() }
    }

    /// The same case, with no more long values.
    pub(super) fn spent(self) -> Self {
        Self { volume: 0, ..self }
    }

    pub(super) fn is_on(&self) -> bool {
        self.size > 0
    }
}

impl Chooser {
    /// Whether a value of so many `choices` may be repeated at this `position` of the tape.
    pub(in crate::draw) fn may_repeat(&self, choices: usize, position: usize) -> bool {
        choices <= SMALL || !self.style.bulk.is_on() || self.may_be_long(position)
    }

    fn may_be_long(&self, position: usize) -> bool {
        let (bulk, subject) = (&self.style.bulk, self.subject);
        position < bulk.volume
            && !KEYS.iter().any(|key| subject.ends_with(key))
            && (combine(of_bytes(subject.as_bytes()), bulk.salt) as u8) < SUBJECT
    }

    /// The length of a long value, if the one being drawn is to be one.
    fn bulk_length(&mut self, room: Room) -> Option<usize> {
        // The time that a function takes may well be the square of its argument's length. Parts of an argument are
        // more likely records.
        if !self.may_be_long(room.position) || (self.style.is_lone && room.is_outermost) || !self.rng.chance(VALUE) {
            return None;
        }
        let size = self.style.bulk.size;
        let length = match self.rng.below(8) {
            0 => size,
            1 => size - self.rng.below(HEADER + 1),
            _ => size / 4 + self.rng.below(size + size / 2),
        };
        // A later call may take as much out again.
        self.earlier.add_number(length as i128);
        Some(length)
    }

    /// Ordinary bytes that count up from somewhere, so that a part which is lost or moved shows.
    pub(in crate::draw) fn bulk_bytes(&mut self, room: Room) -> Option<Vec<u8>> {
        // A prime, so that it divides no page.
        const PERIOD: usize = 13;
        let length = self.bulk_length(room)?;
        let mut bytes = Vec::from_iter(1..=PERIOD as u8);
        bytes.rotate_left(self.rng.below(PERIOD));
        bytes = bytes.repeat(length.div_ceil(PERIOD));
        bytes.truncate(length);
        Some(bytes)
    }

    pub(in crate::draw) fn bulk_string(&mut self, room: Room) -> Option<String> {
        if room.position < self.style.bulk.volume && self.rng.chance(WIDE) {
            let wide = self.rng.one_of(["é", "中", "🦀"]);
            return Some("a".repeat(self.rng.below(4)) + &wide.repeat(self.bulk_length(room)? / wide.len()));
        }
        Some(self.bulk_bytes(room)?.into_iter().map(|byte| char::from(b'a' + byte)).collect())
    }
}
