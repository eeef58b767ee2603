//! jiff 1.0.3: `checked_sub` refuses the most negative duration, though the result fits
//!
//! Fixed in 1.1.0. Its changelog: "`SignedDuration::checked_sub` could return `None` even when the result does not
//! overflow".

use autotest::prelude::*;
use jiff_1::SignedDuration;

fn holds(left: i64, right: i64) -> bool {
    let difference = SignedDuration::from_secs(left).checked_sub(SignedDuration::from_secs(right));
    difference == left.checked_sub(right).map(SignedDuration::from_secs)
}

#[property]
fn by_autotest(left: i64, right: i64) -> bool {
    holds(left, right)
}

#[cfg(feature = "peers")]
crate::peers::function!(holds(left: i64, right: i64));
