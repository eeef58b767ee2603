//! The parts of dates and times, which chrono, time and jiff share.

use super::aim;
use crate::draw::Source;
use crate::draw::Span;
use crate::gens::numbers::fraction;

/// Years are recorded as their distance from this one, so they shrink towards it.
const ORIGIN: i128 = 2000;
/// Ordinary years lie within this distance. 1900 and 2100 are the nearest centuries without a leap day.
const ORDINARY_YEARS: i128 = 100;

/// Leap days, the days that look like one, the Unix epoch and the end of its 32 bits, and the ends of ISO years.
const EDGES: [(i128, i128, i128); 12] = [
    (2000, 2, 29),
    (2024, 2, 29),
    (2028, 2, 29),
    (1996, 2, 29),
    (1900, 2, 28),
    (2100, 2, 28),
    (1969, 12, 31),
    (1970, 1, 1),
    (1999, 12, 31),
    (2038, 1, 19),
    (2021, 1, 3),
    (2024, 12, 30),
];

/// A year in `first..=last`, a month and a day that exists in it.
pub(super) fn date(source: &mut Source, first: i32, last: i32) -> (i32, u8, u8) {
    let years =
        Span::with_ordinary(i128::from(first) - ORIGIN, i128::from(last) - ORIGIN, -ORDINARY_YEARS, ORDINARY_YEARS);
    let (year, mut month, mut day) = if source.is_free() { aimed_date(source) } else { (None, None, None) };
    let year = (ORIGIN + aim::integer(source, years, year.map(|year| year - ORIGIN))) as i32;
    if (year == first || year == last) && source.is_free() && source.chooser.rng.chance(128) {
        (month, day) = if year == first { (Some(1), Some(1)) } else { (Some(12), Some(31)) };
    }
    let month = aim::integer(source, Span::written(1, 12), month) as u8;
    // The range is the same in every month, so that the end of a month stays one while the month shrinks.
    let day = aim::integer(source, Span::written(1, 31), day) as u8;
    (year, month, day.min(days_in(year, month)))
}

fn aimed_date(source: &mut Source) -> (Option<i128>, Option<i128>, Option<i128>) {
    match source.chooser.rng.below(16) {
        0 | 1 => {
            let (year, month, day) = source.chooser.rng.one_of(EDGES);
            (Some(year), Some(month), Some(day))
        }
        2 | 3 => (None, Some(1 + source.chooser.rng.below(12) as i128), Some(31)),
        4 => {
            let years = ORIGIN - ORDINARY_YEARS..=ORIGIN + ORDINARY_YEARS;
            let in_code: Vec<i128> =
                source.chooser.offered.numbers.iter().copied().filter(|n| years.contains(n)).collect();
            (source.chooser.rng.pick(&in_code).copied(), None, None)
        }
        _ => (None, None, None),
    }
}

fn days_in(year: i32, month: u8) -> u8 {
    match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// An hour, a minute, a second and nanoseconds. There are no leap seconds.
pub(super) fn time(source: &mut Source) -> (u8, u8, u8, u32) {
    let edge = if source.is_free() { source.chooser.rng.below(12) } else { usize::MAX };
    let [hour, minute, second] =
        [23, 59, 59].map(|last| aim::integer(source, Span::written(0, last), [0, last].get(edge).copied()) as u8);
    (hour, minute, second, fraction(source))
}

/// Seconds east of UTC: quarters of an hour from -12:00 to +14:00, as the zones in use have.
pub(super) fn offset(source: &mut Source) -> i32 {
    source.integer(&Span::written(-12 * 4, 14 * 4)) as i32 * 15 * 60
}

/// Seconds within `limit` of zero, and nanoseconds to add. Ordinary ones keep an ordinary date far from its limits.
pub(super) fn duration(source: &mut Source, limit: i64) -> (i64, u32) {
    let span = Span::with_ordinary((-limit).into(), limit.into(), i32::MIN.into(), i32::MAX.into());
    let aim = (source.is_free() && source.chooser.rng.chance(40))
        .then(|| source.chooser.rng.one_of([60, 3600, 86_400]) * source.chooser.rng.one_of([1, 1, -1, 2, 7, 30, 365]));
    let seconds = aim::integer(source, span, aim) as i64;
    let nanos = fraction(source);
    (seconds, if seconds == limit { 0 } else { nanos })
}
