//! How long to let virtual time run.

use super::Chooser;
use std::time::Duration;

const SECOND: i128 = 1_000;
const HOUR: i128 = 3_600 * SECOND;

impl Chooser {
    pub(in crate::draw) fn wait(&mut self, aims: &[Duration]) -> i128 {
        let aimed = match self.rng.below(10) {
            0..=2 if !aims.is_empty() => self.rng.pick(aims).map(|aim| aim.as_millis() as i128),
            0..=6 => self.known_period().map(|period| self.rest_of(period)),
            _ => None,
        };
        match aimed {
            Some(aim) if self.rng.chance(50) => aim / self.rng.one_of([2, 2, 3, 10]),
            Some(aim) => aim + self.rng.one_of([-1, 0, 0, 1]),
            None => {
                let longest = self.rng.one_of([2, 100, 2 * SECOND, 20 * SECOND, 90 * SECOND, HOUR / 4, 6 * HOUR]);
                let millis = self.rng.up_to(longest as u128) as i128;
                if millis > SECOND && self.rng.chance(170) { millis - millis % SECOND } else { millis }
            }
        }
    }

    /// What is left of a period that began now, or before one of the last few waits.
    fn rest_of(&mut self, period: i128) -> i128 {
        let gone: i128 = self.earlier.waits.iter().rev().take(self.rng.one_of([0, 0, 0, 1, 1, 2, 3])).sum();
        if gone < period { period - gone } else { period }
    }

    /// A length of time from the code, or from an argument or the state.
    fn known_period(&mut self) -> Option<i128> {
        let of_helpers = self.constants.with_helpers.as_ref().filter(|all| !all.durations.is_empty());
        let constants = of_helpers.filter(|_| self.constants.durations.is_empty() || self.rng.chance(128));
        if self.rng.chance(128)
            && let Some(duration) = self.rng.pick(constants.map_or(&self.constants.durations, |all| &all.durations))
        {
            return Some(duration.as_millis() as i128);
        }
        // A bare number does not say its unit.
        let (unit, most) = self.rng.one_of([(1, 960), (SECOND, 960), (SECOND, 960), (60 * SECOND, 24), (HOUR, 72)]);
        let known = if self.rng.chance(110) { self.known_number() } else { None };
        let millis = known.or_else(|| self.rng.pick(&self.constants.numbers).copied())?.checked_mul(unit)?;
        (1..=most * HOUR).contains(&millis).then_some(millis)
    }
}
