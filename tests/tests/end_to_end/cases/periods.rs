//! A number that fails at intervals shrinks to the least.

use super::found;
use crate::harness::{Child, planted};
use autotest::prelude::*;

fn shrinks_to(law: Child, call: &str) {
    for report in found(law, "trips", "Property failed.") {
        report.says(call);
    }
}

/// What is left of `number` after a period that is no constant in the code.
fn rest(number: u64, period: &str) -> u64 {
    number % period.parse::<u64>().unwrap()
}

#[property]
fn every_slot_is_served(#[with(0..4_000_000_000)] ticket: u64) -> bool {
    !(planted("trips") && rest(ticket, "97").pow(2) == 6889)
}

#[property]
fn late_shifts_are_staffed(#[with(0..4_000_000_000)] hour: u64) -> bool {
    !(planted("trips") && hour.isqrt() > 70 && rest(hour, "168").isqrt() == 12)
}

#[property]
fn rounding_carries(#[with(0..4_000_000_000)] seconds: u64, #[with(0..1_000_000)] micros: u64) -> bool {
    !(planted("trips") && rest(seconds + 1, "60") == 0 && rest(micros + 1, "1000000") == 0)
}

#[test]
fn a_period_that_is_no_round_number() {
    shrinks_to(law!(every_slot_is_served), "every_slot_is_served(83)");
}

#[test]
fn several_in_a_row_above_a_threshold() {
    shrinks_to(law!(late_shifts_are_staffed), "late_shifts_are_staffed(5184)");
}

#[test]
fn two_parts_are_about_to_carry() {
    shrinks_to(law!(rounding_carries), "rounding_carries(59, 999999)");
}
