//! Lowers the numbers that are written out in strings, alone or with the arguments that equal them.
//!
//! Digit by digit, 100 would never become 60.

use super::Shrinker;
use super::lower::descend;
use crate::tape::{Choice, Kind, edit, end_of};

fn digit(choice: &Choice) -> Option<char> {
    char::from_u32(choice.value as u32).filter(|char| choice.kind == Kind::Char && char.is_ascii_digit())
}

pub(super) fn each(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        let is_first = digit(&shrinker.best[at]).is_some() && digit(&shrinker.best[at - 1]).is_none();
        let Some(list) = is_first.then(|| edit::parent(&shrinker.best, at)).flatten() else { return };
        let (tape, end) = (shrinker.best.clone(), end_of(&shrinker.best, list));
        let numeral: String = tape[at..end].iter().map_while(digit).collect();
        if let (Kind::List, Ok(number)) = (tape[list].kind, numeral.parse::<u128>()) {
            let is_equal = |&other: &usize| tape[other].kind == Kind::Int && tape[other].value as u128 == number;
            let equals: Vec<usize> = (0..tape.len()).filter(is_equal).collect();
            descend(number, |less| {
                let digits: Vec<_> =
                    less.to_string().bytes().map(|code| Choice { value: code.into(), ..tape[at] }).collect();
                let items = [&tape[list + 1..at], &digits, &tape[at + numeral.len()..end]].concat();
                let with_equals = edit::set(&tape, equals.iter().map(|&other| (other, less as i128)));
                [&tape, &with_equals].into_iter().any(|tape| shrinker.adopt(&edit::refill(tape, list, &items)))
            });
        }
    });
}
