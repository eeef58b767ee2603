//! Single values: followed where the tape has them, chosen where it does not, and recorded.

use super::span::{KNOWN_SIZE, Span};
use super::{Mismatch, Mode, Source, UNBOUNDED};
use crate::tape::order::{self, float, float_bits};
use crate::tape::{Choice, Kind};
use std::time::Duration;

/// The longest wait, in milliseconds: a little over a year.
const LONGEST_WAIT: i128 = 400 * 24 * 3_600_000;

impl Source {
    /// The value of a leaf that is not up to the chooser, or `None` where it is.
    fn followed(&mut self, kind: Kind, low: i128, high: i128) -> Option<i128> {
        if self.cursor.is_free() {
            return None;
        }
        let taken = self.cursor.take(kind);
        if self.is_searching() {
            return taken
                .map(|choice| choice.value)
                .filter(|value| (low..=high).contains(value) && !self.chooser.mutates());
        }
        let Some(Choice { value, .. }) = taken else { return Some(order::simplest(&Choice::new(kind, 0, low, high))) };
        if value < low || value > high {
            self.note(if kind == Kind::Pick { Mismatch::OtherValue } else { Mismatch::OutOfRange });
        }
        Some(value.clamp(low, high))
    }

    pub(crate) fn integer(&mut self, span: &Span) -> i128 {
        let followed = if self.cursor.is_free() { None } else { self.followed_integer(span) };
        let (value, tie) = match followed {
            Some(value) => (value, self.cursor.tie_of(value)),
            None if self.chooser.style.respells => {
                let respelled = self.chooser.respelled(span, &self.recorder.tape);
                (respelled.unwrap_or_else(|| self.chooser.integer(span)), 0)
            }
            None => (self.chooser.integer(span), 0),
        };
        let mut choice = Choice::new(Kind::Int, value, span.low, span.high);
        choice.name = tie;
        if span.is_size {
            // The shrinker may raise a number to its bound, and a size must stay affordable.
            choice.high = value.max(KNOWN_SIZE);
            choice.is_large_size = value > span.ordinary_high && !self.chooser.is_within_reach(span, value);
        } else if span.has_extremes() && self.chooser.is_extreme(value, span) {
            choice.extreme = true;
            self.recorder.drew_extreme = true;
        }
        self.recorder.tape.push(choice);
        self.chooser.earlier.add_number(value);
        value
    }

    fn followed_integer(&mut self, span: &Span) -> Option<i128> {
        let tied = self.cursor.tied_value().filter(|&value| self.chooser.may_borrow(span, value));
        let recorded = self.cursor.upcoming().copied();
        let value = tied.or(self.followed(Kind::Int, span.low, span.high))?;
        if span.is_ordinary(value) {
            return Some(value);
        }
        if self.cursor.is_echoing {
            return self.chooser.may_borrow(span, value).then_some(value);
        }
        // An edit may have moved or raised the number. As a capacity, a huge one would abort the process.
        let was_drawn = |it: Choice| if span.is_size { it.is_large_size && value <= it.high } else { it.extreme };
        match self.cursor.mode {
            Mode::Token | Mode::Again => Some(value),
            _ if self.chooser.is_within_reach(span, value) || recorded.is_some_and(was_drawn) => Some(value),
            Mode::Shrink => Some(value.clamp(span.ordinary_low, span.ordinary_high)),
            Mode::Search => None,
        }
    }

    /// A position among `count` alternatives.
    pub(crate) fn pick(&mut self, count: usize) -> usize {
        self.pick_with(count, |source| source.chooser.rng.below(count))
    }

    pub(crate) fn boolean(&mut self) -> bool {
        self.pick_with(2, |source| source.chooser.boolean().into()) == 1
    }

    fn pick_with(&mut self, count: usize, choose: impl FnOnce(&mut Self) -> usize) -> usize {
        let last = count as i128 - 1;
        let position = self.followed(Kind::Pick, 0, last).map_or_else(|| choose(self), |position| position as usize);
        self.record(Choice::new(Kind::Pick, position as i128, 0, last));
        position
    }

    /// A finite number in `low..=high`. Unless the range is `written` by the user, its far reaches are extreme.
    pub(crate) fn float(&mut self, low: f64, high: f64, written: bool) -> f64 {
        let followed = if self.is_free() { None } else { self.followed_float(low, high) };
        let value = followed.unwrap_or_else(|| self.chooser.float(low, high, written));
        let extreme = !written && self.chooser.is_extreme_float(value);
        self.recorder.drew_extreme |= extreme;
        self.record(Choice {
            extreme,
            ..Choice::new(Kind::Float, float_bits(value), float_bits(low), float_bits(high))
        });
        self.chooser.earlier.add_float(value);
        value
    }

