//! Keeps the prefixes that reached a new kind of state, so that the search can go on from there.

use super::effects::Effects;
use crate::hash::combine;
use crate::source::Dice;
use crate::tape::{Choice, edit};
use std::sync::Arc;

const FEATURES: usize = 1 << 12;
const PROBES: usize = 8;
const MOST_PREFIXES: usize = 128;
const LONGEST_PREFIX: usize = 2048;
/// A prefix is worth trying until it is this dull.
const DULL: u32 = 280;
/// How much duller a prefix gets when a discovery is made from it.
const SUPERSEDED: u32 = 60;
/// A feature that this many unguided cases have reached is common.
const COMMON: u8 = 8;
const LONGEST_DETOUR: usize = 16;
/// How much state text may be read for each case, on average.
const BYTES_PER_CASE: u64 = 8 << 10;

/// Sizes up to `exact` stand for themselves, and others for their order of magnitude.
#[inline(always)]
pub(super) fn bucket(size: u128, exact: u128) -> u64 {
    if size <= exact { size as u64 } else { 256 - size.leading_zeros() as u64 }
}

#[derive(Clone, Copy, Default)]
struct Feature {
    /// Tells it from others with the same home in the table. Zero marks a free slot.
    tag: u32,
    is_seen: bool,
    /// How many unguided cases have reached it, and the last one that did.
    chance_hits: u8,
    last_case: u16,
    /// The fewest calls that it has been reached in.
    fewest_calls: u16,
    /// Of a place in the state: it has held a large number, so it is an amount and not a stage or a count.
    is_amount: bool,
}

struct Prefix {
    feature: usize,
    tape: Arc<[Choice]>,
    calls: usize,
    tries: u32,
}

#[derive(Default)]
pub(crate) struct Novelty {
    features: Vec<Feature>,
    prefixes: Vec<Prefix>,
    is_paying: bool,
    bytes_read: u64,
    /// Of the state being looked at: how many calls led to it, and its best find.
    calls: usize,
    found: Option<usize>,
    is_discovery: bool,
    /// The running case: its number, and the feature of the prefix that it extends.
    case: u16,
    parent: Option<usize>,
    /// The calls of the running case that led anywhere, each with a hash of the state that it left.
    path: Vec<(usize, u64)>,
    pub(super) effects: Effects,
}

impl Novelty {
    pub(super) fn is_paying(&self) -> bool {
        self.is_paying
    }

    /// A huge state is watched less often.
    pub(super) fn affords_watching(&self, cases: u64) -> bool {
        self.bytes_read <= cases * BYTES_PER_CASE
    }

    pub(super) fn begin_case(&mut self) {
        (self.case, self.parent) = (self.case.wrapping_add(1), None);
        self.path.clear();
        self.effects.begin_case();
    }

    /// A state with a text of so many `bytes` has been reached, after so many `calls`.
    pub(super) fn begin_state(&mut self, bytes: usize, calls: usize) {
        if self.features.is_empty() {
            self.features.resize(FEATURES + PROBES, Feature::default());
        }
        self.bytes_read += bytes as u64;
        self.calls = calls;
    }

    /// Where a feature is kept. In a crowded table it may have to share.
    #[inline(always)]
    fn slot(&mut self, place: u64, what: u64) -> usize {
        let (hash, features) = (combine(place.wrapping_mul(0xd6e8_feb8_6659_fd93), what), &mut *self.features);
        let (mut index, tag) = (hash as usize % FEATURES, (hash >> 32) as u32 | 1);
        let last = index + PROBES - 1;
        while features[index].tag != tag && index < last {
            if features[index].tag == 0 {
                features[index].tag = tag;
            } else {
                index += 1;
            }
        }
        index
    }

    /// The state has `number` at `place`. Each small value of a stage or a count is a feature, and of an amount only zero.
    #[inline(always)]
    pub(super) fn note_number(&mut self, place: u64, number: i128) {
        let (size, slot) = (number.unsigned_abs(), self.slot(place, u64::MAX));
        let place_feature = &mut self.features[slot];
        place_feature.is_amount |= size > 255;
        let bucket =
            if place_feature.is_amount { (size > 0) as u64 + (size >> 31 > 0) as u64 } else { bucket(size, 24) };
        self.note(place, bucket << 1 | (number < 0) as u64);
    }

