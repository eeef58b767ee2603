//! Lowers the numbers that are written out in strings. Digit by digit, 100 would never become 60.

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
        if let (Kind::List, 2.., Ok(number)) = (tape[list].kind, numeral.len(), numeral.parse()) {
            descend(number, |less| {
                let digits: Vec<_> =
                    less.to_string().bytes().map(|code| Choice { value: code.into(), ..tape[at] }).collect();
                let items = [&tape[list + 1..at], &digits, &tape[at + numeral.len()..end]].concat();
                shrinker.adopt(&edit::refill(&tape, list, &items))
            });
        }
    });
}
