//! What has been written to a file since its last sync, and what a power cut leaves of that.

use super::content::Content;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

const SECTOR: u64 = 512;

#[derive(Debug, Clone)]
pub(super) enum Change {
    Write(u64, Arc<[u8]>),
    Resize(u64),
}

/// What a power cut takes from one file.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Loss {
    /// So many of the bytes that were written last. A change of length counts as one.
    Tail(u64),
    /// What was written to these of the unsynced sectors, counted from the start of the file.
    Sectors(Vec<Range<u64>>),
}

/// A file as the disk has it, and the changes that are still on their way there.
#[derive(Debug, Clone, Default)]
pub(super) struct Writeback {
    synced: Content,
    changes: Vec<Change>,
    /// The weight of all the changes.
    weight: u64,
}

impl Change {
    fn weight(&self) -> u64 {
        match self {
            Self::Write(_, bytes) => bytes.len() as u64,
            Self::Resize(_) => 1,
        }
    }

    /// Makes as much of it as has this `weight`.
    fn apply(&self, weight: u64, content: &mut Content) {
        match self {
            Self::Write(at, bytes) => content.write(*at, &bytes[..weight as usize]),
            Self::Resize(length) => content.resize(*length),
        }
    }
}

/// The bytes that are written at `at`, by their sectors.
fn pieces(at: u64, bytes: &[u8]) -> impl Iterator<Item = (u64, &[u8])> {
    let (first, rest) = bytes.split_at(bytes.len().min((SECTOR - at % SECTOR) as usize));
    let later = (at + first.len() as u64..).step_by(SECTOR as usize);
    [(at, first)].into_iter().chain(later.zip(rest.chunks(SECTOR as usize)))
}

pub(super) fn bytes(count: u64) -> String {
    if count == 1 { "1 byte".to_owned() } else { format!("{count} bytes") }
}

impl Writeback {
    pub(super) fn of(synced: Content) -> Self {
        Self { synced, ..Self::default() }
    }

    pub(super) fn add(&mut self, change: Change) {
        self.weight += change.weight();
        self.changes.push(change);
    }

    pub(super) fn sync(&mut self) {
        for change in self.changes.drain(..) {
            change.apply(change.weight(), &mut self.synced);
        }
        self.weight = 0;
    }

    /// How much memory the synced part takes.
    pub(super) fn synced_size(&self) -> u64 {
        self.synced.size()
    }

    /// The most that a [`Loss::Tail`] can take.
    pub(super) fn weight(&self) -> u64 {
        self.weight
    }

    /// The tails that begin where a change does, shortest first.
    pub(super) fn whole_tails(&self) -> Vec<u64> {
        let add = |tail: &mut u64, change: &Change| {
            *tail += change.weight();
            Some(*tail)
        };
        self.changes.iter().rev().scan(0, add).collect()
    }

    /// The numbers of the sectors that have been written to, in order.
    pub(super) fn sectors(&self) -> Vec<u64> {
        let touched = self.changes.iter().flat_map(|change| match change {
            Change::Write(at, bytes) => at / SECTOR..(at + bytes.len() as u64).div_ceil(SECTOR),
            Change::Resize(_) => 0..0,
        });
        BTreeSet::from_iter(touched).into_iter().collect()
    }

    /// The content without a `tail` of the changes.
    pub(super) fn without_tail(&self, tail: u64) -> Content {
        let mut content = self.synced.clone();
        let mut left = self.weight.saturating_sub(tail);
        for change in &self.changes {
            if left == 0 {
                break;
            }
            change.apply(left.min(change.weight()), &mut content);
            left = left.saturating_sub(change.weight());
        }
        content
    }

    /// A file grows only as far as its last sector that arrives. A lost one before that is as it was, or zeroes.
    fn without_sectors(&self, lost: &BTreeSet<u64>) -> Content {
        let mut content = self.synced.clone();
        for change in &self.changes {
            match change {
                Change::Resize(length) => content.resize(*length),
                Change::Write(at, bytes) => {
                    for (at, piece) in pieces(*at, bytes).filter(|(at, _)| !lost.contains(&(at / SECTOR))) {
                        content.write(at, piece);
                    }
                }
            }
        }
        content
    }

    /// What is left after a loss, and what that has taken, in words. The loss must be of no more than there is.
    pub(super) fn after(&self, loss: &Loss) -> (Content, String) {
        match loss {
            Loss::Tail(tail) => (self.without_tail(*tail), self.tail_in_words(*tail)),
            Loss::Sectors(runs) => {
                let sectors = self.sectors();
                let lost = BTreeSet::from_iter(runs.iter().cloned().flatten().map(|nth| sectors[nth as usize]));
                let numbers = Vec::from_iter(lost.iter().copied());
                let span = |run: &[u64]| format!("{}..{}", run[0] * SECTOR, (run[run.len() - 1] + 1) * SECTOR);
                let spans = Vec::from_iter(numbers.chunk_by(|a, b| a + 1 == *b).map(span)).join(", ");
                (self.without_sectors(&lost), format!("its unsynced writes to bytes {spans}"))
            }
        }
    }

    fn tail_in_words(&self, tail: u64) -> String {
        let is_resize = |change: &&Change| matches!(change, Change::Resize(_));
        let lost_whole = self.whole_tails().partition_point(|&whole| whole <= tail);
        let resizes = self.changes.iter().rev().take(lost_whole).filter(is_resize).count() as u64;
        let written = self.weight - self.changes.iter().filter(is_resize).count() as u64;
        let of_bytes = match tail - resizes {
            0 => return "an unsynced change of its length".to_owned(),
            lost if lost == written => format!("the {} written since its last sync", bytes(lost)),
            lost => format!("the last {lost} of the {written} bytes written since its last sync"),
        };
        if resizes > 0 { of_bytes + ", and a change of its length" } else { of_bytes }
    }
}
