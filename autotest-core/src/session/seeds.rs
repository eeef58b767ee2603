//! The seed of each run's world, and whether the run needs a thread of its own for that to count.

use crate::draw::{Input, Mode};
use crate::tape::hash;
use crate::world::{Outset, Seed, Usage, calendar};
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

/// No wait comes before a start. So where that reads the date, half of the cases begin later.
fn outset(seed: u64) -> Outset {
    let is_delayed = Usage::DateAtStart.is_seen() && seed.count_ones().is_multiple_of(2);
    Outset { seed, delay: if is_delayed { calendar::delay(seed) } else { Duration::ZERO } }
}

pub(super) struct Seeds {
    /// The seed that the failure in hand needs, which every run then gets.
    pub pinned: Option<Outset>,
    /// That of the latest run, if it can be had again.
    pub latest: Option<Outset>,
    /// Differs from run to run and from process to process, so that names made of random numbers do not collide.
    passing: u64,
    has_pinned: bool,
}

impl Seeds {
    pub(super) fn new() -> Self {
        Self { pinned: None, latest: None, passing: RandomState::new().hash_one(()), has_pinned: false }
    }

    pub(super) fn fresh(&mut self) -> u64 {
        self.passing = hash::combine(self.passing, 1);
        self.passing
    }

    pub(super) fn next(&mut self, input: &Input, is_shrinking: bool) -> Seed {
        self.has_pinned |= self.pinned.is_some();
        self.latest = self.pinned.or((input.mode == Mode::Search && !is_shrinking).then(|| outset(input.seed)));
        self.latest.map_or_else(|| Seed::Passing(self.fresh()), Seed::Kept)
    }

    /// A thread costs as much as most cases do. So hash tables, which nearly all code has, get one only once their
    /// order has been suspected.
    pub(super) fn needs_fresh_thread(&self) -> bool {
        self.has_pinned || Usage::Generator.is_seen()
    }
}
