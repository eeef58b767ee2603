//! Decimals, as a whole part, the digits after the point and a sign.
//!
//! With a mantissa and a scale, neither could shrink without moving the value: `10.0000` would never become `10`.

use super::{aim, generate};
use crate::draw::Source;
use crate::draw::Span;
use ::rust_decimal::Decimal;

const GREATEST_MANTISSA: i128 = (1 << 96) - 1;
const GREATEST_SCALE: usize = 28;
/// With so few digits, sums of ordinary decimals are exact, and products and quotients of two do not overflow.
const ORDINARY_SCALE: usize = 8;
const WHOLE: Span = Span::with_ordinary(0, GREATEST_MANTISSA, 0, u32::MAX as i128);

generate! {
    Decimal: Fields = |source| {
        let (mut mantissa, mut scale) = (source.integer(&WHOLE), 0);
        for digit in aim::items(source, GREATEST_SCALE, fresh_scale, digit) {
            if mantissa * 10 + digit > GREATEST_MANTISSA {
                break;
            }
            (mantissa, scale) = (mantissa * 10 + digit, scale + 1);
        }
        source.recorder.drew_extreme |= scale > ORDINARY_SCALE;
        let aim = source.free_chooser().map(|chooser| chooser.rng.chance(64).into());
        let is_negative = aim::integer(source, Span::written(0, 1), aim) == 1;
        Self::from_i128_with_scale(if is_negative { -mantissa } else { mantissa }, scale as u32)
    };
}

fn fresh_scale(source: &mut Source) -> usize {
    match source.chooser.rng.below(16) {
        0 | 1 if source.chooser.style.extremes => source.chooser.rng.below(GREATEST_SCALE + 1),
        0 => source.chooser.rng.below(ORDINARY_SCALE + 1),
        _ => source.chooser.rng.one_of([0, 0, 1, 2, 2, 2, 3, 4]),
    }
}

/// Rounding and carrying go wrong at 0, 5 and 9.
fn digit(source: &mut Source) -> i128 {
    let aim = source.free_chooser().map(|chooser| chooser.rng.one_of([0, 0, 0, 0, 1, 2, 3, 4, 5, 5, 5, 6, 7, 8, 9, 9]));
    aim::integer(source, Span::written(0, 9), aim)
}
