//! Strings and bytes get past the first checks of a parser, at default settings.

use super::found;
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
