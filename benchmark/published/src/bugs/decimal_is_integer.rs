//! rust_decimal 1.31.0: `is_integer` is wrong for a fraction with nine trailing zeros
//!
//! Fixed in 1.32.0. Its changelog: "Fixes an issue with `is_integer` returning incorrect results".

use autotest::prelude::*;
use rust_decimal::Decimal;
use std::ops::RangeInclusive;

const SCALES: RangeInclusive<u32> = 0..=28;

fn holds(mantissa: i64, scale: u32) -> bool {
    let number = Decimal::new(mantissa, scale);
    number.is_integer() == number.fract().is_zero()
}

#[property]
fn by_autotest(mantissa: i64, #[with(SCALES)] scale: u32) -> bool {
    holds(mantissa, scale)
}

#[cfg(feature = "peers")]
crate::peers::function!(holds(mantissa: i64, scale: u32 = SCALES));
