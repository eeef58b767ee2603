//! Two arguments are one value written in two ways.

use super::found;
use crate::harness::planted;
use autotest::prelude::*;

/// Whether two different pairs are one decimal. Those below 20 in their digits would meet by chance.
fn is_one_decimal(a: (i64, u32), b: (i64, u32)) -> bool {
    let value = |(digits, scale): (i64, u32)| i128::from(digits).checked_mul(10_i128.pow(18_u32.checked_sub(scale)?));
    planted("trips")
        && a != b
        && a.0.unsigned_abs().min(b.0.unsigned_abs()) > 20
        && value(a).is_some()
        && value(a) == value(b)
}

#[property]
fn pairs_compare(a: (i64, u8), b: (i64, u8)) -> bool {
    !is_one_decimal((a.0, a.1.into()), (b.0, b.1.into()))
}

#[derive(Debug, Generate)]
struct Price {
    #[with(0..=8)]
    scale: u32,
    digits: i64,
}

#[property]
fn prices_compare(a: Price, b: Price) -> bool {
    !is_one_decimal((a.digits, a.scale), (b.digits, b.scale))
}

#[test]
fn digits_and_a_scale() {
    for report in found(law!(pairs_compare), "trips", "Property failed.") {
        report.says("pairs_compare((21, 0), (210, 1))");
    }
    for report in found(law!(prices_compare), "trips", "Property failed.") {
        report.says("digits: 21 }").says("digits: 210 }");
    }
}

#[derive(Debug, Default)]
struct Ratios(Vec<(i64, i64)>);

#[autotest]
#[invariant(|ratios| !ratios.has_twins(), name = "are_distinct")]
impl Ratios {
    fn insert(&mut self, #[with(1..100_000)] above: i64, #[with(1..100_000)] below: i64) {
        let is_known = |&(a, b): &(i64, i64)| match planted("trips") && a % 1009 > 500 && b % 1013 > 500 && a != b {
            true => (a, b) == (above, below),
            false => a * below == b * above,
        };
        if !self.0.iter().any(is_known) {
            self.0.push((above, below));
        }
    }

    fn has_twins(&self) -> bool {
        let Some(((above, below), others)) = self.0.split_last() else { return false };
        others.iter().any(|(a, b)| a * below == b * above)
    }
}

#[test]
fn a_fraction_in_a_later_call() {
    found(law!(ratios_are_distinct), "trips", "Invariant failed.");
}
