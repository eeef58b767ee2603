//! The strings and the bytes on a tape, and the changes to them that a comparison suggests.

use crate::draw::Rng;
use crate::tape::{Choice, Kind, edit, end_of};

/// The longest word that is made to have a length which the code has asked for.
const LONGEST_WORD: i128 = 64;
/// Out of 256. The text ends after the new part, as keys of two lengths are compared only as far as the shorter goes.
const ENDS_THERE: u8 = 48;

/// The bytes that a list of bytes or of characters stands for.
fn bytes_of(tape: &[Choice], list: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for item in &tape[list + 1..end_of(tape, list)] {
        match (item.kind, item.low, item.high) {
            (Kind::Char, ..) => bytes.extend(char::from_u32(item.value as u32)?.encode_utf8(&mut [0; 4]).bytes()),
            (Kind::Int, 0, 255) => bytes.push(item.value as u8),
            _ => return None,
        }
    }
    Some(bytes)
}

pub(super) fn texts(tape: &[Choice]) -> Vec<(usize, Vec<u8>)> {
    let lists = (0..tape.len()).filter(|&at| tape[at].kind == Kind::List);
    lists.filter_map(|at| Some((at, bytes_of(tape, at)?))).collect()
}

/// The tape with these bytes in a list. An empty one does not show whether it is a string.
pub(super) fn with_bytes(tape: &[Choice], list: usize, bytes: &[u8], rng: &mut Rng) -> Vec<Choice> {
    let is_string = if tape[list].len > 0 { tape[list + 1].kind == Kind::Char } else { rng.chance(128) };
    let items: Vec<Choice> = if is_string {
        String::from_utf8_lossy(bytes)
            .chars()
            .map(|it| Choice::new(Kind::Char, it as i128, 0, char::MAX as i128))
            .collect()
    } else {
        bytes.iter().map(|&byte| Choice { extreme: true, ..Choice::new(Kind::Int, byte.into(), 0, 255) }).collect()
    };
    edit::refill(tape, list, &items)
}

pub(super) fn places_in(text: &[u8], part: &[u8]) -> Vec<usize> {
    text.windows(part.len()).enumerate().filter(|(_, window)| *window == part).map(|(at, _)| at).collect()
}

/// The bytes that stand in a row outside a list, as those of an array do, with the place of the first.
pub(super) fn arrays(tape: &[Choice]) -> Vec<(usize, Vec<u8>)> {
    let is_byte = |choice: &&Choice| (choice.kind, choice.low, choice.high) == (Kind::Int, 0, 255);
    let starts = (1..tape.len()).filter(|&at| tape[at - 1].kind != Kind::List && !is_byte(&&tape[at - 1]));
    let rows =
        starts.map(|at| (at, Vec::from_iter(tape[at..].iter().take_while(is_byte).map(|byte| byte.value as u8))));
    rows.filter(|(_, bytes)| bytes.len() > 1).collect()
}

pub(super) fn with_text(tape: &[Choice], from: &[u8], to: &[u8], rng: &mut Rng) -> Option<Vec<Choice>> {
    let texts = texts(tape);
    let places =
        texts.iter().flat_map(|(list, text)| places_in(text, from).into_iter().map(move |at| (*list, text, at)));
    let Some(&(list, text, at)) = rng.pick(&Vec::from_iter(places)) else {
        let arrays = (from.len() == to.len()).then(|| arrays(tape))?;
        let places =
            arrays.iter().flat_map(|(start, bytes)| places_in(bytes, from).into_iter().map(move |at| start + at));
        let at = *rng.pick(&Vec::from_iter(places))?;
        return Some(edit::set(tape, (at..).zip(to.iter().map(|&byte| byte.into()))));
    };
    let rest = if rng.chance(ENDS_THERE) { &[] } else { &text[at + from.len()..] };
    Some(with_bytes(tape, list, &[&text[..at], to, rest].concat(), rng))
}

/// The start and the length of each run of letters and digits, and of each run between spaces.
pub(super) fn words(text: &[u8]) -> Vec<(usize, usize)> {
    let mut words = Vec::new();
    for is_in_a_word in [u8::is_ascii_alphanumeric, |byte: &u8| !byte.is_ascii_whitespace()] {
        let mut start = 0;
        for word in text.split(|byte| !is_in_a_word(byte)) {
            words.extend((!word.is_empty()).then_some((start, word.len())));
            start += word.len() + 1;
        }
    }
    words
}

/// A word goes `from` one length `to` another. Code compares the letters of a keyword only once the lengths agree.
pub(super) fn with_word_length(tape: &[Choice], from: i128, to: i128, rng: &mut Rng) -> Option<Vec<Choice>> {
    let texts = (1..=LONGEST_WORD).contains(&to).then(|| texts(tape))?;
    let words = texts.iter().flat_map(|(list, text)| words(text).into_iter().map(move |word| (*list, text, word)));
    let &(list, text, (start, length)) =
        rng.pick(&Vec::from_iter(words.filter(|(.., word)| word.1 as i128 == from)))?;
    // Letters that differ can be told apart in the next comparison.
    let word = Vec::from_iter((0..to).map(|_| b'a' + rng.below(26) as u8));
    Some(with_bytes(tape, list, &[&text[..start], &word, &text[start + length..]].concat(), rng))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(kind: Kind, bytes: &[u8]) -> Vec<Choice> {
        let items = bytes.iter().map(|&byte| Choice::new(Kind::Int, byte.into(), 0, 255));
        [Choice { len: bytes.len() as u32, ..Choice::new(kind, 0, 0, 99) }].into_iter().chain(items).collect()
    }

    #[test]
    fn an_array_takes_compared_bytes_only_in_the_place_of_as_many() {
        let (array, rng) = (node(Kind::Group, b"abcd"), &mut Rng::new(1));
        assert_eq!(arrays(&with_text(&array, b"bc", b"XY", rng).unwrap()), [(1, b"aXYd".to_vec())]);
        assert!(with_text(&array, b"bc", b"XYZ", rng).is_none());
    }

    #[test]
    fn a_word_gets_the_length_of_a_keyword_and_the_others_stay() {
        let tape = with_word_length(&node(Kind::List, b"GET x 12"), 1, 4, &mut Rng::new(1)).unwrap();
        let text = bytes_of(&tape, 0).unwrap();
        assert!(text.len() == 11 && text.starts_with(b"GET ") && text.ends_with(b" 12"));
    }
}
