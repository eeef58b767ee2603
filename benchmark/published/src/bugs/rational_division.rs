//! num-rational 0.2.3: `checked_div` panics on zero over zero
//!
//! Fixed in 0.2.4. Its release notes: "Fixed `CheckedDiv` when both dividend and divisor are 0".

use autotest::prelude::*;
use num_rational::Ratio;
use num_traits::CheckedDiv;
use std::ops::RangeInclusive;

const NUMERATORS: RangeInclusive<i64> = -1_000_000..=1_000_000;
const DENOMINATORS: RangeInclusive<i64> = 1..=1_000_000;

fn holds(a: i64, b: i64, c: i64, d: i64) -> bool {
    let (dividend, divisor) = (Ratio::new(a, b), Ratio::new(c, d));
    dividend.checked_div(&divisor).is_none_or(|quotient| quotient * divisor == dividend)
}

#[property]
fn by_autotest(
    #[with(NUMERATORS)] a: i64,
    #[with(DENOMINATORS)] b: i64,
    #[with(NUMERATORS)] c: i64,
    #[with(DENOMINATORS)] d: i64,
) -> bool {
    holds(a, b, c, d)
}

#[cfg(feature = "peers")]
crate::peers::function!(holds(a: i64 = NUMERATORS, b: i64 = DENOMINATORS, c: i64 = NUMERATORS, d: i64 = DENOMINATORS));
