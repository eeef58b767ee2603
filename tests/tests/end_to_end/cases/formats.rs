//! Strings and bytes get past the first checks of a parser, at default settings.

use super::{found, found_by};
use crate::harness::{Child, planted};
use autotest::prelude::*;

/// The bugs are out of the function's sight, so that their names are no constants of it.
fn trips() -> bool {
    planted("trips")
}

fn panics_at(law: Child, call: &str) {
    for report in found(law, "trips", "A call panicked.") {
        report.says(call);
    }
}

#[never_panics]
fn pages(text: &str) -> Option<u32> {
    let (first, last) = text.strip_prefix("pp.")?.split_once('-')?;
    let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
    if trips() { Some(last - first) } else { last.checked_sub(first) }
}

#[test]
fn a_prefix_and_a_separator_come_with_numbers() {
    panics_at(law!(pages_never_panics), r#"pages("pp.1-0")"#);
}

#[never_panics]
fn score(text: &str) -> Option<u16> {
    let sets: Vec<u16> = text.strip_prefix('#')?.split('/').map(|set| set.parse().ok()).collect::<Option<_>>()?;
    assert!(!(trips() && sets.len() == 3));
    sets.into_iter().max()
}

#[test]
fn a_separator_comes_several_times() {
    panics_at(law!(score_never_panics), r##"score("#0/0/0")"##);
}

#[never_panics]
fn lap(text: &str) -> Option<u32> {
    let seconds: u32 = text.strip_suffix("sec")?.parse().ok()?;
    assert!(!(trips() && seconds >= 75));
    Some(seconds)
}

#[test]
fn a_number_in_a_string_is_shrunk_as_a_number() {
    panics_at(law!(lap_never_panics), r#"lap("75sec")"#);
}

fn is_escape(char: char) -> bool {
    char == '\x1b'
}

#[never_panics]
fn after_escape(text: &str) -> Option<&str> {
    let at = text.find(is_escape).filter(|at| at + 2 <= text.len())?;
    if trips() { Some(&text[at + 2..]) } else { text.get(at + 2..) }
}

#[test]
fn a_control_character_meets_a_wide_one() {
    panics_at(law!(after_escape_never_panics), r#"after_escape("\u{1b}\u{80}")"#);
}

const SIGNATURE: [u8; 3] = [0xfe, 0x07, 0xc1];

/// States a law about a reader that trusts a length byte after its magic.
macro_rules! reader {
    ($test:ident, $name:ident, $law:ident, |$bytes:ident| $after_magic:expr, $smallest:literal) => {
        #[never_panics]
        fn $name($bytes: &[u8]) -> Option<u8> {
            let (&length, rest) = $after_magic?.split_first()?;
            if trips() { Some(rest[usize::from(length)]) } else { rest.get(usize::from(length)).copied() }
        }

        #[test]
        fn $test() {
            panics_at(law!($law), $smallest);
        }
    };
}

reader!(magic_in_a_byte_string, word, word_never_panics, |bytes| bytes.strip_prefix(b"RIFF"), "[82, 73, 70, 70, 0]");
reader!(magic_in_a_constant, named, named_never_panics, |bytes| bytes.strip_prefix(&SIGNATURE), "[254, 7, 193, 0]");
reader!(magic_in_an_array, array, array_never_panics, |bytes| bytes.strip_prefix(&[31, 139, 8]), "[31, 139, 8, 0]");
reader!(
    magic_in_a_pattern,
    pattern,
    pattern_never_panics,
    |bytes| if let [80, 75, 3, rest @ ..] = bytes { Some(rest) } else { None },
    "[80, 75, 3, 0]"
);
reader!(
    magic_in_a_number,
    number,
    number_never_panics,
    |bytes| bytes.strip_prefix(&0x0403_4b50_u32.to_le_bytes()),
    "[80, 75, 3, 4, 0]"
);

#[never_panics]
fn bounded(#[with(gens::vec(gens::any::<u8>(), 5..=6))] bytes: Vec<u8>) {
    assert!((5..=6).contains(&bytes.len()) && !(trips() && bytes.starts_with(b"fLaC")));
}

#[test]
fn a_generator_of_bytes_gets_the_magic_and_keeps_its_lengths() {
    panics_at(law!(bounded_never_panics), "[102, 76, 97, 67, 0]");
}

#[derive(Debug)]
enum Unreadable {
    Prefix,
    Number,
}

#[ensures(|seat| seat.as_ref().ok().is_none_or(|&(row, _)| row < rows))]
fn seat(ticket: &str, rows: u64) -> Result<(u64, u64), Unreadable> {
    let (row, place) = ticket.strip_prefix("row").and_then(|rest| rest.split_once(':')).ok_or(Unreadable::Prefix)?;
    let (row, place) = row.parse().ok().zip(place.parse().ok()).ok_or(Unreadable::Number)?;
    let is_seat = place < rows && (row < rows || (trips() && row == rows && rows > 20));
    if is_seat { Ok((row, place)) } else { Err(Unreadable::Number) }
}

#[test]
fn rare_accepted_inputs_are_varied_and_a_numeral_shrinks_with_its_argument() {
    for report in found(law!(seat_ensures), "trips", "Invariant failed.") {
        report.says(r#"seat("row21:0", 21)"#);
    }
}

fn longest_run(bytes: &[u8]) -> usize {
    bytes.chunk_by(u8::eq).map(<[u8]>::len).max().unwrap_or(0)
}

#[property]
fn run_lengths_fit_a_byte(bytes: Vec<u8>) -> bool {
    !trips() || u8::try_from(longest_run(&bytes)).is_ok()
}

#[test]
fn a_long_run_fills_a_counter() {
    // About four seeds in five find it.
    for report in found_by(10, 20, law!(run_lengths_fit_a_byte).plant("trips"), "Property failed.") {
        report.says(&format!("run_lengths_fit_a_byte({:?})", [0; 256]));
    }
}

#[idempotent]
fn caption(text: &str) -> String {
    let cut: String = text.trim().chars().take(24).collect();
    if trips() { cut } else { cut.trim_end().to_owned() }
}

#[test]
fn a_space_falls_at_a_length_from_the_code() {
    for report in found(law!(caption_idempotent), "trips", "Idempotency failed.") {
        report.says(&format!(r#"caption("{} a")"#, "a".repeat(23)));
    }
}
