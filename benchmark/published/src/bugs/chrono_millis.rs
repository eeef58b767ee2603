//! chrono 0.4.23: `from_timestamp_millis` makes a leap second of a whole second before 1970
//!
//! Fixed in 0.4.24. Recorded in that release in the test `test_datetime_from_timestamp_millis`.

use autotest::prelude::*;
use chrono::{Duration, NaiveDateTime};
use std::ops::RangeInclusive;

/// About three centuries on each side of the epoch.
const MILLIS: RangeInclusive<i64> = -9_876_543_210_987..=9_876_543_210_987;

fn holds(millis: i64) -> bool {
    let epoch = NaiveDateTime::default();
    NaiveDateTime::from_timestamp_millis(millis) == epoch.checked_add_signed(Duration::milliseconds(millis))
}

#[property]
fn by_autotest(#[with(MILLIS)] millis: i64) -> bool {
    holds(millis)
}

#[cfg(feature = "peers")]
crate::peers::function!(holds(millis: i64 = MILLIS));
