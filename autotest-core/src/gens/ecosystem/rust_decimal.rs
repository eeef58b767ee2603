//! Decimals, as a whole part, the digits after the point and a sign.
//!
//! With a mantissa and a scale, neither could shrink without moving the value: `10.0000` would never become `10`.

use super::{aim, generate};
use crate::draw::{Chooser, Source, Span};
use crate::tape::{Choice, Kind, subtree};
use ::rust_decimal::Decimal;
use std::any::TypeId;

const GREATEST_MANTISSA: i128 = (1 << 96) - 1;
const GREATEST_SCALE: usize = 28;
/// With so few digits, sums of ordinary decimals are exact, and products and quotients of two do not overflow.
const ORDINARY_SCALE: usize = 8;
const WHOLE: Span = Span::with_ordinary(0, GREATEST_MANTISSA, 0, u32::MAX as i128);
/// Out of 256: a decimal is an earlier one at another scale.
const RESCALED: u8 = 60;

generate! {
    Decimal: Fields = |source| match rescaled(source).or_else(|| source.free_chooser().and_then(aimed)) {
        Some(choices) => source.following(&choices, decimal),
        None => decimal(source),
    };
}

fn decimal(source: &mut Source) -> Decimal {
    let (mut mantissa, mut scale) = (source.integer(&WHOLE), 0);
    let fresh_scale = |source: &mut Source| source.chooser.rng.one_of([0, 0, 1, 2, 2, 2, 3, 4]);
    for digit in aim::items(source, GREATEST_SCALE, fresh_scale, digit) {
        if mantissa * 10 + digit > GREATEST_MANTISSA {
            break;
        }
        (mantissa, scale) = (mantissa * 10 + digit, scale + 1);
    }
    source.recorder.drew_extreme |= scale > ORDINARY_SCALE;
    let aim = source.free_chooser().map(|chooser| chooser.rng.chance(64).into());
    let is_negative = aim::integer(source, Span::written(0, 1), aim) == 1;
    Decimal::from_i128_with_scale(if is_negative { -mantissa } else { mantissa }, scale as u32)
}

/// Now and then, the choices of an earlier decimal with another number of trailing zeros: 1.50 after 1.5.
fn rescaled(source: &mut Source) -> Option<Vec<Choice>> {
    if !source.free_chooser()?.rng.chance(RESCALED) {
        return None;
    }
    let at = source.earlier_of_type(TypeId::of::<Decimal>())?;
    let [_, whole, list, ref digits @ .., sign] = *subtree(source.tape(), at) else { return None };
    let mut digits = digits.to_vec();
    let least = digits.iter().rposition(|digit| digit.value != 0).map_or(0, |last| last + 1);
    let most = if source.chooser.style.extremes { GREATEST_SCALE } else { ORDINARY_SCALE };
    let scale = (least + source.chooser.rng.one_of([0, 1, 1, 2, 3, most])).min(most.max(least));
    digits.resize(scale, Choice::new(Kind::Int, 0, 0, 9));
    Some([&[whole, Choice { len: scale as u32, ..list }], &digits[..], &[sign]].concat())
}

/// Now and then, the choices for a mantissa at any scale, often with trailing zeros. Arithmetic works on those two.
fn aimed(chooser: &mut Chooser) -> Option<Vec<Choice>> {
    let is_extreme = chooser.style.extremes;
    if !chooser.rng.chance(if is_extreme { 150 } else { 30 }) {
        return None;
    }
    let (mut mantissa, most) = (chooser.integer(&WHOLE), if is_extreme { GREATEST_SCALE } else { ORDINARY_SCALE });
    let scale = if chooser.rng.chance(40) { most } else { chooser.rng.below(most + 1) };
    if chooser.rng.chance(100) {
        let zeros = 10_i128.pow(chooser.rng.below(scale + 1).max(chooser.rng.below(scale + 1)) as u32);
        mantissa = if mantissa > GREATEST_MANTISSA / zeros { mantissa - mantissa % zeros } else { mantissa * zeros };
    }
    let (number, power) = (|value| Choice::new(Kind::Int, value, 0, 0), |place| 10_i128.pow(place as u32));
    let list = Choice { len: scale as u32, ..Choice::new(Kind::List, 0, 0, 0) };
    let digits = (0..scale).rev().map(|place| number(mantissa / power(place) % 10));
    Some([number(mantissa / power(scale)), list].into_iter().chain(digits).collect())
}

/// Rounding and carrying go wrong at 0, 5 and 9.
fn digit(source: &mut Source) -> i128 {
    let aim = source.free_chooser().map(|chooser| chooser.rng.one_of([0, 0, 0, 0, 1, 2, 3, 4, 5, 5, 5, 6, 7, 8, 9, 9]));
    aim::integer(source, Span::written(0, 9), aim)
}
