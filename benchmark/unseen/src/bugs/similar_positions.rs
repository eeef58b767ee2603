//! similar 3.1.0: the steps of a diff do not join up after it is compacted
//!
//! Fixed in 3.1.1. Its changelog: "Fixed `DiffOp` cursor positions when compacting adjacent inserts/deletes".

use similar::{Algorithm, capture_diff_slices};

/// Each step begins where the last ended, and together they cover both sides.
pub fn holds(old: Vec<u8>, new: Vec<u8>) -> bool {
    let steps = capture_diff_slices(Algorithm::default(), &old, &new);
    let end = steps.iter().try_fold((0, 0), |at, step| {
        let (old, new) = (step.old_range(), step.new_range());
        (at == (old.start, new.start)).then_some((old.end, new.end))
    });
    end == Some((old.len(), new.len()))
}

#[cfg(feature = "autotest")]
#[autotest::property]
fn by_autotest(old: Vec<u8>, new: Vec<u8>) -> bool {
    holds(old, new)
}

crate::peers::function!(holds(old: Vec<u8>, new: Vec<u8>));
