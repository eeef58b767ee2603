//! bit-set 0.5.2: an empty set is corrupt after `shrink_to_fit`
//!
//! Fixed in 0.5.3. Recorded in that release as the test `test_bit_set_shrink_to_fit_new`.

use autotest::prelude::*;
use bit_set::BitSet;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

const VALUES: RangeInclusive<usize> = 0..=500;

#[derive(Debug, Clone, Default)]
pub struct Sets {
    set: BitSet,
    model: BTreeSet<usize>,
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Sets {
    pub fn insert(&mut self, #[with(VALUES)] value: usize) {
        self.set.insert(value);
        self.model.insert(value);
    }

    pub fn remove(&mut self, #[with(VALUES)] value: usize) {
        self.set.remove(value);
        self.model.remove(&value);
    }

    pub fn clear(&mut self) {
        self.set.clear();
        self.model.clear();
    }

    pub fn shrink_to_fit(&mut self) {
        self.set.shrink_to_fit();
    }

    fn holds(&self) -> bool {
        self.set.iter().eq(self.model.iter().copied())
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(
    Sets:
    insert(value: usize = VALUES),
    remove(value: usize = VALUES),
    clear(),
    shrink_to_fit(),
);
