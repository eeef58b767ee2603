//! What a case tells the search, besides whether it failed.

use crate::host::instruments::{self, Operands};

/// Something that is true of a state or of a result. Places are hashes.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Feature {
    Number { place: u64, number: i128 },
    Other { place: u64, what: u64 },
}

/// One look at a state, or at what a function gave.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sighting {
    /// How many calls after the first led to it, how many choices, and the last operation.
    pub calls: usize,
    pub choices: usize,
    pub operation: usize,
    /// Tells the state from all others. Unlike its text, it does not vary with a table's order.
    pub fingerprint: u64,
    /// The length of its text.
    pub bytes: usize,
    /// How many of the feedback's features are its own.
    pub features: usize,
}

/// The first call of a group, and another that ran during it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Meeting {
    pub operations: (usize, usize),
    /// One had to wait for the other, or both used one address.
    pub is_contended: bool,
}

/// An atomic operation on an address that another call of the group uses too.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Contest {
    /// The position of its call, and its turn in that.
    pub position: usize,
    pub turn: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Feedback {
    pub sightings: Vec<Sighting>,
    /// Those of each sighting in turn.
    pub features: Vec<Feature>,
    pub meetings: Vec<Meeting>,
    /// The rest is known only in an instrumented build. A branch is its number times eight, plus a class for how often.
    pub branches: Vec<u32>,
    pub comparisons: Vec<Operands>,
    pub contests: Vec<Contest>,
    /// Hashes that stand for the ways in which calls have met at contested addresses.
    pub encounters: Vec<u64>,
}

impl Feedback {
    pub(crate) fn clear(&mut self) {
        self.sightings.clear();
        self.features.clear();
        self.meetings.clear();
        if instruments::ARE_PRESENT {
            self.branches.clear();
            self.comparisons.clear();
            self.contests.clear();
            self.encounters.clear();
        }
    }

    /// A case that is one call, of so many `choices`, gave a result of this `kind`.
    pub(crate) fn note_outcome(&mut self, kind: u64, choices: usize) {
        self.features.push(Feature::Other { place: 5, what: kind });
        self.sightings.push(Sighting { calls: 0, choices, operation: 0, fingerprint: kind, bytes: 0, features: 1 });
    }
}

impl Feature {
    /// Sizes up to `exact` stand for themselves, and others for their order of magnitude.
    pub(crate) fn bucket(size: u128, exact: u128) -> u64 {
        if size <= exact { size as u64 } else { 256 - u64::from(size.leading_zeros()) }
    }
}
