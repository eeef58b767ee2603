//! Which panics at an extreme number are set aside, tried on the real libraries.
#![cfg(feature = "engine")]

use autotest::prelude::*;
use std::hint::black_box;
use std::time::{Duration, Instant, SystemTime};

const HUGE: u64 = 1 << 62;

/// Whether a law passes although `act` panics whenever its operation is given a huge number.
fn is_set_aside(act: fn()) -> bool {
    assert!(std::panic::catch_unwind(act).is_err(), "it should panic");
    let test = AutoTest::new(|| 0_u32).cases(60).steps(3).operation("act", gens::any::<u64>(), move |count, number| {
        *count += 1;
        if number > HUGE {
            act();
        }
    });
    test.monotonic("counts", |count| *count).check().is_ok()
}

macro_rules! acts {
    ($($act:expr,)*) => { [$((stringify!($act), (|| _ = black_box($act)) as fn())),*] };
}

#[test]
fn the_overflows_of_libraries_are() {
    use chrono::{Days, Months, NaiveDate, NaiveDateTime, TimeDelta};
    use jiff::{SignedDuration, Span, Timestamp, civil};
    use rust_decimal::Decimal;
    for (text, act) in acts![
        black_box(i32::MIN) / black_box(-1),
        black_box(i32::MIN) % black_box(-1),
        std::collections::HashSet::<u64>::with_capacity(usize::MAX),
        Vec::<u64>::with_capacity(usize::MAX),
        vec![1_u64; black_box(usize::MAX)],
        "ab".repeat(usize::MAX),
        std::collections::VecDeque::from([1]).reserve(usize::MAX),
        (0..=u64::MAX).collect::<Vec<_>>(),
        (0..u64::MAX).collect::<Vec<_>>(),
        SystemTime::now() + Duration::MAX,
        SystemTime::now() - Duration::MAX,
        Duration::MAX + Duration::MAX,
        Duration::ZERO - Duration::MAX,
        Duration::MAX * 2,
        Duration::MAX.mul_f64(2.0),
        Duration::new(u64::MAX, u32::MAX),
        [Duration::MAX; 2].iter().sum::<Duration>(),
        Instant::now() + Duration::MAX,
        NaiveDate::MAX + Days::new(1),
        NaiveDate::MIN - Months::new(1),
        NaiveDateTime::MAX + TimeDelta::days(1),
        TimeDelta::days(i64::MAX),
        TimeDelta::MAX * i32::MAX,
        time::Date::MAX + time::Duration::DAY,
        time::PrimitiveDateTime::MAX + time::Duration::DAY,
        time::PrimitiveDateTime::MAX.assume_utc().to_offset(time::UtcOffset::from_hms(5, 0, 0).unwrap()),
        time::Duration::days(i64::MAX),
        time::Duration::MAX * 2_i32,
        -time::Duration::MIN,
        civil::Date::MAX + Span::new().days(1),
        civil::DateTime::MIN - SignedDuration::from_hours(1),
        Timestamp::MAX + Duration::from_secs(1),
        Span::new().days(i64::MAX),
        Span::new().days(2) * i64::MAX,
        SignedDuration::from_hours(i64::MAX),
        SignedDuration::MAX + SignedDuration::MAX,
        SignedDuration::MAX * 2,
        Decimal::MAX + Decimal::MAX,
        Decimal::MAX * Decimal::MAX,
    ] {
        assert!(is_set_aside(act), "{text}");
    }
}

const WORDS: &str = "resulting value is out of range";

#[track_caller]
fn must_fit(sum: Option<u8>) -> u8 {
    sum.expect("Subtraction overflowed")
}

macro_rules! fitting {
    ($sum:expr) => {
        $sum.expect("Multiplication overflowed")
    };
}

#[test]
fn no_other_panic_is_whatever_its_words() {
    for (text, act) in acts![
        assert_eq!(black_box("Overflow"), "attempt to add with overflow"),
        assert!(black_box(false), "the buffer must not overflow"),
        assert!(black_box(false), "capacity overflow"),
        assert!(black_box(false), "overflow when adding a fee"),
        assert!(black_box(false), "`amount` out of range"),
        assert!(black_box(false), "`used + free` overflowed"),
        black_box(1) / black_box(0),
        black_box(None::<u8>).expect("Addition overflowed"),
        Option::<u8>::expect(black_box(None), WORDS),
        u8::try_from(black_box(256)).expect("overflow when adding durations"),
        black_box(None::<u8>).unwrap_or_else(|| panic!("attempt to add with overflow")),
        std::assert!(black_box(false), "attempt to {} with overflow", "multiply"),
        must_fit(None),
        fitting!(black_box(None::<u8>)),
    ] {
        assert!(!is_set_aside(act), "{text}");
    }
}
