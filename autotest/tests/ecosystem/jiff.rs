use crate::support::{always, assert_share, smallest, tried};
use autotest::gens::any;
use jiff::civil::{Date, Weekday, date};
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};
use std::collections::BTreeSet;

#[test]
fn values_shrink_to_the_boundary() {
    assert_eq!(smallest(any::<Date>, |day| day.day_of_year() == 366), date(2000, 12, 31));
    assert_eq!(smallest(any::<Timestamp>, |at| at.as_second() < 0).to_string(), "1969-01-01T00:00:00Z");
    assert_eq!(smallest(any::<ZonedDateTime>, |at| at.offset().seconds() % 3600 != 0).offset().seconds(), 900);
    assert_eq!(smallest(any::<SignedDuration>, |length| length.as_mins() > 0), SignedDuration::from_secs(60));
    assert_eq!(smallest(any::<Span>, |span| span.get_months() < 0).to_string(), "-P1M");
    assert_eq!(smallest(any::<Weekday>, |day| day.to_monday_one_offset() > 5), Weekday::Saturday);
}

#[test]
fn dates_are_mostly_ordinary_and_meet_the_edges() {
    let days = tried(any::<Date>());
    assert_share(&days, 70..=99, |day| (1900..=2100).contains(&day.year()));
    assert_share(&days, 1..=20, |day| (day.month(), day.day()) == (2, 29));
    assert_share(&days, 10..=60, |day| *day == day.last_of_month());
    assert_share(&days, 0..=5, |day| *day == date(1970, 1, 1));
}

#[test]
fn both_ends_of_time_are_reached() {
    assert_eq!(smallest(any::<Date>, |day| day.yesterday().is_err()), Date::MIN);
    assert_eq!(smallest(any::<Date>, |day| day.tomorrow().is_err()), Date::MAX);
}

#[test]
fn zones_are_fixed_at_quarters_of_an_hour_from_minus_12_to_14() {
    let times = tried(any::<ZonedDateTime>());
    let offsets: BTreeSet<i32> = times.iter().map(|at| at.time_zone().to_fixed_offset().unwrap().seconds()).collect();
    assert_eq!((offsets.first(), offsets.last()), (Some(&(-12 * 3600)), Some(&(14 * 3600))));
    assert!(offsets.len() > 50 && offsets.iter().all(|seconds| seconds % 900 == 0), "{offsets:?}");
}

#[test]
fn spans_have_both_signs_and_few_units_at_a_time() {
    let spans = tried(any::<Span>());
    assert_share(&spans, 25..=65, |span| span.is_negative());
    assert_share(&spans, 25..=65, |span| span.is_positive());
    let units = spans.iter().map(|span| {
        let long = [span.get_years().into(), span.get_months(), span.get_weeks(), span.get_days(), span.get_hours()];
        long.map(i64::from).into_iter().chain([span.get_minutes(), span.get_seconds()]).collect()
    });
    let units: Vec<Vec<i64>> = units.collect();
    for unit in 0..7 {
        assert_share(&units, 10..=50, |units| units[unit] != 0);
    }
}

#[test]
fn any_span_can_be_added_to_an_ordinary_date() {
    always(any(), |span: Span| [date(1900, 1, 1), date(2100, 12, 31)].iter().all(|day| day.checked_add(span).is_ok()));
}
