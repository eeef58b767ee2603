//! An input that shows each bug. Every test fails here, and passes in `fixed`. No measured build holds them.

use crate::bugs::*;

#[test]
fn bytesize_fraction() {
    assert!(bytesize_fraction::holds(2010));
}

#[test]
fn css_hex_colour() {
    assert!(css_hex_colour::holds("#+f+f+f".into()));
}

#[test]
fn fixedbitset_counts() {
    let mut pair = fixedbitset_counts::Pair::default();
    pair.insert_left(0);
    assert!(pair.holds());
}

#[test]
fn half_rounding() {
    assert!(half_rounding::holds(2049.0));
}

#[test]
fn heapless_entry() {
    let mut tally = heapless_entry::Tally::default();
    for key in [0, 1, 16, 17] {
        tally.count(key);
        assert!(tally.holds());
    }
}

#[test]
fn integer_multiple() {
    assert!(integer_multiple::holds(i32::MIN, -1));
}

#[test]
fn lz4_truncated() {
    assert!(lz4_truncated::holds(vec![0xf0, 0xff]));
}

#[test]
fn priority_queue_order() {
    let mut queue = priority_queue_order::Queue::default();
    for (item, priority) in [(0, 0), (1, 5), (2, 1), (3, 4), (1, -1)] {
        queue.push(item, priority);
        assert!(queue.holds());
    }
}

#[test]
fn roxmltree_entity() {
    assert!(roxmltree_entity::holds("<!DOCTYPE p [<!ENTITY e '<p></p></p>'>]><p>&e;&e;".into()));
}

#[test]
fn similar_positions() {
    assert!(similar_positions::holds(vec![0, 1], vec![1, 1]));
}

#[test]
fn strsim_jaro() {
    assert!(strsim_jaro::holds("a".into(), "a".into()));
}

#[test]
fn svgtypes_origin() {
    assert!(svgtypes_origin::holds(" ".into()));
}

#[test]
fn textwrap_words() {
    assert!(textwrap_words::holds("\u{1b}!Ͽ".into(), 1));
}
