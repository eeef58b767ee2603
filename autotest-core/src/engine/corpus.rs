//! Keeps the tapes that led to a rare kind of state or of result, or to a new branch, so that the search can go on from there.

use super::discoveries::Discoveries;
use crate::draw::{Feature, Feedback, Rng, Sighting};
use crate::tape::hash::combine;
use crate::tape::{Choice, edit};
use std::sync::Arc;

const FEATURES: usize = 1 << 12;
const PROBES: usize = 8;
const MOST_ENTRIES: usize = 128;
const LONGEST_TAPE: usize = 2048;
/// How many tapes are kept for one kind of result, and how long they may be.
const SAMPLES: usize = 8;
pub(super) const LONGEST_SAMPLE: usize = 128;
/// An entry is worth extending until it is this dull.
const DULL: u32 = 280;
/// How much duller an entry gets when a discovery is made from it.
const SUPERSEDED: u32 = 60;
/// A result that one case in this many gives is common.
const COMMON: u64 = 8;
const LONGEST_DETOUR: usize = 16;

/// What is known of one feature.
#[derive(Clone, Copy, Default)]
struct FeatureRecord {
    /// Tells it from others with the same home in the table. Zero marks a free slot.
    tag: u32,
    is_seen: bool,
    /// How many unguided cases have reached it, and the last one that did.
    chance_hits: u32,
    last_case: u16,
    /// Of a place in the state: it has held a large number, so it is an amount and not a stage or a count.
    is_amount: bool,
}

/// The tapes that reach one feature.
struct Entry {
    slot: usize,
    tapes: Vec<Arc<[Choice]>>,
    calls: usize,
    tries: u32,
}

#[derive(Default)]
pub(super) struct Corpus {
    slots: Vec<FeatureRecord>,
    entries: Vec<Entry>,
    pub discoveries: Discoveries,
    /// Extending entries has lately led to new states.
    pub is_paying: bool,
    /// The running case: its number, and the slot of the entry that it comes from.
    case: u16,
    parent: Option<usize>,
}

impl Corpus {
    pub(super) fn begin_case(&mut self) {
        (self.case, self.parent) = (self.case.wrapping_add(1), None);
    }

    /// Learns from the case that has just been run. If it `is_one_call`, its tape is a sample of its kind of result.
    pub(super) fn learn(&mut self, tape: &[Choice], feedback: &Feedback, is_one_call: bool, rng: &mut Rng) {
        self.discoveries.learn(tape, feedback, rng);
        // The calls that led anywhere, each with the state that it left. Those of a followed entry are not watched again.
        let mut path: Vec<(usize, u64)> =
            (0..feedback.sightings.first().map_or(0, |first| first.calls)).map(|call| (call, 0)).collect();
        let mut features = feedback.features.iter();
        for sighting @ &Sighting { calls, fingerprint, .. } in &feedback.sightings {
            let (mut find, mut slot) = (None, 0);
            for &feature in features.by_ref().take(sighting.features) {
                slot = self.slot_of(feature);
                // Of several finds the least is kept, as a hash table shows them in no fixed order.
                if self.hit(slot) {
                    find = Some(slot.min(find.unwrap_or(slot)));
                }
            }
            if is_one_call {
                return self.keep_sample(slot, tape, rng);
            }
            match path.iter().rev().take(LONGEST_DETOUR).position(|earlier| earlier.1 == fingerprint) {
                Some(detour) => path.truncate(path.len() - detour),
                None => path.push((calls, fingerprint)),
            }
            if let (Some(find), Some(tape)) = (find, tape.get(..sighting.choices)) {
                let mut kept: Vec<usize> = path.iter().map(|step| step.0).collect();
                kept.extend(Some(calls).filter(|last| kept.last() != Some(last)));
                self.keep_prefix(find, tape, &kept);
            }
        }
    }

    /// Each small value of a stage or a count is a feature, and of an amount only zero. Each feature costs extensions.
    fn slot_of(&mut self, feature: Feature) -> usize {
        let (place, number) = match feature {
            Feature::Other { place, what } => return self.slot(place, what),
            Feature::Number { place, number } => (place, number),
        };
        let (size, slot) = (number.unsigned_abs(), self.slot(place, u64::MAX));
        self.slots[slot].is_amount |= size > 255;
        let bucket = if self.slots[slot].is_amount {
            (size > 0) as u64 + (size >> 31 > 0) as u64
        } else {
            Feature::bucket(size, 24)
        };
        self.slot(place, bucket << 1 | (number < 0) as u64)
    }

