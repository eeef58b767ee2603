//! fixedbitset 0.5.7: `difference_count` leaves out the end of the longer set
//!
//! Fixed in 0.5.8, and checked at 0.5.9. Its notes: "Fix `difference_count` when the left-hand bitset is longer".

use fixedbitset::FixedBitSet;

#[derive(Debug, Clone, Default)]
pub struct Pair {
    left: FixedBitSet,
    right: FixedBitSet,
}

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", invariant(Self::holds, name = "by_autotest"))]
impl Pair {
    pub fn insert_left(&mut self, bit: u8) {
        self.left.grow_and_insert(bit.into());
    }

    pub fn insert_right(&mut self, bit: u8) {
        self.right.grow_and_insert(bit.into());
    }

    pub fn holds(&self) -> bool {
        let Self { left, right } = self;
        left.union_count(right) == left.union(right).count()
            && left.intersection_count(right) == left.intersection(right).count()
            && left.difference_count(right) == left.difference(right).count()
            && left.symmetric_difference_count(right) == left.symmetric_difference(right).count()
    }
}

crate::peers::operations!(Pair: insert_left(bit: u8), insert_right(bit: u8));
