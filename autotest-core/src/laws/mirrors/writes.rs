//! Writes through the mutable borrows that both sides return, so that later calls show where each one led.
//!
//! The type behind a borrow is known only once the result is there, and by then the call has made its choices. So the
//! call draws a number, which stands for a value of any type. That is part of the lasting format.

use super::Comparison;
use crate::draw::{Input, Mode, Source};
use crate::gens::Generate;
use crate::host::debug_text;
use crate::tape::{Choice, Kind, children, order};
use std::fmt::Debug;
use std::sync::{Arc, PoisonError};

const LARGEST: usize = 100;
/// Each round reaches into the lists and variants that the one before it has opened.
const ROUNDS: usize = 2;

/// The number of the value to write, if any.
#[derive(Clone, Copy, Default)]
pub struct Write(Option<usize>);

impl Write {
    /// A tape may leave it out, for none.
    pub fn draw(source: &mut Source) -> Self {
        let is_on_tape = source.cursor.upcoming().is_some_and(|choice| choice.kind == Kind::Int);
        Self(if is_on_tape || source.is_free() { source.draw(0..=LARGEST).checked_sub(1) } else { None })
    }
}

/// Appends the tree at `at`, with `number` for each choice and an item in each empty list.
fn renumber(tape: &[Choice], at: usize, number: i128, out: &mut Vec<Choice>) {
    let (choice, start) = (tape[at], out.len());
    let value = match choice.kind {
        Kind::Int => number.clamp(choice.low, choice.high),
        Kind::Float => order::float_bits(number as f64),
        Kind::Char => i128::from(b'a') + number % 26,
        Kind::Pick | Kind::Variant => number % (choice.high + 1),
        _ => choice.value,
    };
    out.push(Choice { value, ..choice });
    for child in children(tape, Some(at)) {
        renumber(tape, child, number, out);
    }
    if choice.kind == Kind::List && choice.len == 0 {
        out.push(Choice::AFRESH);
    }
    out[start].len = (out.len() - start - 1) as u32;
}

/// The value with this number, twice. Number 0 is the simplest.
fn numbered<T: Generate>(number: usize) -> Option<(T, T)> {
    let follow = |source: &mut Source, tape: &[Choice]| {
        source.begin(&Input::following(tape, Mode::Shrink), false);
        source.attempt(Source::generated::<T>)
    };
    let (mut source, mut tape) = (Source::new(Arc::default()), Vec::new());
    for _ in 0..if number == 0 { 0 } else { ROUNDS } {
        // A generator that refuses its simplest choices has left no tree.
        follow(&mut source, &tape)?;
        tape.clear();
        for root in children(source.tape(), None) {
            renumber(source.tape(), root, number as i128, &mut tape);
        }
    }
    follow(&mut source, &tape).zip(follow(&mut source, &tape))
}

impl Comparison<'_> {
    /// Says what to write through the borrows in the result.
    pub fn writes(&mut self, write: Write) {
        self.write = write;
    }

    fn number_to_write(&self) -> Option<usize> {
        self.write.0.filter(|_| !self.is_over() && self.argument.is_none())
    }

    pub(crate) fn write_to<T: Generate + Debug>(&mut self, own: &mut T, twin: &mut T) {
        let Some(values) = self.number_to_write().and_then(numbered::<T>) else { return };
        if self.context.source.is_narrated() {
            self.written = Some(debug_text::in_natural_order(&debug_text::of(&values.0)));
        }
        (*own, *twin) = values;
    }

    pub(crate) fn write_to_an_item<T: Generate + Debug>(&mut self, own: &mut [T], twin: &mut [T]) {
        let Some(at) = self.number_to_write().and_then(|number| number.checked_rem(own.len().min(twin.len()))) else {
            return;
        };
        self.write_to(&mut own[at], &mut twin[at]);
        if let Some(written) = &mut self.written {
            *written += &format!(" (at index {at})");
        }
    }

    pub(crate) fn cannot_write(&mut self) {
        if self.number_to_write().is_some() {
            let mut unwritten = self.terms.findings.unwritten.lock().unwrap_or_else(PoisonError::into_inner);
            unwritten.insert(self.terms.function.name);
        }
    }

    /// Adds what was written to the call's line in the report.
    pub(super) fn tell_of_write(&mut self) {
        if let Some(written) = self.written.take() {
            let text = &mut self.context.extras().text;
            *text = Some(format!("{}, through which {written} is written", text.as_deref().unwrap_or("a borrow")));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::numbered;

    #[test]
    fn a_number_stands_for_the_same_value_in_every_release() {
        type Mixed = (u8, f64, bool, String, Option<i32>, Vec<u16>);
        let value = |number| numbered::<Mixed>(number).unwrap().0;
        assert_eq!(value(0), (0, 0.0, false, String::new(), None, vec![]));
        assert_eq!(value(3), (3, 3.0, true, "d".to_owned(), Some(3), vec![3]));
        assert_eq!(value(4), (4, 4.0, false, "e".to_owned(), None, vec![4]));
    }
}
