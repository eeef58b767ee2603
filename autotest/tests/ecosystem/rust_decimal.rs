use crate::support::{always, assert_share, law, smallest, tried};
use autotest::gens::any;
use rust_decimal::{Decimal, RoundingStrategy};

#[test]
fn decimals_shrink_to_few_digits() {
    let decimal = |is_bad| smallest(any::<Decimal>, is_bad).to_string();
    assert_eq!(decimal(|_| true), "0");
    assert_eq!(decimal(|amount| amount.round_dp(2) != *amount), "0.001");
    assert_eq!(decimal(|amount| (10.into()..20.into()).contains(amount)), "10");
    assert_eq!(decimal(|amount| *amount <= Decimal::NEGATIVE_ONE), "-1");
}

#[test]
fn a_midpoint_is_found() {
    let rounds_otherwise = |amount: &Decimal| {
        amount.round_dp(2) != amount.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero)
    };
    assert_eq!(smallest(any, rounds_otherwise).to_string(), "0.005");
}

#[test]
fn overflow_at_the_limits_is_set_aside() {
    let commutes =
        |(a, b): (Decimal, Decimal)| a * b == b * a && (b.is_zero() || (a / b).is_zero() == (-a / b).is_zero());
    always(any(), commutes);
    let report = law(any(), commutes).extremes_fail().check().unwrap_err();
    assert!(report.to_string().contains("overflowed"), "{report}");
}

#[test]
fn zero_is_never_negative() {
    always(any(), |amount: Decimal| amount.is_sign_positive() || !amount.is_zero());
}

#[test]
fn long_fractions_end_in_zeros() {
    let has_many_zeros =
        |amount: &Decimal| !amount.fract().is_zero() && amount.scale() > amount.normalize().scale() + 9;
    assert_eq!(smallest(any, has_many_zeros).scale(), 11);
}

#[test]
fn two_decimals_are_one_value_at_two_scales() {
    // Chance alone would not repeat so many digits.
    let is_rescaled =
        |(a, b): &(Decimal, Decimal)| a == b && a.scale() != b.scale() && a.normalize().scale() > 1 && *a > 99.into();
    assert_share(&tried(any()), 1..=20, is_rescaled);
    let (a, b) = smallest(any, |(a, b): &(Decimal, Decimal)| a == b && a.scale() != b.scale() && !a.fract().is_zero());
    assert_eq!([a.to_string(), b.to_string()], ["0.1", "0.10"]);
}
