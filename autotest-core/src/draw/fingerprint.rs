//! A hash of a state's text that does not depend on the order of the entries in its sets and maps.

use crate::host::scan::Bracket;
use crate::tape::hash::combine;

/// Stand for brackets, so that `[[1], []]` differs from `[[], [1]]`.
const OPENING: u64 = u64::from_le_bytes(*b"((((((((");
const CLOSING: u64 = u64::from_le_bytes(*b"))))))))");

/// A set or a map that is being read.
struct OpenTable {
    /// The hash of what came before it, and the sum of the hashes of its entries so far.
    before: u64,
    entries: u64,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Fingerprint {
    /// Of all that has been read or, inside a table, of its present entry.
    pub hash: u64,
    depth: usize,
    tables: Vec<OpenTable>,
}

impl Fingerprint {
    pub(super) fn add(&mut self, value: u64) {
        self.hash = combine(self.hash, value);
    }

    /// A name before a colon, which in a table may be a key.
    pub(super) fn name(&mut self, name: u64) {
        if !self.tables.is_empty() {
            self.add(name);
        }
    }

    pub(super) fn open(&mut self, bracket: Bracket) {
        self.depth += 1;
        if let Bracket::Table = bracket {
            self.tables.push(OpenTable { before: std::mem::take(&mut self.hash), entries: 0, depth: self.depth });
        }
        self.add(OPENING);
    }

    pub(super) fn comma(&mut self) {
        if let Some(table) = self.tables.last_mut()
            && table.depth == self.depth
        {
            table.entries = table.entries.wrapping_add(combine(self.hash, CLOSING));
            self.hash = combine(0, OPENING);
        }
    }

    pub(super) fn close(&mut self) {
        self.add(CLOSING);
        if let Some(table) = self.tables.pop_if(|table| table.depth == self.depth) {
            self.hash = combine(table.before, table.entries.wrapping_add(self.hash));
        }
        self.depth = self.depth.saturating_sub(1);
    }
}

#[cfg(test)]
mod tests {
    use crate::draw::{Feedback, Source};

    fn of(state: &str) -> u64 {
        let mut feedback = Feedback::default();
        Source::new(Default::default()).observe(state, "", 0, &mut feedback);
        feedback.sightings[0].fingerprint
    }

    #[test]
    fn a_key_goes_with_its_value() {
        assert_ne!(of("{1: 10, 2: 20}"), of("{1: 20, 2: 10}"));
        assert_ne!(of("{Gold: 10, Iron: 20}"), of("{Gold: 20, Iron: 10}"));
        assert_ne!(of("{1: 2}"), of("{2: 1}"));
        assert_ne!(of(r#"{"a": [1, 2]}"#), of(r#"{"a": [2, 1]}"#));
        assert_ne!(of("Pair { a: {1}, b: {} }"), of("Pair { a: {}, b: {1} }"));
    }

    #[test]
    fn the_order_of_entries_does_not_count() {
        assert_eq!(of("{1: 10, 2: 20, 3: 30}"), of("{3: 30, 1: 10, 2: 20}"));
        assert_eq!(of("[{(1, 2): {3, 4}, (5, 6): {}}, 7]"), of("[{(5, 6): {}, (1, 2): {4, 3}}, 7]"));
    }
}
