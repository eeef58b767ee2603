//! What a law's cases have learnt of the code, which later ones are drawn with.

use super::Act;

/// Operations beyond so many share their lengths with earlier ones.
const OPERATIONS: usize = 32;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Lessons {
    /// Whether the code has come to something that may fail.
    pub has_attempts: bool,
    /// Whether it has asked for a value.
    pub has_choices: bool,
    /// For each operation, the most occasions that one call has had to crash, and to switch.
    lengths: [[u16; 2]; OPERATIONS],
}

impl Lessons {
    /// Zero until the occasions of such a call have been counted.
    pub(super) fn length(&self, operation: usize, act: Act) -> usize {
        self.lengths[operation % OPERATIONS][usize::from(act == Act::Switch)].into()
    }

    pub(super) fn learn_length(&mut self, operation: usize, act: Act, occasions: u32) {
        if let Act::Crash | Act::Switch = act {
            let length = &mut self.lengths[operation % OPERATIONS][usize::from(act == Act::Switch)];
            *length = (*length).max(occasions.try_into().unwrap_or(u16::MAX));
        }
    }
}
