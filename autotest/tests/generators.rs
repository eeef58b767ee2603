//! The generators of the standard library's types, and the combinators.
#![cfg(feature = "engine")]

mod support;

use autotest::gens::{self, any};
use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;
use std::num::NonZero;
use std::ops::{Bound, Range, RangeBounds};
use std::time::Duration;
use support::{Tested, always, assert_stale, replayed, smallest, token};

const TOP_BIT: u128 = 1 << 127;

#[track_caller]
fn assert_keeps_to<T: PartialOrd + Debug>(range: impl Tested<Value = T> + RangeBounds<T> + Clone) {
    always(range.clone(), move |value| range.contains(&value));
}

#[test]
fn integers_keep_to_their_range() {
    assert_keeps_to(i8::MIN..i8::MAX);
    assert_keeps_to(i128::MIN..=i128::MAX);
    assert_keeps_to(u64::MAX..);
    assert_keeps_to(..i64::MIN + 1);
    assert_keeps_to(..=7_usize);
    assert_keeps_to(5000_usize..);
    assert_keeps_to(9_u128..);
    assert_keeps_to(..TOP_BIT + 1);
    assert_keeps_to(TOP_BIT - 2..=TOP_BIT + 2);
    assert_keeps_to(u128::MAX - 2..u128::MAX);
}

#[test]
fn floats_characters_and_durations_keep_to_their_range() {
    assert_keeps_to(0.1_f32..0.100_000_1);
    assert_keeps_to(-1.0_f32..0.0);
    assert_keeps_to(f64::MIN..f64::INFINITY);
    assert_keeps_to('\u{d7fe}'..'\u{e000}');
    assert_keeps_to('\u{d7ff}'..='\u{e000}');
    assert_keeps_to(Duration::from_nanos(999_999_998)..Duration::new(1, 2));
    assert_keeps_to(Duration::ZERO..=Duration::MAX);
}

#[test]
fn both_ends_of_a_range_are_reached() {
    assert_eq!(smallest(|| -1_000_000..1_000_000, |&number| number == 999_999), 999_999);
    assert_eq!(smallest(|| -1_000_000..1_000_000, |&number| number == -1_000_000), -1_000_000);
    assert_eq!(smallest(|| 9..=TOP_BIT + 9, |&number| number == TOP_BIT + 9), TOP_BIT + 9);
    assert_eq!(smallest(|| 0.0..=0.3_f32, |&number| number >= 0.3), 0.3);
    assert_eq!(smallest(any::<u128>, |&number| number == u128::MAX), u128::MAX);
}

#[test]
fn floats_are_finite_unless_asked_for() {
    always(any(), |(narrow, wide): (f32, f64)| narrow.is_finite() && wide.is_finite());
    assert!(smallest(gens::any_float::<f32>, |number| number.is_nan()).is_nan());
}

#[test]
fn a_token_keeps_its_value_in_a_wider_range() {
    let wide = token(TOP_BIT - 9..=TOP_BIT + 9, |_| true);
    assert_eq!(replayed(0..=u128::MAX, &wide), replayed(TOP_BIT - 9..=TOP_BIT + 9, &wide));
    let short = token(Duration::from_nanos(5)..Duration::from_nanos(9), |_| true);
    assert_eq!(replayed(Duration::ZERO..Duration::from_secs(1), &short), Ok(Duration::from_nanos(5)));
}

#[test]
fn a_token_is_stale_in_a_range_that_rules_it_out() {
    assert_stale(10..=u128::MAX, &token(5..9_u128, |_| true));
    let millisecond = token(Duration::ZERO..Duration::from_secs(1), |length| length.as_millis() > 0);
    assert_stale(Duration::from_nanos(1)..Duration::from_nanos(9), &millisecond);
}

#[test]
fn standard_types_shrink_to_the_smallest_value() {
    assert_eq!(smallest(any::<i32>, |&number| number < -20), -21);
    assert_eq!(smallest(any::<NonZero<i8>>, |_| true).get(), 1);
    assert_eq!(smallest(any::<String>, |text| text.chars().count() > 1), "aa");
    assert_eq!(smallest(any::<Duration>, |length| length.as_secs() > 59), Duration::from_secs(60));
    assert_eq!(smallest(any::<Option<Result<u8, bool>>>, |value| matches!(value, Some(Err(_)))), Some(Err(false)));
    assert_eq!(smallest(any::<Bound<u8>>, |bound| matches!(bound, Bound::Excluded(_))), Bound::Excluded(0));
    assert_eq!(smallest(any::<[bool; 2]>, |flags| flags[0] != flags[1]), [false, true]);
    assert_eq!(smallest(any::<HashSet<u8>>, |set| set.len() > 1), HashSet::from([0, 1]));
    assert_eq!(smallest(any::<BTreeMap<u8, u8>>, |map| map.values().any(|&value| value > 2)), BTreeMap::from([(0, 3)]));
}

#[test]
fn generated_ranges_run_upwards() {
    always(any(), |range: Range<i16>| range.start <= range.end);
}

#[test]
fn collections_keep_to_their_lengths() {
    always(gens::vec(0..3, 2..5), |items| (2..5).contains(&items.len()));
    always(gens::vec(0..0, ..), |items| items.is_empty());
    always(gens::string('x'..='z', 3..=3), |text| text.len() == 3 && text.chars().all(|char| char >= 'x'));
}

#[test]
fn combinators_shrink_through_their_functions() {
    assert_eq!(smallest(|| gens::of(1..=9).map(|number| number * 100), |&number| number > 250), 300);
    assert_eq!(smallest(|| gens::of(0..20).filter(|number| number % 2 == 1), |&number| number > 1), 3);
    assert_eq!(smallest(|| gens::of(0..20).filter_map(|number| char::from_digit(number, 10)), |_| true), '0');
    assert_eq!(smallest(|| gens::of(1..9).flat_map(|length| gens::vec(0..9, length..=length)), |_| true), [0]);
    assert_eq!(smallest(|| gens::select(["eur", "usd", "yen"]), |&name| name != "eur"), "usd");
    assert_eq!(smallest(|| gens::option(5..9), Option::is_some), Some(5));
    assert_eq!(smallest(|| gens::one_of([gens::just(0).boxed(), gens::of(10..20).boxed()]), |&number| number > 0), 10);
    assert_eq!(smallest(|| gens::from_fn(|source| source.draw(1..9) * source.draw(2..9)), |_| true), 2);
}

#[test]
fn a_changed_function_or_list_makes_a_token_stale() {
    assert_stale(gens::of(1..9).map(|number| number * 3), &token(gens::of(1..9).map(|number| number * 2), |_| true));
    assert_stale(["usd", "eur"], &token(["eur", "usd"], |_| true));
}
