//! The moments at which a date rolls over, in UTC.

use super::clock::Face;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;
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

/// A time to let pass before a case begins. Most end near the turn of a month, in the first two years.
pub(crate) fn delay(seed: u64) -> Duration {
    let (mut random, first) = (SplitMix64::seed_from_u64(seed), Face::Date.origin());
    let months = [1, 2, 2, 12, random.random_range(1..=24)][random.random_range(0..5)];
    let turn = (0..months).fold(first, |date, _| next_month(date));
    let millis_short = [0, 1, DAY * 500, DAY * 500, random.random_range(0..14 * DAY) * 1000];
    turn - first - Duration::from_millis(millis_short[random.random_range(0..millis_short.len())])
}
