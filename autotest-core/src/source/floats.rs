//! Floating-point numbers.

use super::{Misfit, Source, scale};
use crate::tape::order::{float, float_bits};
use crate::tape::{Choice, Kind};

/// Ordinary floats are no larger than this, which leaves room for sums and products.
const ORDINARY: f64 = 65_536.0;

impl Source {
    /// A finite number in `low..=high`. Unless the range is `written` by the user, its far reaches are extreme.
    pub(crate) fn float(&mut self, low: f64, high: f64, written: bool) -> f64 {
        let value = match if self.is_free() { None } else { self.followed_float(low, high) } {
            Some(value) => value,
            None => self.random_float(low, high, written),
        };
        let mut choice = Choice::new(Kind::Float, float_bits(value), float_bits(low), float_bits(high));
        choice.extreme = !written && value.abs() > ORDINARY && !self.constants.floats.contains(&value);
        self.drew_extreme |= choice.extreme;
        self.tape.push(choice);
        if self.earlier_floats.len() < super::numbers::REMEMBERED {
            self.earlier_floats.push(value);
        }
        value
    }

    fn followed_float(&mut self, low: f64, high: f64) -> Option<f64> {
        let taken = self.take(Kind::Float).map(|choice| float(choice.value));
        let fitting = taken.filter(|value| (low..=high).contains(value));
        if self.is_searching() {
            return fitting.filter(|_| !self.mutates());
        }
        if fitting.is_none() {
            self.note(Misfit::OutOfRange);
        }
        Some(taken.filter(|value| !value.is_nan()).unwrap_or(0.0).clamp(low, high))
    }

    fn random_float(&mut self, low: f64, high: f64, written: bool) -> f64 {
        let whole_range = written || self.style.extremes;
        let (from, to) = if whole_range { (low, high) } else { (low.max(-ORDINARY), high.min(ORDINARY)) };
        let roll = self.dice.word() as u8;
        let unit = (self.dice.word() >> 11) as f64 / (1_u64 << 53) as f64;
        let sign = if from < 0.0 && self.dice.chance(80) { -1.0 } else { 1.0 };
        let candidate = if roll < self.style.related {
            self.related_float(from, to, whole_range).filter(|value| (low..=high).contains(value))
        } else {
            let value = if roll < self.style.near {
                let parts = self.dice.one_of([1.0, 1.0, 2.0, 10.0, 100.0]);
                (unit * f64::from(self.style.reach) * parts).round() / parts
            } else if self.style.extremes {
                (1.0 + unit) * 2_f64.powi(self.dice.below(2046) as i32 - 1023)
            } else {
                unit * 2_f64.powi(self.dice.below(24) as i32 - 7)
            };
            let spread_evenly = written && roll >= self.style.near && self.dice.chance(170);
            Some(sign * value + 0.0).filter(|value| (from..=to).contains(value) && !spread_evenly)
        };
        candidate.unwrap_or_else(|| (from * (1.0 - unit) + to * unit).clamp(low, high))
    }

    fn related_float(&mut self, from: f64, to: f64, whole_range: bool) -> Option<f64> {
        let base = match self.dice.below(8) {
            0 | 1 => {
                let word = self.dice.word();
                let floats = self.offers(word as u8, |constants| &constants.floats);
                *floats.get(scale(word, floats.len()))?
            }
            2 => *self.dice.pick(&self.offered.numbers)? as f64,
            3 | 4 if !self.seen_floats.is_empty() => *self.dice.pick(&self.seen_floats)?,
            3..=6 => *self.dice.pick(&self.earlier_floats)?,
            _ if whole_range => self.dice.one_of([from, to, 0.0, -0.0, f64::MIN_POSITIVE, f64::EPSILON]),
            _ => 0.0,
        };
        Some(match self.dice.below(12) {
            0 if base != 0.0 => base.next_up(),
            1 if base != 0.0 => base.next_down(),
            2 => base + 1.0,
            3 => 0.0 - base,
            _ => base,
        })
    }
}
