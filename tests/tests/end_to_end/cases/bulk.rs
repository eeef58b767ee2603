//! Cases move enough data to fill a page, and such a case shrinks to few calls and a short token.

use super::found;
use crate::harness::{Child, planted};
use autotest::prelude::*;
use std::collections::{BTreeMap, VecDeque};

/// The size of a page, which is no constant that the search could find.
fn page() -> usize {
    "4096".parse().unwrap()
}

fn is_small(law: Child, most_calls: usize) {
    for report in found(law.clone(), "trips", "Invariant failed.") {
        report.says("Smallest case found").lacks(&format!(" {}. ", most_calls + 1));
        assert!(report.token().len() < 150, "{report}");
        law.clone().plant("trips").replaying(report.token()).fails("Invariant failed.");
        law.clone().replaying(report.token()).passes();
    }
}

/// A ring of records that grows when it is full. The bug forgets that they may be wrapped around its end.
#[derive(Debug, Default)]
struct Ring {
    head: usize,
    lengths: VecDeque<usize>,
    growths: u32,
    is_torn: bool,
}

#[autotest]
#[invariant(|ring| !ring.is_torn, name = "stays_whole")]
impl Ring {
    fn push(&mut self, record: &[u8]) {
        let (used, capacity) = (self.lengths.iter().sum::<usize>(), page() << self.growths);
        while used + record.len() > page() << self.growths {
            self.is_torn |= planted("trips") && self.head + used > capacity;
            self.growths += 1;
        }
        self.lengths.push_back(record.len());
    }

    fn pop(&mut self) {
        self.head = (self.head + self.lengths.pop_front().unwrap_or(0)) % (page() << self.growths);
    }
}

#[test]
fn bytes_wrap_around_a_page() {
    is_small(law!(ring_stays_whole), 7);
}

/// A log that is compacted after two pages. The bug then brings a removed key back.
#[derive(Debug, Default)]
struct Store {
    sizes: BTreeMap<u8, usize>,
    written: usize,
    has_removed: bool,
    has_ghost: bool,
}

#[autotest]
#[invariant(|store| !store.has_ghost, name = "forgets")]
impl Store {
    fn put(&mut self, key: u8, value: String) {
        self.sizes.insert(key, value.len());
        self.written += value.len();
        self.has_ghost |= planted("trips") && self.has_removed && self.written > 2 * page();
    }

    fn remove(&mut self, key: u8) {
        self.has_removed |= self.sizes.remove(&key).is_some();
    }
}

#[test]
fn strings_fill_two_pages() {
    is_small(law!(store_forgets), 4);
}
