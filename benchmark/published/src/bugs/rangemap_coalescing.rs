//! rangemap 0.1.8: touching ranges with one value stay apart
//!
//! Fixed in 0.1.9. Its changelog: "Fix coalescing of contiguous ranges".

use autotest::prelude::*;
use rangemap_01::RangeInclusiveMap;
use std::ops::RangeInclusive;

const POSTS: RangeInclusive<i32> = -100_000..=100_000;

#[derive(Debug, Clone)]
pub struct Fence(RangeInclusiveMap<i32, u8>);

impl Default for Fence {
    fn default() -> Self {
        Self(RangeInclusiveMap::new())
    }
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Fence {
    pub fn paint(&mut self, #[with(POSTS)] from: i32, #[with(POSTS)] to: i32, colour: u8) {
        self.0.insert(from.min(to)..=from.max(to), colour);
    }

    fn holds(&self) -> bool {
        self.0.iter().all(|(stretch, colour)| self.0.get(&(stretch.end() + 1)) != Some(colour))
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(Fence: paint(from: i32 = POSTS, to: i32 = POSTS, colour: u8));
