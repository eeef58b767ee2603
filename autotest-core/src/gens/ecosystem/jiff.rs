//! jiff's dates, times and durations. Zones are fixed offsets, as the zone database differs from machine to machine.

use super::{calendar, generate};
use crate::draw::Source;
use crate::draw::Span as Numbers;
use ::jiff::civil::{Date, DateTime, Time, Weekday};
use ::jiff::tz::{Offset, TimeZone};
use ::jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

generate! {
    Date: Fields = |source| {
        let (year, month, day) = calendar::date(source, Self::MIN.year().into(), Self::MAX.year().into());
        Self::new(year as i16, month as i8, day as i8).expect("the day exists")
    };
    Time: Fields = |source| {
        let (hour, minute, second, nanos) = calendar::time(source);
        Self::new(hour as i8, minute as i8, second as i8, nanos as i32).expect("the time exists")
    };
    DateTime: Fields = |source| Self::from_parts(source.any(), source.any());
    Timestamp: Tree = |source| instant(source.any(), Offset::UTC);
    ZonedDateTime: Fields = |source| {
        let (local, offset) = (source.any(), source.any());
        Self::new(instant(local, offset), TimeZone::fixed(offset))
    };
    Offset: Scalar = |source| Self::from_seconds(calendar::offset(source)).expect("it is less than a day");
    SignedDuration: Fields = |source| {
        let (seconds, nanos) = calendar::duration(source, i64::MAX);
        Self::new(seconds, nanos as i32)
    };
    Span: Fields = |source| {
        let [years, months, weeks, days, hours, minutes, seconds] =
            [100, 120, 520, 3660, 10_000, 100_000, 1_000_000].map(|most| units(source, most));
        let span = Self::new().years(years).months(months).weeks(weeks).days(days);
        let span = span.hours(hours).minutes(minutes).seconds(seconds);
        if source.boolean() { span.negate() } else { span }
    };
    Weekday: Scalar = |source| Self::Monday.wrapping_add(source.pick(7) as i64);
}

/// Timestamps end about a day before dates do, at both ends.
fn instant(local: DateTime, offset: Offset) -> Timestamp {
    offset.to_timestamp(local).unwrap_or(if local.year() < 0 { Timestamp::MIN } else { Timestamp::MAX })
}

/// One field of a span. Most are zero, as in the spans that people write.
fn units(source: &mut Source, most: i128) -> i64 {
    let aim = (source.is_free() && source.chooser.rng.chance(170)).then_some(0);
    super::aim::integer(source, Numbers::written(0, most), aim) as i64
}
