//! A bug that takes 1,000 calls to reach, among calls that have nothing to do with it.

use crate::readings::verdict;
use autotest::prelude::*;

const SEGMENT_LENGTH: usize = 1000;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Journal {
    entries: Vec<u32>,
    indexed: usize,
    bookmark: u32,
}

#[autotest(steps = 3000)]
#[invariant(|j| verdict(j.indexed == j.entries.len()), name = "by_autotest")]
impl Journal {
    /// The bug: the entry that fills a segment is not indexed.
    pub fn append(&mut self, entry: u32) {
        self.entries.push(entry);
        if self.entries.len() != SEGMENT_LENGTH {
            self.indexed += 1;
        }
    }

    pub fn mark(&mut self, bookmark: u32) {
        self.bookmark = bookmark;
    }
}
