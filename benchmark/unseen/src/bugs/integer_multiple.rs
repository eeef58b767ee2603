//! num-integer 0.1.44: `next_multiple_of` overflows, though the result fits
//!
//! Fixed in 0.1.45. Its release notes: "`Integer::next_multiple_of` and `prev_multiple_of` no longer overflow -1".

use num_integer::Integer;

/// The result is the same as in a wider type, if it fits.
pub fn holds(number: i32, step: i32) -> bool {
    if step == 0 {
        return true;
    }
    let wide = Integer::next_multiple_of(&i64::from(number), &i64::from(step));
    i32::try_from(wide).map_or(true, |expected| Integer::next_multiple_of(&number, &step) == expected)
}

#[cfg(feature = "autotest")]
#[autotest::property(extremes = fail)]
fn by_autotest(number: i32, step: i32) -> bool {
    holds(number, step)
}

crate::peers::function!(holds(number: i32, step: i32));
