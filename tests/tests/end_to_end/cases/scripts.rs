//! Text beyond ASCII is found at default settings.

use super::found;
use crate::harness::planted;
use autotest::prelude::*;

fn has_row(text: &str, classes: &[fn(char) -> bool]) -> bool {
    let chars = Vec::from_iter(text.chars());
    planted("trips") && chars.windows(classes.len()).any(|row| row.iter().zip(classes).all(|(&char, is)| is(char)))
}

/// Tells the block of a character by arithmetic, so that the search finds no character in the code.
fn is_in<const BLOCK: u32, const SIZE: u32>(char: char) -> bool {
    char as u32 / SIZE == BLOCK
}

#[property]
fn flags_stay_apart(text: String) -> bool {
    !has_row(&text, &[is_in::<0xf8f, 32> as fn(char) -> bool; 4])
}

#[property]
fn jamo_are_composed(text: String) -> bool {
    !has_row(&text, &[is_in::<0x88, 32>, is_in::<0x8b, 32>, is_in::<0x8d, 32>])
}

#[property]
fn marks_do_not_stack(text: String) -> bool {
    !has_row(&text, &[char::is_alphabetic, is_in::<6, 128>, is_in::<6, 128>])
}

#[property]
fn lower_case_is_no_shorter(text: String) -> bool {
    !planted("trips") || text.to_lowercase().len() >= text.len()
}

#[test]
fn characters_come_with_their_neighbours() {
    for law in [law!(flags_stay_apart), law!(jamo_are_composed), law!(marks_do_not_stack)] {
        found(law, "trips", "Property failed.");
    }
}

#[test]
fn case_changes_a_length() {
    found(law!(lower_case_is_no_shorter), "trips", "Property failed.");
}
