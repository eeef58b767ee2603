//! rangemap 1.3.0: `==` looks only at the starts of ranges
//!
//! Fixed in 1.3.1. Its changelog: "These previously only compared the starts of ranges instead of the entire range".

use autotest::prelude::*;
use rangemap_1::RangeSet;

#[derive(Debug, Clone, Default)]
pub struct Pair {
    left: RangeSet<u32>,
    right: RangeSet<u32>,
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Pair {
    pub fn insert_left(&mut self, start: u32, end: u32) {
        if start < end {
            self.left.insert(start..end);
        }
    }

    pub fn insert_right(&mut self, start: u32, end: u32) {
        if start < end {
            self.right.insert(start..end);
        }
    }

    fn holds(&self) -> bool {
        (self.left == self.right) == self.left.iter().eq(self.right.iter())
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(Pair: insert_left(start: u32, end: u32), insert_right(start: u32, end: u32));
