//! How long to let virtual time run.

use super::Source;
use crate::tape::{Choice, Kind};
use std::time::Duration;

const SECOND: i128 = 1_000;
const HOUR: i128 = 3_600 * SECOND;
/// The longest wait, in milliseconds: a little over a year.
const LONGEST: i128 = 400 * 24 * HOUR;

impl Source {
    /// A wait in whole milliseconds. `aims` are waits that would end at a moment of interest.
    pub(crate) fn wait(&mut self, aims: &[Duration]) -> Duration {
        let followed = if self.is_free() { None } else { self.followed(Kind::Wait, 0, LONGEST) };
        let millis = followed.unwrap_or_else(|| self.random_wait(aims).clamp(0, LONGEST));
        self.tape.push(Choice::new(Kind::Wait, millis, 0, LONGEST));
        self.earlier_waits.push(millis);
        Duration::from_millis(millis as u64)
    }

    /// A wait that a tape may leave out, for none.
    pub(crate) fn optional_wait(&mut self) -> Duration {
        if self.is_following() || (self.is_searching() && self.dice.chance(160)) {
            // It passes on a copy, and not in the case itself.
            let wait = self.wait(&[]);
            self.earlier_waits.pop();
            return wait;
        }
        self.tape.push(Choice::new(Kind::Wait, 0, 0, LONGEST));
        Duration::ZERO
    }

    fn random_wait(&mut self, aims: &[Duration]) -> i128 {
        let aimed = match self.dice.below(10) {
            0..=2 if !aims.is_empty() => self.dice.pick(aims).map(|aim| aim.as_millis() as i128),
            0..=6 => self.known_period().map(|period| self.rest_of(period)),
            _ => None,
        };
        match aimed {
            Some(aim) if self.dice.chance(50) => aim / self.dice.one_of([2, 2, 3, 10]),
            Some(aim) => aim + self.dice.one_of([-1, 0, 0, 1]),
            None => {
                let longest = self.dice.one_of([2, 100, 2 * SECOND, 20 * SECOND, 90 * SECOND, HOUR / 4, 6 * HOUR]);
                let millis = self.dice.up_to(longest as u128) as i128;
                if millis > SECOND && self.dice.chance(170) { millis - millis % SECOND } else { millis }
            }
        }
    }

    /// What is left of a period that began now, or before one of the last few waits.
    fn rest_of(&mut self, period: i128) -> i128 {
        let gone: i128 = self.earlier_waits.iter().rev().take(self.dice.one_of([0, 0, 0, 1, 1, 2, 3])).sum();
        if gone < period { period - gone } else { period }
    }

    /// A length of time from the code, or from an argument or the state.
    fn known_period(&mut self) -> Option<i128> {
        if self.dice.chance(128)
            && let Some(duration) = self.dice.pick(&self.constants.durations)
        {
            return Some(duration.as_millis().min(LONGEST as u128) as i128);
        }
        // A bare number does not say its unit.
        let (unit, most) = self.dice.one_of([(1, 960), (SECOND, 960), (SECOND, 960), (60 * SECOND, 24), (HOUR, 72)]);
        let known = if self.dice.chance(110) { self.known_number() } else { None };
        let millis = known.or_else(|| self.dice.pick(&self.constants.numbers).copied())?.checked_mul(unit)?;
        (1..=most * HOUR).contains(&millis).then_some(millis)
    }
}
