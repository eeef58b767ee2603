//! Laws on free functions, and `#[property]`.

use crate::harness::planted;
use autotest::prelude::*;

#[idempotent(cases = 200)]
fn round_down(value: u16, #[with(1..=10)] step: u16) -> u16 {
    let rounded = value - value % step;
    if planted("creeps") { rounded.saturating_sub(1) } else { rounded }
}

#[test]
fn idempotent_feeds_the_result_back() {
    law!(round_down_idempotent).plant("creeps").fails("Idempotency failed.").says("Operation round_down(2, 1)");
}

#[idempotent(cases = 200)]
fn unindent(line: &str) -> String {
    if planted("one space") { line.strip_prefix(' ').unwrap_or(line) } else { line.trim_start_matches(' ') }.to_owned()
}

#[test]
fn idempotent_feeds_an_owned_result_to_a_borrowed_argument() {
    let report = law!(unindent_idempotent).plant("one space").fails("Idempotency failed.");
    assert!(report.text().contains(r#"unindent("  ")"#), "{report}");
}

#[confluent(over = words, cases = 200)]
fn heaviest(words: &[(u8, bool)]) -> Option<(u8, bool)> {
    words.iter().copied().max_by_key(|&(weight, bold)| (weight, bold && !planted("last wins a tie")))
}

#[test]
fn confluent_reorders_a_slice() {
    let report = law!(heaviest_confluent).plant("last wins a tie").fails("Confluence failed.");
    report.says("Operation heaviest([(0, false), (0, true)])");
}

#[ensures(|result| (low..=high).contains(result), cases = 200)]
#[never_panics(cases = 200)]
#[requires(low <= high)]
fn midpoint(low: u8, high: u8) -> u8 {
    assert!(!planted("asserts") || low < high, "empty span");
    if planted("wraps") { low.wrapping_add(high) / 2 } else { low + (high - low) / 2 }
}

#[test]
fn ensures_sees_the_arguments_and_the_result() {
    law!(midpoint_ensures).plant("wraps").fails("Invariant failed.").says("Operation midpoint(1, 255)");
}

#[test]
fn never_panics_catches_a_panic() {
    law!(midpoint_never_panics).plant("asserts").fails("A call panicked.").says("midpoint(0, 0)").says("empty span");
}

#[property(cases = 200)]
fn small_numbers_are_fine(number: i32) -> Result<bool, String> {
    assume(!planted("assumes too much"));
    match number < -2 {
        true if planted("error") => Err("too cold".to_owned()),
        true if planted("panic") => panic!("frozen"),
        is_low => Ok(!(is_low && planted("false"))),
    }
}

#[test]
fn a_property_fails_on_false_an_error_or_a_panic() {
    for (bug, words) in [("false", "false"), ("error", "too cold"), ("panic", "frozen")] {
        let report = law!(small_numbers_are_fine).plant(bug).fails("Property failed.");
        report.says("Operation small_numbers_are_fine(-3)").says(words).lacks("Calls made");
    }
}

#[test]
fn a_property_that_discards_every_case_is_vacuous() {
    law!(small_numbers_are_fine).plant("assumes too much").is_vacuous().says("assume");
}