    /// Where a feature is kept. The table has a fixed size, so in a crowded one it may have to share.
    fn slot(&mut self, place: u64, what: u64) -> usize {
        if self.slots.is_empty() {
            self.slots.resize(FEATURES + PROBES, FeatureRecord::default());
        }
        let (hash, slots) = (combine(place.wrapping_mul(0xd6e8_feb8_6659_fd93), what), &mut *self.slots);
        let (mut index, tag) = (hash as usize % FEATURES, (hash >> 32) as u32 | 1);
        let last = index + PROBES - 1;
        while slots[index].tag != tag && index < last {
            if slots[index].tag == 0 {
                slots[index].tag = tag;
            } else {
                index += 1;
            }
        }
        index
    }

    /// The running case has reached a feature. True if it is the first to.
    fn hit(&mut self, index: usize) -> bool {
        let slot = &mut self.slots[index];
        if slot.last_case != self.case && self.parent.is_none() {
            (slot.last_case, slot.chance_hits) = (self.case, slot.chance_hits.saturating_add(1));
        }
        !std::mem::replace(&mut slot.is_seen, true)
    }

    fn keep_prefix(&mut self, slot: usize, tape: &[Choice], calls: &[usize]) {
        self.is_paying = true;
        // The frontier has moved on.
        let parent = self.entries.iter_mut().find(|entry| Some(entry.slot) == self.parent);
        parent.into_iter().for_each(|parent| parent.tries += SUPERSEDED);
        if tape.len() <= LONGEST_TAPE {
            self.add(Entry {
                slot,
                tapes: vec![edit::select(tape, None, calls).into()],
                calls: calls.len() - 1,
                tries: 0,
            });
        }
    }

    fn keep_sample(&mut self, slot: usize, tape: &[Choice], rng: &mut Rng) {
        let renews = if self.parent.is_none() { 128 } else { 24 };
        match self.entries.iter_mut().find(|entry| entry.slot == slot) {
            _ if tape.len() > LONGEST_SAMPLE => {}
            None => self.add(Entry { slot, tapes: vec![tape.into()], calls: 0, tries: 0 }),
            Some(entry) if entry.tapes.len() < SAMPLES => entry.tapes.push(tape.into()),
            Some(entry) => {
                // A change to a short tape is likelier to matter, but the tapes must also move on.
                let old = &mut entry.tapes[rng.below(SAMPLES)];
                if tape.len() <= old.len() || rng.chance(renews) {
                    *old = tape.into();
                }
            }
        }
    }

    fn add(&mut self, entry: Entry) {
        if self.entries.len() == MOST_ENTRIES {
            let dullest = (0..MOST_ENTRIES).max_by_key(|&index| self.dullness(&self.entries[index]));
            self.entries.remove(dullest.unwrap_or(0));
        }
        self.entries.push(entry);
    }

    /// An entry is dull if chance often reaches its feature, if it is long, or if it has been tried a lot.
    fn dullness(&self, entry: &Entry) -> u32 {
        let hits = self.slots[entry.slot].chance_hits.min(255);
        hits * hits + entry.calls.min(128) as u32 / 2 + entry.tries
    }

    /// The tape whose state is rarest and least tried, with its number of calls, among those with room for another.
    pub(super) fn pick_prefix(&mut self, steps: usize, rng: &mut Rng) -> Option<(Arc<[Choice]>, usize)> {
        let has_room = (0..self.entries.len()).rev().filter(|&index| self.entries[index].calls < steps);
        let best = has_room.min_by_key(|&index| self.dullness(&self.entries[index]));
        self.is_paying = best.is_some_and(|best| self.dullness(&self.entries[best]) < DULL);
        let entry = &mut self.entries[best?];
        entry.tries += 1 + (entry.calls / 12).min(8) as u32;
        // Now and then another takes its turn, as a common state may be the only way to a rare one.
        let other = rng.pick(&self.entries).filter(|other| other.calls < steps && rng.chance(32));
        let entry = other.unwrap_or(&self.entries[best?]);
        self.parent = Some(entry.slot);
        Some((entry.tapes[0].clone(), entry.calls))
    }

    /// A tape whose kind of result has been rare in so many `cases`.
    pub(super) fn pick_sample(&mut self, cases: u64, rng: &mut Rng) -> Option<Arc<[Choice]>> {
        let hits = |entry: &Entry| u64::from(self.slots[entry.slot].chance_hits);
        let rare = self.entries.iter_mut().filter(|entry| hits(entry) * COMMON < cases);
        let entry = rare.min_by_key(|entry| (hits(entry) + 4) * u64::from(entry.tries))?;
        (entry.tries, self.parent) = (entry.tries.saturating_add(1), Some(entry.slot));
        rng.pick(&entry.tapes).cloned()
    }
}
