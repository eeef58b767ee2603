//! Writes the tape of the running case.

use super::arguments::Wording;
use crate::sketch::Aftermath;
use crate::tape::Choice;
use std::any::TypeId;

/// The length of a container that has not been closed.
const STILL_OPEN: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Recorder {
    pub tape: Vec<Choice>,
    /// Whether the case has drawn a number that is not ordinary.
    pub drew_extreme: bool,
    /// How many values of annotated types are being built, one inside the other.
    pub building: u32,
    /// The types being generated, outermost first.
    pub generating: Vec<TypeId>,
    /// Where the current argument began, and how many containers are open.
    pub(super) value_start: usize,
    pub(super) depth: u32,
    /// Present while arguments are being put into words.
    pub(super) wording: Option<Box<Wording>>,
    /// Filled in only then.
    pub aftermath: Aftermath,
}

impl Recorder {
    pub(super) fn begin(&mut self, narrated: bool) {
        self.wording = narrated.then(Box::default);
        if narrated {
            self.aftermath = Aftermath::default();
        }
        (self.drew_extreme, self.building) = (false, 0);
        self.generating.clear();
    }

    #[inline(always)]
    pub(super) fn open(&mut self, mut choice: Choice) -> usize {
        let at = self.tape.len();
        choice.len = STILL_OPEN;
        self.tape.push(choice);
        self.depth += 1;
        at
    }

    #[inline(always)]
    pub(super) fn close(&mut self, at: usize) {
        let tape: &mut [Choice] = &mut self.tape;
        tape[at].len = (tape.len() - at - 1) as u32;
        self.depth -= 1;
    }

    /// Closes the containers that a panic left open.
    pub(crate) fn close_all(&mut self) {
        let end = self.tape.len();
        for (at, choice) in self.tape.iter_mut().enumerate().filter(|(_, choice)| choice.len == STILL_OPEN) {
            choice.len = (end - at - 1) as u32;
        }
    }
}
