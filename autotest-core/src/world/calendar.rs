//! The moments at which a date rolls over, in UTC.

use std::time::Duration;

const DAY: u64 = 24 * 3600;
/// 1 January 2032, in days since 1970. No case has an earlier date.
const FIRST_DAY: u64 = 22_645;
const FIRST_YEAR: u64 = 2032;

pub(super) fn next_midnight(since_1970: Duration) -> Duration {
    Duration::from_secs((since_1970.as_secs() / DAY + 1) * DAY)
}

pub(super) fn next_month(since_1970: Duration) -> Duration {
    let lengths = (FIRST_YEAR..).flat_map(|year| {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        [31, 28 + u64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    });
    let mut day = FIRST_DAY;
    for length in lengths {
        day += length;
        if day * DAY > since_1970.as_secs() {
            break;
        }
    }
    Duration::from_secs(day * DAY)
}
