//! sketches-ddsketch 0.3.0: a merge forgets the extremes of a sketch without positive samples
//!
//! Fixed in 0.3.1. Recorded in that release as the test `test_merge_negative_values`.

use autotest::prelude::*;
use sketches_ddsketch::{Config, DDSketch};

fn sketch<'a>(samples: impl IntoIterator<Item = &'a i32>) -> DDSketch {
    let mut sketch = DDSketch::new(Config::defaults());
    samples.into_iter().for_each(|&sample| sketch.add(sample.into()));
    sketch
}

fn holds(left: Vec<i32>, right: Vec<i32>) -> bool {
    let (mut merged, whole) = (sketch(&left), sketch(left.iter().chain(&right)));
    merged.merge(&sketch(&right)).is_ok() && (merged.min(), merged.max()) == (whole.min(), whole.max())
}

#[property]
fn by_autotest(left: Vec<i32>, right: Vec<i32>) -> bool {
    holds(left, right)
}

#[cfg(feature = "peers")]
crate::peers::function!(holds(left: Vec<i32>, right: Vec<i32>));
