//! Makes the choices that no tape dictates. All tuning lives here, so it cannot change what a token means.

mod bulk;
mod compose;
mod edges;
mod effects;
mod floats;
mod lengths;
mod lookalikes;
mod memory;
mod numbers;
mod operations;
mod scripts;
mod spellings;
mod steps;
mod style;
mod text;
mod waits;

pub(super) use lengths::Room;
pub(super) use memory::Seen;
pub(crate) use steps::{Origin, StepChooser};

use super::{Constants, Input, Rng};
use memory::SoFar;
use std::sync::Arc;
use style::Style;

pub(crate) struct Chooser {
    pub rng: Rng,
    pub style: Style,
    /// The constants of the code under test, and those on offer, which may be its helpers' too or a built value's.
    pub constants: Arc<Constants>,
    pub offered: Arc<Constants>,
    /// The name of the parameter or the field being drawn.
    pub(super) subject: &'static str,
    pub(super) seen: Seen,
    pub(super) earlier: SoFar,
    /// The place on the tape and the value of the second number of a pair whose first has just been chosen.
    second_of_pair: Option<(usize, i128)>,
}

impl Chooser {
    pub(super) fn new(constants: Arc<Constants>) -> Self {
        Self {
            rng: Rng::new(0),
            style: Style::default(),
            offered: Arc::clone(&constants),
            constants,
            subject: "",
            seen: Seen::default(),
            earlier: SoFar::default(),
            second_of_pair: None,
        }
    }

    pub(super) fn begin(&mut self, input: &Input) {
        self.rng = Rng::new(input.seed);
        let with_helpers = self.constants.with_helpers.as_ref().filter(|_| self.rng.chance(128));
        self.offered.clone_from(with_helpers.unwrap_or(&self.constants));
        self.style = Style::choose(&mut self.rng, input, &self.offered);
        self.seen.clear();
        self.earlier.clear();
        self.second_of_pair = None;
    }

    /// Whether to depart from the followed tape here.
    pub(super) fn mutates(&mut self) -> bool {
        self.style.mutation > 0 && self.rng.chance(self.style.mutation)
    }

    pub(super) fn boolean(&mut self) -> bool {
        self.rng.chance(self.style.truth)
    }

    /// The name of the value being drawn, if by the `roll` it takes only the constants that it is compared with.
    fn focus(&self, roll: u8) -> Option<&'static str> {
        if roll < self.style.focus { Some(self.subject) } else { None }
    }

    /// One `sort` of constants for the value being drawn.
    fn offers<T>(&self, roll: u8, sort: fn(&Constants) -> &[T]) -> &[T] {
        self.offered.of(self.focus(roll), sort)
    }
}