    fn followed_float(&mut self, low: f64, high: f64) -> Option<f64> {
        let taken = self.cursor.take(Kind::Float).map(|choice| float(choice.value));
        let fitting = taken.filter(|value| (low..=high).contains(value));
        if self.is_searching() {
            return fitting.filter(|_| !self.chooser.mutates());
        }
        if fitting.is_none() {
            self.note(Mismatch::OutOfRange);
        }
        Some(taken.filter(|value| !value.is_nan()).unwrap_or(0.0).clamp(low, high))
    }

    pub(crate) fn character(&mut self, low: char, high: char) -> char {
        let (from, to) = (low as i128, high as i128);
        let code = self.followed(Kind::Char, from, to).unwrap_or_else(|| self.chooser.code_point(low, high));
        // Surrogates lie inside a range of characters without being characters.
        let char = char::from_u32(code as u32).unwrap_or(high.min('\u{e000}'));
        self.record(Choice::new(Kind::Char, char as i128, from, to));
        char
    }

    pub(crate) fn string(&mut self) -> String {
        let (mut string, start) = (String::new(), self.position());
        if self.is_free() {
            let room = self.room();
            string = self.chooser.bulk_string(room).unwrap_or_else(|| self.chooser.string(room));
            let frame = self.open(Choice::new(Kind::List, 0, 0, UNBOUNDED as i128));
            for char in string.chars() {
                self.record(Choice::new(Kind::Char, char as i128, 0, char::MAX as i128));
            }
            self.close(frame);
        } else {
            self.list(0, UNBOUNDED, &mut |source| string.push(source.character('\0', char::MAX)));
        }
        // A remembered string may come again at any later position.
        if self.is_searching() && self.chooser.may_repeat(self.position() - start, usize::MAX) {
            self.chooser.remember_string(&string);
        }
        string
    }

    /// Now and then has `draw`, which records a list of bytes, follow long or composed ones.
    pub(crate) fn bytes<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let Some(bytes) = self.made_up_bytes() else { return draw(self) };
        let mut list = vec![Choice { len: bytes.len() as u32, ..Choice::new(Kind::List, 0, 0, 0) }];
        // Marked as extreme, they are followed even where extremes are off.
        list.extend(
            bytes.into_iter().map(|byte| Choice { extreme: true, ..Choice::new(Kind::Int, byte.into(), 0, 255) }),
        );
        self.following(&list, draw)
    }

    fn made_up_bytes(&mut self) -> Option<Vec<u8>> {
        let room = self.is_free().then(|| self.room())?;
        self.chooser.bulk_bytes(room).or_else(|| if room.is_spent { None } else { self.chooser.composed_bytes() })
    }

    /// A wait in whole milliseconds. `aims` are waits that would end at a moment of interest.
    pub(crate) fn wait(&mut self, aims: &[Duration]) -> Duration {
        let followed = self.followed(Kind::Wait, 0, LONGEST_WAIT);
        let millis = followed.unwrap_or_else(|| self.chooser.wait(aims).clamp(0, LONGEST_WAIT));
        self.record(Choice::new(Kind::Wait, millis, 0, LONGEST_WAIT));
        self.chooser.earlier.waits.push(millis);
        Duration::from_millis(millis as u64)
    }

    /// A mark that a tape may leave out, and that a search makes if it is `wanted`. It is written as a wait of no time.
    pub(crate) fn optional_mark(&mut self, wanted: bool) -> bool {
        let is_on_tape = self.cursor.upcoming().is_some_and(|choice| choice.kind == Kind::Wait);
        if is_on_tape {
            self.cursor.skip();
        }
        let is_marked = if matches!(self.cursor.mode, Mode::Token | Mode::Again) { is_on_tape } else { wanted };
        if is_marked {
            self.record(Choice::new(Kind::Wait, 0, 0, 0));
        }
        is_marked
    }

    /// A wait that a tape may leave out, for none.
    pub(crate) fn optional_wait(&mut self) -> Duration {
        if self.is_following() || (self.is_searching() && self.chooser.rng.chance(160)) {
            // It passes on a copy, and not in the case itself.
            let wait = self.wait(&[]);
            self.chooser.earlier.waits.pop();
            return wait;
        }
        self.record(Choice::new(Kind::Wait, 0, 0, LONGEST_WAIT));
        Duration::ZERO
    }
}
