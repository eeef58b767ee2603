//! half 1.3.1: `from_f32` does not round a tie to even
//!
//! Fixed in 1.4.0. Its changelog has conversion match the hardware "by rounding to nearest, ties to even".

use half::f16;

/// IEEE 754's default rounding: no neighbour is nearer, or as near and even.
pub fn holds(number: f32) -> bool {
    let rounded = f16::from_f32(number);
    let rank = |bits: u16| ((f64::from(f16::from_bits(bits).to_f32()) - f64::from(number)).abs(), bits % 2);
    let bits = rounded.to_bits();
    let neighbours = [bits.wrapping_sub(1), bits.wrapping_add(1)];
    !rounded.is_finite() || !neighbours.into_iter().any(|neighbour| rank(neighbour) < rank(bits))
}

#[cfg(feature = "autotest")]
#[autotest::property]
fn by_autotest(number: f32) -> bool {
    holds(number)
}

crate::peers::function!(holds(number: f32));
