//! Reads `Debug` text: for values that arguments could reuse, and for the features that make a state a new kind.

use super::chooser::Seen;
use super::fingerprint::Fingerprint;
use super::ties::Ties;
use super::totals::Totals;
use super::{Feature, Feedback, Sighting, Source};
use crate::host::scan::{Bracket, Listener, Quoted, scan};
use crate::tape::hash::combine;

const MOST_DEPTH: usize = 8;

impl Source {
    /// Looks at the state that `operation` has left, and at its result.
    pub(crate) fn observe(&mut self, state: &str, result: &str, operation: usize, feedback: &mut Feedback) {
        let known = feedback.features.len();
        let seen = &mut self.chooser.seen;
        seen.clear();
        if let Some(ties) = &mut self.cursor.ties {
            ties.clear();
        }
        let mut observer = Observer {
            seen,
            ties: self.cursor.ties.as_mut(),
            features: &mut feedback.features,
            level: Level::default(),
            outer: [Level::default(); MOST_DEPTH],
            depth: 0,
            totals: Totals::default(),
            outline: 0,
            fingerprint: Fingerprint::default(),
        };
        let mut has_table = scan(state, &mut observer);
        for (column, sum) in std::mem::take(&mut observer.totals).sums() {
            observer.keep(!column, sum);
        }
        observer.note(3, observer.outline);
        feedback.sightings.push(Sighting {
            calls: self.handles.position.0,
            choices: self.recorder.tape.len(),
            operation,
            fingerprint: observer.fingerprint.hash,
            bytes: state.len(),
            features: observer.features.len() - known,
        });
        has_table |= scan(result, seen);
        // A hash table shows its entries in another order in each run, and a seed must still fix the run.
        if has_table {
            seen.numbers.sort_unstable();
            seen.numbers.dedup();
            seen.floats.sort_by(f64::total_cmp);
        }
    }
}

/// An open bracket.
#[derive(Clone, Copy, Default)]
struct Level {
    /// Hashes of where the bracket is, and of where its current entry is.
    place: u64,
    entry: u64,
    commas: u16,
    is_filled: bool,
    /// The current entry is a map's, and its key has been read.
    is_past_key: bool,
    is_collection: bool,
    in_collection: bool,
}

/// A state being read.
struct Observer<'a> {
    seen: &'a mut Seen,
    ties: Option<&'a mut Ties>,
    features: &'a mut Vec<Feature>,
    level: Level,
    /// The brackets around `level`. Those that lie deeper than these count as part of it.
    outer: [Level; MOST_DEPTH],
    depth: usize,
    totals: Totals,
    /// Sums up the state as a whole: its flags and variants, and what is zero or empty.
    outline: u64,
    fingerprint: Fingerprint,
}

impl Observer<'_> {
    fn note(&mut self, place: u64, what: u64) {
        self.features.push(Feature::Other { place, what });
    }

    /// Keeps a number for later arguments.
    fn keep(&mut self, place: u64, number: i128) {
        if let Some(ties) = &mut self.ties {
            ties.add(place, number);
        }
        self.seen.numbers.push(number);
    }

    fn add(&mut self, value: u64) {
        self.level.is_filled = true;
        self.fingerprint.add(value);
    }
}

impl Listener for Observer<'_> {
    fn integer(&mut self, number: i128) {
        self.add(number as u64);
        if self.level.is_collection {
            self.totals.add(self.level.place ^ (self.level.is_past_key as u64) << 20, number);
        } else if self.level.in_collection {
            self.totals.add(self.level.entry, number);
        } else {
            self.features.push(Feature::Number { place: self.level.entry, number });
            self.outline = combine(self.outline, (number == 0) as u64);
        }
        self.keep(self.level.entry, number);
    }

    fn float(&mut self, float: f64) {
        self.add(float.to_bits());
        self.seen.float(float);
    }

    fn quoted(&mut self, quoted: Quoted<'_>) {
        self.add(quoted.hash);
        self.seen.quoted(quoted);
    }

    fn field(&mut self, name: u64) {
        self.fingerprint.name(name);
        (self.level.entry, self.level.is_past_key) = (combine(self.level.place, name), true);
    }

    fn colon(&mut self) {
        self.level.is_past_key = true;
    }

    fn word(&mut self, word: u64) {
        self.add(word);
        self.note(self.level.entry, word);
        if !self.level.in_collection {
            self.outline = combine(self.outline, word);
        }
    }

    fn open(&mut self, bracket: Bracket) {
        self.level.is_filled = true;
        self.fingerprint.open(bracket);
        if self.depth < MOST_DEPTH {
            let place = combine(self.level.entry, 2);
            let is_collection = !matches!(bracket, Bracket::Fields);
            let in_collection = is_collection || self.level.in_collection;
            self.outer[self.depth] = self.level;
            self.level = Level { place, entry: place, is_collection, in_collection, ..Level::default() };
        }
        self.depth += 1;
    }

    fn comma(&mut self) {
        self.fingerprint.comma();
        self.level.commas += 1;
        self.level.is_past_key = false;
        // A table's entries come in any order, so none may leave its key to the next.
        self.level.entry = if self.level.is_collection { self.level.place } else { self.level.entry.wrapping_add(1) };
    }

    fn close(&mut self) {
        self.fingerprint.close();
        self.depth = match self.depth {
            0 => return,
            depth => depth - 1,
        };
        if self.depth >= MOST_DEPTH {
            return;
        }
        let closed = self.level;
        self.level = self.outer[self.depth];
        if closed.is_collection {
            let entries = closed.commas + closed.is_filled as u16;
            self.note(closed.place, Feature::bucket(entries.into(), 64));
            if !self.level.in_collection {
                self.outline = combine(self.outline, entries.min(2).into());
                self.seen.numbers.push(entries.into());
            }
        }
    }
}
