//! Numbers that are written out in strings.

use super::{Choice, Kind, edit, end_of};
use std::ops::Range;

pub(crate) struct Numeral {
    pub value: u128,
    string: usize,
    digits: Range<usize>,
}

fn digit(choice: &Choice) -> Option<char> {
    char::from_u32(choice.value as u32).filter(|char| choice.kind == Kind::Char && char.is_ascii_digit())
}

/// The value of the character at `at`, if it is a digit right after `0x`.
pub(crate) fn hexadecimal_digit(tape: &[Choice], at: usize) -> Option<u32> {
    let char = |at: usize| char::from_u32(tape[at].value as u32).filter(|_| tape[at].kind == Kind::Char);
    (char(at.checked_sub(2)?)? == '0' && char(at - 1)? == 'x').then(|| char(at)?.to_digit(16))?
}

impl Numeral {
    /// The one whose first digit is at `at`.
    pub(crate) fn at(tape: &[Choice], at: usize) -> Option<Self> {
        digit(&tape[at]).filter(|_| digit(&tape[at - 1]).is_none())?;
        let string = edit::parent(tape, at).filter(|&parent| tape[parent].kind == Kind::List)?;
        let text: String = tape[at..end_of(tape, string)].iter().map_while(digit).collect();
        Some(Self { value: text.parse().ok()?, string, digits: at..at + text.len() })
    }

    /// `tape` with another number in its place.
    pub(crate) fn set(&self, tape: &[Choice], value: u128) -> Vec<Choice> {
        let Self { string, digits: Range { start, end }, .. } = *self;
        let digits: Vec<_> =
            value.to_string().bytes().map(|code| Choice { value: code.into(), ..tape[start] }).collect();
        edit::refill(tape, string, &[&tape[string + 1..start], &digits, &tape[end..end_of(tape, string)]].concat())
    }
}