    /// The state has the feature `what` at `place`.
    #[inline(always)]
    pub(super) fn note(&mut self, place: u64, what: u64) {
        let (index, calls) = (self.slot(place, what), self.calls);
        let feature = &mut self.features[index];
        // Of several finds the one with the least index is kept, as a hash table shows them in no fixed order.
        if !feature.is_seen {
            let earlier = self.found.filter(|_| self.is_discovery).unwrap_or(index);
            (self.found, self.is_discovery) = (Some(index.min(earlier)), true);
            (feature.is_seen, feature.fewest_calls) = (true, calls as u16);
        } else if calls * 2 + 4 < feature.fewest_calls as usize && feature.chance_hits < COMMON {
            feature.fewest_calls = calls as u16;
            if !self.is_discovery {
                self.found = Some(index.min(self.found.unwrap_or(index)));
            }
        }
        if feature.last_case != self.case && self.parent.is_none() {
            (feature.last_case, feature.chance_hits) = (self.case, feature.chance_hits.saturating_add(1));
        }
    }

    /// Keeps `tape`, less its detours, if the state that it led to was worth it. `state` is a hash of that.
    pub(super) fn end_state(&mut self, tape: &[Choice], state: u64) {
        let calls = self.calls;
        // The calls of a prefix are not watched again.
        if self.path.is_empty() {
            self.path.extend((0..calls).map(|call| (call, 0)));
        }
        match self.path.iter().rev().take(LONGEST_DETOUR).position(|earlier| earlier.1 == state) {
            Some(detour) => self.path.truncate(self.path.len() - detour),
            None => self.path.push((calls, state)),
        }
        if std::mem::take(&mut self.is_discovery) {
            self.is_paying = true;
            // The frontier has moved on.
            let parent = self.prefixes.iter_mut().find(|prefix| Some(prefix.feature) == self.parent);
            parent.into_iter().for_each(|parent| parent.tries += SUPERSEDED);
        }
        let Some(feature) = self.found.take().filter(|_| tape.len() <= LONGEST_PREFIX) else { return };
        self.prefixes.retain(|prefix| prefix.feature != feature);
        if self.prefixes.len() == MOST_PREFIXES {
            let dullest = (0..MOST_PREFIXES).max_by_key(|&index| self.dullness(&self.prefixes[index]));
            self.prefixes.remove(dullest.unwrap_or(0));
        }
        let mut kept: Vec<usize> = self.path.iter().map(|step| step.0).collect();
        kept.extend(Some(calls).filter(|last| kept.last() != Some(last)));
        self.prefixes.push(Prefix {
            feature,
            tape: edit::select(tape, None, &kept).into(),
            calls: kept.len() - 1,
            tries: 0,
        });
    }

    /// A prefix is dull if chance often reaches its state, if it is long, or if it has been tried a lot.
    #[inline(always)]
    fn dullness(&self, prefix: &Prefix) -> u32 {
        let hits = self.features[prefix.feature].chance_hits as u32;
        hits * hits + prefix.calls.min(128) as u32 / 2 + prefix.tries
    }

    /// The prefix whose state is rarest and least tried, among those with room for another call.
    pub(super) fn promising(&mut self, steps: usize, dice: &mut Dice) -> Option<(Arc<[Choice]>, usize)> {
        let (mut best, mut least, mut index) = (None, u32::MAX, self.prefixes.len());
        while index > 0 {
            index -= 1;
            let prefix = &self.prefixes[index];
            if prefix.calls < steps && self.dullness(prefix) < least {
                (best, least) = (Some(index), self.dullness(prefix));
            }
        }
        self.is_paying = least < DULL;
        let prefix = &mut self.prefixes[best?];
        prefix.tries += 1 + (prefix.calls / 12).min(8) as u32;
        // Now and then another takes its turn, as a common state may be the only way to a rare one.
        let other = dice.pick(&self.prefixes).filter(|other| other.calls < steps && dice.chance(32));
        let prefix = other.unwrap_or(&self.prefixes[best?]);
        self.parent = Some(prefix.feature);
        Some((prefix.tape.clone(), prefix.calls))
    }
}
