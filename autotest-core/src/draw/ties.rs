//! Numbers that a case took from the state, and that should change with it while the case is shrunk.
//!
//! A tie is kept in the `name` of an integer's choice: a place in the state, a rank among the numbers there, and a step.

use super::cursor::Cursor;
use crate::tape::Kind;

const STEPS: [i128; 3] = [0, 1, -1];
const PLACE_SHIFT: u32 = 10;
const RANK_SHIFT: u32 = 2;
const MOST_RANK: usize = 255;

/// The numbers in the state, each with a hash of its place.
#[derive(Default)]
pub(crate) struct Ties(Vec<(u32, i128)>);

impl Ties {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// They are kept in order, as a hash table shows them in none.
    pub(crate) fn add(&mut self, place: u64, number: i128) {
        let entry = ((place as u32 >> PLACE_SHIFT).max(1), number);
        self.0.insert(self.0.partition_point(|known| *known < entry), entry);
    }

    fn at(&self, place: u32) -> &[(u32, i128)] {
        let rest = &self.0[self.0.partition_point(|known| known.0 < place)..];
        &rest[..rest.partition_point(|known| known.0 == place)]
    }

    /// The tie that gives `value`, or zero.
    fn of(&self, value: i128) -> u32 {
        for (step, offset) in (0..).zip(STEPS) {
            if let Some(&(place, number)) = self.0.iter().find(|known| known.1.checked_add(offset) == Some(value)) {
                let rank = self.at(place).partition_point(|known| known.1 < number);
                return if rank > MOST_RANK { 0 } else { place << PLACE_SHIFT | (rank as u32) << RANK_SHIFT | step };
            }
        }
        0
    }

    fn value(&self, tie: u32) -> Option<i128> {
        let (numbers, rank) = (self.at(tie >> PLACE_SHIFT), (tie >> RANK_SHIFT) as usize & MOST_RANK);
        numbers.get(rank).or(numbers.last())?.1.checked_add(STEPS[tie as usize & 3])
    }
}

impl Cursor {
    /// Where numbers are tied: what the next one's tie now gives, if it has one.
    pub(super) fn tied_value(&self) -> Option<i128> {
        self.ties.as_ref()?.value(self.upcoming().filter(|choice| choice.kind == Kind::Int)?.name)
    }

    pub(super) fn tie_of(&self, value: i128) -> u32 {
        self.ties.as_ref().map_or(0, |ties| ties.of(value))
    }
}
