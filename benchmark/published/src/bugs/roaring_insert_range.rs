//! roaring 0.7.0: `insert_range` goes wrong across a multiple of 2^16
//!
//! Fixed in 0.8.0, where the range is of `u32`. Its changelog is not in the package: the record is that release's
//! rewrite of `insert_range` in `src/bitmap/inherent.rs`.

use autotest::prelude::*;
use roaring::RoaringBitmap;
use std::ops::RangeInclusive;

const STARTS: RangeInclusive<u32> = 0..=4_000_000_000;
const LENGTHS: RangeInclusive<u32> = 0..=50;

fn holds(start: u32, length: u32) -> bool {
    let (mut bitmap, end) = (RoaringBitmap::new(), start + length);
    bitmap.insert_range(start.into()..end.into());
    bitmap.iter().eq(start..end)
}

#[property]
fn by_autotest(#[with(STARTS)] start: u32, #[with(LENGTHS)] length: u32) -> bool {
    holds(start, length)
}

#[cfg(feature = "peers")]
crate::peers::function!(holds(start: u32 = STARTS, length: u32 = LENGTHS));
