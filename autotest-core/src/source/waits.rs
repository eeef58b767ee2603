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
        Duration::from_millis(millis as u64)
    }

    /// A wait that a tape may leave out, for none.
    pub(crate) fn optional_wait(&mut self) -> Duration {
        if self.is_following() || (self.is_searching() && self.dice.chance(160)) {
            return self.wait(&[]);
        }
        self.tape.push(Choice::new(Kind::Wait, 0, 0, LONGEST));
        Duration::ZERO
    }

    fn random_wait(&mut self, aims: &[Duration]) -> i128 {
        let aimed = match self.dice.below(10) {
            0..=2 => self.dice.pick(aims).map(|aim| aim.as_millis() as i128),
            3..=6 => self.wait_from_code(),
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

    fn wait_from_code(&mut self) -> Option<i128> {
        if self.dice.chance(128)
            && let Some(duration) = self.dice.pick(&self.constants.durations)
        {
            return Some(duration.as_millis().min(LONGEST as u128) as i128);
        }
        // A bare number does not say its unit.
        let (unit, most) = self.dice.one_of([(1, 960), (SECOND, 960), (SECOND, 960), (60 * SECOND, 24), (HOUR, 72)]);
        let millis = self.dice.pick(&self.constants.numbers)?.checked_mul(unit)?;
        (1..=most * HOUR).contains(&millis).then_some(millis)
    }
}
