use crate::support::{always, law, smallest};
use autotest::gens::any;
use chrono::{DateTime, Datelike, Duration, FixedOffset, Month, NaiveDate, NaiveTime, Timelike, Utc, Weekday};

#[test]
fn dates_find_the_edges_of_the_calendar() {
    let date = |is_bad| smallest(any::<NaiveDate>, is_bad).to_string();
    assert_eq!(date(|_| true), "2000-01-01");
    assert_eq!(date(|date| date.year() < 3000 && date.with_year(date.year() + 1).is_none()), "2000-02-29");
    assert_eq!(date(|date| date.month() < 12 && date.with_month(date.month() + 1).is_none()), "2000-01-30");
    assert_eq!(date(|date| date.year() < 1970), "1969-01-01");
}

#[test]
fn times_and_durations_shrink_to_the_boundary() {
    assert_eq!(smallest(any::<NaiveTime>, |time| time.hour() == 23 && time.minute() == 59).to_string(), "23:59:00");
    assert_eq!(smallest(any::<DateTime<Utc>>, |at| at.nanosecond() > 0).to_string(), "2000-01-01 00:00:00.001 UTC");
    let other_day = smallest(any::<DateTime<FixedOffset>>, |at| at.naive_utc().date() != at.date_naive());
    assert_eq!(other_day.to_string(), "2000-01-01 00:00:00 +00:15");
    assert_eq!(smallest(any::<Duration>, |length| length.num_hours() > 0), Duration::hours(1));
    assert_eq!(smallest(any::<Weekday>, |day| day.number_from_monday() > 5), Weekday::Sat);
    assert_eq!(smallest(any::<Month>, |month| month.number_from_month() > 11), Month::December);
}

#[test]
fn overflow_at_the_limits_is_set_aside() {
    let undoes = |(at, length): (DateTime<FixedOffset>, Duration)| at + length - length == at;
    always(any(), undoes);
    let report = law(any(), undoes).extremes_fail().check().unwrap_err();
    assert!(report.to_string().contains("overflowed"), "{report}");
}

#[test]
fn the_last_date_is_reached() {
    assert_eq!(smallest(any::<NaiveDate>, |date| date.succ_opt().is_none()), NaiveDate::MAX);
}
