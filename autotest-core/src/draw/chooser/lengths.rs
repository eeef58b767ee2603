//! How long a list or a string is.

use super::Chooser;
use crate::draw::UNBOUNDED;

/// How much larger the argument being drawn may get.
#[derive(Clone, Copy)]
pub(in crate::draw) struct Room {
    /// It is as large as it should get.
    pub is_spent: bool,
    /// Nothing of it has been drawn yet.
    pub is_outermost: bool,
    /// How many choices the whole case has so far.
    pub position: usize,
}

impl Chooser {
    pub(in crate::draw) fn length(&mut self, room: Room, least: usize, most: usize) -> usize {
        if room.is_spent {
            return least;
        }
        let (usual, is_outermost) = (self.style.length as usize, room.is_outermost);
        let (may_be_long, is_lone) = (usual > 3 && is_outermost, self.style.is_lone);
        let extra = match self.rng.word() as u8 {
            roll @ (0..16 | 52..76) if may_be_long && (is_lone || roll < 16) => {
                let limit = self.rng.pick(&self.offered.numbers).and_then(|&number| usize::try_from(number).ok());
                // Longer lists cost more, so they are tried less often.
                let limit = limit.filter(|&limit| limit <= 4096 && self.rng.below(limit) < 128).unwrap_or(usual);
                (limit + self.rng.one_of([0, 0, 1, 1, 2, 2, 2, 5])).saturating_sub(1 + least)
            }
            // Where counters and blocks fill up.
            76..92 if may_be_long && is_lone => {
                (self.rng.one_of([16, 32, 64, 128, 256, 256, 256]) + self.rng.below(5)).saturating_sub(2 + least)
            }
            16..40 if usual > 8 && most != UNBOUNDED => self.rng.below((most - least).min(4096) + 1),
            40..46 if usual > 8 && most - least <= 4096 => most - least,
            46..52 if usual > 20 && is_outermost => self.rng.below(300),
            _ => self.rng.below(usual.min(most - least) + 1),
        };
        (least + extra).min(most)
    }
}
