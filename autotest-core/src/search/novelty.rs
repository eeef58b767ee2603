//! Keeps the prefixes that reached a new kind of state, so that the search can go on from there.

use crate::hash::combine;
use crate::tape::Choice;
use std::sync::Arc;

const FEATURES: usize = 1 << 13;
const MOST_PREFIXES: usize = 128;
const LONGEST_PREFIX: usize = 2048;
/// How many guided cases a discovery pays for.
const REWARD: u32 = 150;
/// How much state text may be read for each case, on average.
const BYTES_PER_CASE: u64 = 16 << 10;

/// Sizes up to `exact` stand for themselves, and others for their order of magnitude.
#[inline(always)]
pub(super) fn bucket(size: u128, exact: u128) -> u64 {
    if size <= exact { size as u64 } else { 256 - size.leading_zeros() as u64 }
}

#[derive(Clone, Copy, Default)]
struct Feature {
    hits: u16,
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
    credit: u32,
    bytes_read: u64,
    /// The best find of the state being looked at.
    found: Option<usize>,
}

impl Novelty {
    pub(super) fn is_paying(&self) -> bool {
        self.credit > 0
    }

    /// A huge state is watched less often.
    pub(super) fn affords_watching(&self, cases: u64) -> bool {
        self.bytes_read <= cases * BYTES_PER_CASE
    }

    pub(super) fn begin_state(&mut self, bytes: usize) {
        self.features.resize(FEATURES, Feature::default());
        self.bytes_read += bytes as u64;
    }

    /// The state has `number` at `place`. Each small value of a stage or a count is a feature, and of an amount only zero.
    #[inline(always)]
    pub(super) fn note_number(&mut self, place: u64, number: i128, calls: usize) {
        let (size, place_feature) = (number.unsigned_abs(), &mut self.features[place as usize % FEATURES]);
        place_feature.is_amount |= size > 255;
        let bucket =
            if place_feature.is_amount { (size > 0) as u64 + (size >> 31 > 0) as u64 } else { bucket(size, 24) };
        self.note(place, bucket << 1 | (number < 0) as u64, calls);
    }

    /// The state has the feature `what` at `place`, after so many calls.
    #[inline(always)]
    pub(super) fn note(&mut self, place: u64, what: u64, calls: usize) {
        let index = combine(place.rotate_left(17), what) as usize % FEATURES;
        let feature = &mut self.features[index];
        if feature.hits == 0 {
            self.credit = REWARD;
            (self.found, feature.fewest_calls) = (Some(index), calls as u16);
        } else if calls * 2 + 4 < feature.fewest_calls as usize {
            (self.found, feature.fewest_calls) = (self.found.or(Some(index)), calls as u16);
        }
        feature.hits += (feature.hits < u16::MAX) as u16;
    }

    /// Keeps `tape` if the state that it led to was worth it.
    pub(super) fn end_state(&mut self, tape: &[Choice], calls: usize) {
        let Some(feature) = self.found.take().filter(|_| tape.len() <= LONGEST_PREFIX) else { return };
        self.prefixes.retain(|prefix| prefix.feature != feature);
        if self.prefixes.len() == MOST_PREFIXES {
            let dullest = (0..MOST_PREFIXES).max_by_key(|&index| self.dullness(&self.prefixes[index]));
            self.prefixes.remove(dullest.unwrap_or(0));
        }
        self.prefixes.push(Prefix { feature, tape: tape.into(), calls, tries: 0 });
    }

    #[inline(always)]
    fn dullness(&self, prefix: &Prefix) -> u32 {
        self.features[prefix.feature].hits as u32 * 2 + prefix.tries
    }

    /// The prefix whose state is rarest and least tried, among those with room for another call.
    pub(super) fn promising(&mut self, steps: usize) -> Option<(Arc<[Choice]>, usize)> {
        self.credit = self.credit.saturating_sub(1);
        let (mut best, mut least, mut index) = (None, u32::MAX, self.prefixes.len());
        while index > 0 {
            index -= 1;
            let prefix = &self.prefixes[index];
            if prefix.calls < steps && self.dullness(prefix) < least {
                (best, least) = (Some(index), self.dullness(prefix));
            }
        }
        let prefix = &mut self.prefixes[best?];
        prefix.tries += 1;
        // Its own tries must not make a frontier look common.
        let hits = &mut self.features[prefix.feature].hits;
        *hits -= u16::from(*hits > 1 && prefix.tries < 64);
        Some((prefix.tape.clone(), prefix.calls))
    }
}
