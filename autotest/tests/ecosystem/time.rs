use crate::support::{always, smallest};
use autotest::gens::any;
use time::{Date, Duration, Month, OffsetDateTime, UtcOffset, Weekday};

#[test]
fn values_shrink_to_the_boundary() {
    let leap_day = smallest(any::<Date>, |date| date.month() == Month::February && date.day() == 29);
    assert_eq!(leap_day.to_calendar_date(), (2000, Month::February, 29));
    assert_eq!(smallest(any::<OffsetDateTime>, |at| at.hour() >= 12).unix_timestamp(), 946_684_800 + 12 * 3600);
    assert_eq!(smallest(any::<UtcOffset>, |offset| offset.is_negative()).whole_minutes(), -15);
    assert_eq!(smallest(any::<Duration>, |length| length.is_negative()), Duration::seconds(-1));
    assert_eq!(smallest(any::<Weekday>, |day| day.number_from_monday() > 5), Weekday::Saturday);
}

#[test]
fn every_instant_converts_to_utc() {
    always(any(), |at: OffsetDateTime| at.to_offset(UtcOffset::UTC) == at);
}

#[test]
fn overflow_at_the_limits_is_set_aside() {
    always(any(), |(a, b): (Duration, Duration)| a + b - b == a);
}
