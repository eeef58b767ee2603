//! The time crate's dates, times and durations.

use super::{calendar, generate};
use ::time::{Date, Duration, Month, OffsetDateTime, PrimitiveDateTime, Time, UtcOffset, Weekday};

/// The limit without the `large-dates` feature, which another crate in the build may turn on or off.
const LAST_YEAR: i32 = 9999;

generate! {
    Date: Fields = |source| {
        let (year, month, day) = calendar::date(source, -LAST_YEAR, LAST_YEAR);
        Self::from_calendar_date(year, after_january(month as usize - 1), day).expect("the day exists")
    };
    Time: Fields = |source| {
        let (hour, minute, second, nanos) = calendar::time(source);
        Self::from_hms_nano(hour, minute, second, nanos).expect("the time exists")
    };
    PrimitiveDateTime: Fields = |source| Self::new(source.any(), source.any());
    OffsetDateTime: Fields = |source| {
        let (local, offset): (PrimitiveDateTime, UtcOffset) = (source.any(), source.any());
        // Near the limits an offset can put the instant out of range, so that converting it to UTC would panic.
        local.assume_offset(if local.year().abs() == LAST_YEAR { UtcOffset::UTC } else { offset })
    };
    UtcOffset: Scalar = |source| Self::from_whole_seconds(calendar::offset(source)).expect("it is less than a day");
    Duration: Fields = |source| {
        let (seconds, nanos) = calendar::duration(source, i64::MAX);
        Self::new(seconds, nanos as i32)
    };
    Weekday: Scalar = |source| (0..source.pick(7)).fold(Self::Monday, |day, _| day.next());
    Month: Scalar = |source| after_january(source.pick(12));
}

fn after_january(months: usize) -> Month {
    (0..months).fold(Month::January, |month, _| month.next())
}
