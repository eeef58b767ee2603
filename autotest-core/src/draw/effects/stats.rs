//! What a law's cases have learnt of the code, which later ones are drawn with.

use super::Act;
use super::playback::SPIN;

/// Operations beyond so many share their lengths with earlier ones.
const OPERATIONS: usize = 32;
/// A spin that a switch cuts short has any length, so only a call with at most so many occasions is taken to be without.
const SHORT: u32 = 40;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct CodeStats {
    /// Whether the code has come to something that may fail.
    pub has_attempts: bool,
    /// Whether it has asked for a value.
    pub has_choices: bool,
    /// Whether it has threads, or tasks that pass points, and whether a call of a group has taken time.
    pub has_company: bool,
    pub has_slow_groups: bool,
    /// Whether hooks have seen it change its files.
    pub has_files: bool,
    /// The most file operations in one call of each operation, and in one restart.
    file_operations: [u16; OPERATIONS],
    file_operations_of_restart: u16,
    /// The most lines with an occasion to crash in one call of each operation, and the most atomic operations.
    places: [u8; OPERATIONS],
    atomics: [u16; OPERATIONS],
    /// For each operation, the most occasions that one call has had to crash, to switch, and to give way.
    lengths: [[u16; 3]; OPERATIONS],
    /// The most occasions to switch in a call that was too short to have spun.
    lengths_without_spinning: [u8; OPERATIONS],
}

fn column(act: Act) -> usize {
    usize::from(act == Act::Switch) + 2 * usize::from(act == Act::GiveWay)
}

impl CodeStats {
    /// Zero until the occasions of such a call have been counted.
    pub(in crate::draw) fn length(&self, operation: usize, act: Act) -> usize {
        self.lengths[operation % OPERATIONS][column(act)].into()
    }

    /// The occasions to switch in a call of the operation, and in one of the longest, spins aside.
    pub(in crate::draw) fn share_of_switches(&self, operation: usize) -> (usize, usize) {
        let lengths = &self.lengths_without_spinning;
        (lengths[operation % OPERATIONS].into(), lengths.iter().copied().max().unwrap_or(0).into())
    }

    /// The length of the operation's other calls, if some were so long that they may have spun.
    pub(in crate::draw) fn length_without_spinning(&self, operation: usize, act: Act) -> Option<usize> {
        let length = self.lengths_without_spinning[operation % OPERATIONS].into();
        (act == Act::Switch && length > 0 && self.length(operation, act) >= SPIN as usize).then_some(length)
    }

    /// Zero until they have been counted for a crash of this kind.
    pub(in crate::draw) fn file_operations(&self, operation: usize, act: Act) -> usize {
        if act == Act::Crash { self.file_operations[operation % OPERATIONS] } else { self.file_operations_of_restart }
            .into()
    }

    pub(in crate::draw) fn places(&self, operation: usize) -> usize {
        self.places[operation % OPERATIONS].into()
    }

    pub(in crate::draw) fn atomics(&self, operation: usize) -> usize {
        self.atomics[operation % OPERATIONS].into()
    }

    pub(super) fn learn_extent(&mut self, operation: usize, places: usize, atomics: u32) {
        let at = operation % OPERATIONS;
        self.places[at] = self.places[at].max(places.try_into().unwrap_or(u8::MAX));
        self.atomics[at] = self.atomics[at].max(atomics.try_into().unwrap_or(u16::MAX));
    }

    pub(super) fn learn_file_operations(&mut self, operation: usize, act: Act, count: u32) {
        let most = match act {
            Act::Crash => &mut self.file_operations[operation % OPERATIONS],
            _ => &mut self.file_operations_of_restart,
        };
        *most = (*most).max(count.try_into().unwrap_or(u16::MAX));
    }

    pub(super) fn learn_length(&mut self, operation: usize, act: Act, occasions: u32) {
        if act == Act::Switch && occasions <= SHORT {
            let length = &mut self.lengths_without_spinning[operation % OPERATIONS];
            *length = (*length).max(occasions.try_into().unwrap_or(u8::MAX));
        }
        if let Act::Crash | Act::Switch | Act::GiveWay = act {
            let length = &mut self.lengths[operation % OPERATIONS][column(act)];
            *length = (*length).max(occasions.try_into().unwrap_or(u16::MAX));
        }
    }
}
