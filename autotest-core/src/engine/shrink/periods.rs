//! A pass for numbers that fail at intervals, such as 59, 119 and 179. A search by halves stops at any of them.

use super::lower::{descend, is_reducible, toward};
use super::{Shrinker, failing};
use crate::tape::order::simplest;
use crate::tape::{Choice, Kind, edit};
use std::time::{Duration, Instant};

/// Every period up to this one is tried.
const LONGEST_TRIED: u128 = 1024;
/// So are these, of clocks, calendars, pages and decimals.
const LONG_PERIODS: [u128; 12] =
    [1440, 1461, 3600, 4096, 10_000, 60_000, 65_536, 86_400, 146_097, 604_800, 1_000_000, 1_000_000_000];
/// The work that one shrinking may spend on trying periods, in choices.
pub(super) const WORK: usize = 40_000;
/// Where the tries for one number take this long, the code is too slow for any more of them.
const TIME_LIMIT: Duration = Duration::from_secs(2);
/// Where larger numbers are tried, in thousandths of the room above. They share no factor with a round period.
const PROBES: [u128; 4] = [137, 389, 613, 947];

pub(super) fn numbers(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        let (tape, number) = (&shrinker.best, shrinker.best[at]);
        if number.kind != Kind::Int || !is_reducible(&number) || shrinker.has_large_size() {
            return;
        }
        let is_equal = |&other: &usize| tape[other].kind == Kind::Int && tape[other].value == number.value;
        let equals: Vec<usize> = (0..tape.len()).filter(is_equal).collect();
        let shrinks = shrinker.shrinks;
        if equals.len() > 1 && equals[0] == at {
            shrinker.lower_by_periods(&equals);
        }
        if shrinker.shrinks == shrinks {
            shrinker.lower_by_periods(&[at]);
        }
    });
}

impl Shrinker<'_> {
    fn lower_by_periods(&mut self, places: &[usize]) {
        let base = self.best.clone();
        let (origin, value) = (simplest(&base[places[0]]), base[places[0]].value);
        let distance = value.abs_diff(origin);
        if self.period_work < base.len() || self.is_threshold(&base, places) {
            return;
        }
        let constants = self.target.constants().numbers.iter().map(|constant| constant.unsigned_abs());
        let long: Vec<u128> = LONG_PERIODS.into_iter().chain(constants.filter(|&it| it > LONGEST_TRIED)).collect();
        // Where a number is at the end of its type, it is more likely there for an overflow.
        let is_limit = base[places[0]].extreme && (value == base[places[0]].low || value == base[places[0]].high);
        let short = 1..=if is_limit { 0 } else { LONGEST_TRIED };
        let started = Instant::now();
        // The long ones are few, and go first in case the work runs out.
        let found = long.into_iter().chain(short).filter(|&stride| stride <= distance).find(|stride| {
            let work = if started.elapsed() > TIME_LIMIT { WORK } else { base.len() };
            self.period_work = self.period_work.saturating_sub(work);
            self.period_work > 0 && self.assign(&base, places, toward(origin, value, distance - stride))
        });
        let Some(stride) = found else { return };
        if self.best.len() != base.len() {
            return;
        }
        // Where several numbers in a row fail, the stride has only reached the last of the row before.
        self.lower(places);
        let lowered = self.best.get(places[0]).map_or(0, |number| number.value.abs_diff(origin));
        for period in [distance.saturating_sub(lowered).max(1), stride] {
            let mut assign = |distance| self.assign(&base, places, toward(origin, value, distance));
            descend(distance / period, |count| assign(distance % period + count * period));
        }
    }

    /// Whether larger numbers fail too. Then smaller ones are unlikely to, and many runs can be saved.
    fn is_threshold(&mut self, base: &[Choice], places: &[usize]) -> bool {
        let Choice { value, low, high, .. } = base[places[0]];
        let origin = simplest(&base[places[0]]);
        let distance = value.abs_diff(origin);
        let room = value.abs_diff(if value < origin { low } else { high }).min(distance);
        // Below a small number, there is less to try than above it.
        room > 0
            && distance > 2 * PROBES.len() as u128
            && PROBES.into_iter().all(|share| {
                let larger = toward(origin, value, distance + room.saturating_mul(share).div_ceil(1000));
                let input = self.input(&edit::set(base, places.iter().map(|&at| (at, larger))));
                failing(self.target.run(&input, None), self.bug).is_some()
            })
    }
}
