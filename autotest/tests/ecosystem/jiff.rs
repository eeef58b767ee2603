use crate::support::{always, smallest};
use autotest::gens::any;
use jiff::civil::{Date, Weekday, date};
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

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
fn every_zoned_time_agrees_with_its_timestamp() {
    always(any(), |at: ZonedDateTime| at.offset().to_datetime(at.timestamp()) == at.datetime());
}

#[test]
fn any_span_can_be_added_to_an_ordinary_date() {
    always(any(), |span: Span| date(2100, 12, 31).checked_add(span).is_ok());
}
