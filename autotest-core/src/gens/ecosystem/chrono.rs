//! chrono's dates, times and durations. `DateTime<Local>` is left out, as it differs from machine to machine.

use super::{calendar, generate};
use ::chrono::{
    DateTime, Datelike, Duration, FixedOffset, Month, NaiveDate, NaiveDateTime, NaiveTime, TimeZone, Utc, Weekday,
};

generate! {
    NaiveDate: Fields = |source| {
        let (year, month, day) = calendar::date(source, Self::MIN.year(), Self::MAX.year());
        Self::from_ymd_opt(year, month.into(), day.into()).expect("the day exists")
    };
    NaiveTime: Fields = |source| {
        let (hour, minute, second, nanos) = calendar::time(source);
        Self::from_hms_nano_opt(hour.into(), minute.into(), second.into(), nanos).expect("the time exists")
    };
    NaiveDateTime: Fields = |source| Self::new(source.any(), source.any());
    DateTime<Utc>: Tree = |source| Utc.from_utc_datetime(&source.any());
    DateTime<FixedOffset>: Fields = |source| {
        let (local, offset): (NaiveDateTime, FixedOffset) = (source.any(), source.any());
        // On the first and the last day, an offset can put the instant out of range.
        offset.from_local_datetime(&local).single().unwrap_or_else(|| Utc.from_utc_datetime(&local).into())
    };
    FixedOffset: Scalar = |source| Self::east_opt(calendar::offset(source)).expect("it is less than a day");
    Duration: Fields = |source| {
        let (seconds, nanos) = calendar::duration(source, i64::MAX / 1000);
        Self::seconds(seconds) + Self::nanoseconds(nanos.into())
    };
    Weekday: Scalar = |source| (0..source.pick(7)).fold(Self::Mon, |day, _| day.succ());
    Month: Scalar = |source| (0..source.pick(12)).fold(Self::January, |month, _| month.succ());
}
