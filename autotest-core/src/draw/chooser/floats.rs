//! Floating-point numbers.

use super::Chooser;
use crate::draw::rng::scale;

/// Ordinary floats are no larger than this, which leaves room for sums and products.
const ORDINARY: f64 = 65_536.0;

impl Chooser {
    pub(in crate::draw) fn is_extreme_float(&self, value: f64) -> bool {
        value.abs() > ORDINARY && !self.constants.floats.contains(&value)
    }

    pub(in crate::draw) fn float(&mut self, low: f64, high: f64, written: bool) -> f64 {
        let whole_range = written || self.style.extremes;
        let (from, to) = if whole_range { (low, high) } else { (low.max(-ORDINARY), high.min(ORDINARY)) };
        let roll = self.rng.word() as u8;
        let unit = (self.rng.word() >> 11) as f64 / (1_u64 << 53) as f64;
        let sign = if from < 0.0 && self.rng.chance(80) { -1.0 } else { 1.0 };
        let candidate = if roll < self.style.related {
            self.related_float(from, to, whole_range).filter(|value| (low..=high).contains(value))
        } else {
            let value = if roll < self.style.near {
                let parts = self.rng.one_of([1.0, 1.0, 2.0, 10.0, 100.0]);
                (unit * f64::from(self.style.reach) * parts).round() / parts
            } else if self.style.extremes {
                let most = self.rng.one_of([64, 127, 1023]);
                (1.0 + unit) * 2_f64.powi(self.rng.below(2 * most) as i32 - most as i32)
            } else {
                unit * 2_f64.powi(self.rng.below(24) as i32 - 7)
            };
            let spread_evenly = written && roll >= self.style.near && self.rng.chance(170);
            Some(sign * value + 0.0).filter(|value| (from..=to).contains(value) && !spread_evenly)
        };
        candidate.unwrap_or_else(|| (from * (1.0 - unit) + to * unit).clamp(low, high))
    }

    fn related_float(&mut self, from: f64, to: f64, whole_range: bool) -> Option<f64> {
        let word = self.rng.word();
        let known = match self.rng.below(10) {
            0 | 1 => {
                let floats = self.offers(word as u8, |constants| &constants.floats);
                floats.get(scale(word, floats.len())).copied()
            }
            2 => self.rng.pick(&self.offered.numbers).map(|&number| number as f64),
            3 | 4 if !self.seen.floats.is_empty() => self.rng.pick(&self.seen.floats).copied(),
            3..7 => self.rng.pick(&self.earlier.floats).copied(),
            7 if whole_range => Some(self.rng.one_of([from, to, 0.0, -0.0, f64::MIN_POSITIVE, f64::EPSILON])),
            _ => Some(self.rng.one_of([0.0, 0.5, 1.0, 1.0, 2.0])),
        };
        let base = known.unwrap_or_else(|| {
            let edge = self.edge((to.max(-from) as u128).min(1 << 100)) as f64;
            if word >> 8 & 3 == 0 { edge.recip() } else { edge }
        });
        // A hair off, it rounds to the same in some number of digits.
        let hair = base / 2_f64.powi(20 + self.rng.below(32) as i32);
        Some(match self.rng.below(14) {
            0 if base != 0.0 => base.next_up(),
            1 if base != 0.0 => base.next_down(),
            2 => base + hair,
            3 => base - hair,
            4 => base + 1.0,
            5 | 6 => 0.0 - base,
            _ => base,
        })
    }
}
