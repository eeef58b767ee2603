//! jiff 1.0.3: rounding up to midnight goes to the wrong day before the year 1
//!
//! Fixed in 1.1.0. Its changelog: "Rounding bug in `civil::DateTime::round`".

use autotest::prelude::*;
use jiff_1::{Unit, civil::DateTime};
use std::ops::RangeInclusive;

const YEARS: RangeInclusive<i16> = -9999..=9999;
const MONTHS: RangeInclusive<i8> = 1..=12;
const DAYS: RangeInclusive<i8> = 1..=31;
const HOURS: RangeInclusive<i8> = 0..=23;
const MINUTES: RangeInclusive<i8> = 0..=59;

fn holds(year: i16, month: i8, day: i8, hour: i8, minute: i8) -> bool {
    let Ok(time) = DateTime::new(year, month, day, hour, minute, 0, 0) else { return true };
    time.round(Unit::Hour).ok().is_none_or(|rounded| rounded.duration_since(time).as_hours() == 0)
}

#[property]
fn by_autotest(
    #[with(YEARS)] year: i16,
    #[with(MONTHS)] month: i8,
    #[with(DAYS)] day: i8,
    #[with(HOURS)] hour: i8,
    #[with(MINUTES)] minute: i8,
) -> bool {
    holds(year, month, day, hour, minute)
}

#[cfg(feature = "peers")]
crate::peers::function!(
    holds(year: i16 = YEARS, month: i8 = MONTHS, day: i8 = DAYS, hour: i8 = HOURS, minute: i8 = MINUTES)
);
