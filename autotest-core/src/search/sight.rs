//! Reads `Debug` text: for values that arguments could reuse, and for the features that make a state a new kind.

use super::novelty::{Novelty, bucket};
use crate::hash::combine;
use crate::source::{Constants, Source};

const MOST_BYTES: usize = 4096;
const MOST_DEPTH: usize = 8;

enum Token<'a> {
    Integer(i128),
    Float(f64),
    /// Between quotes, with its escapes.
    Quoted(&'a str),
    /// The hash of a field's name, and of any other word.
    Field(u64),
    Word(u64),
    Open {
        is_collection: bool,
        is_table: bool,
    },
    Comma,
    Close,
}

/// Says whether the text has a set or a map in it.
#[inline(always)]
fn scan<'a>(text: &'a str, mut emit: impl FnMut(Token<'a>)) -> bool {
    let (bytes, mut has_table) = (text.as_bytes(), false);
    let (mut at, end) = (0, bytes.len().min(MOST_BYTES));
    while at < end {
        let (start, byte) = (at, bytes[at]);
        at += 1;
        match byte {
            b' ' => {}
            b'0'..=b'9' => {
                let mut value = (byte - b'0') as i128;
                while at < end && bytes[at].is_ascii_digit() {
                    value = if at - start < 37 { value * 10 + (bytes[at] - b'0') as i128 } else { value };
                    at += 1;
                }
                let is_negative = start > 0 && bytes[start - 1] == b'-';
                emit(Token::Integer(if is_negative { -value } else { value }));
                if at + 1 < end && bytes[at] == b'.' && bytes[at + 1].is_ascii_digit() {
                    at += 1 + bytes[at + 1..end]
                        .iter()
                        .take_while(|byte| matches!(byte, b'0'..=b'9' | b'e' | b'-'))
                        .count();
                    text[start - usize::from(is_negative)..at]
                        .parse()
                        .into_iter()
                        .for_each(|float| emit(Token::Float(float)));
                }
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                let mut hash = byte as u64;
                while at < end && matches!(bytes[at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') {
                    hash = hash.rotate_left(5) ^ bytes[at] as u64;
                    at += 1;
                }
                emit(if at < end && bytes[at] == b':' { Token::Field(hash) } else { Token::Word(hash) });
            }
            b'"' | b'\'' => {
                while at < end && bytes[at] != byte {
                    at += 1 + (bytes[at] == b'\\') as usize;
                }
                if at < end {
                    emit(Token::Quoted(&text[start + 1..at]));
                }
                at += 1;
            }
            b'(' | b'[' => emit(Token::Open { is_collection: byte == b'[', is_table: false }),
            b'{' => {
                let is_collection = at < end && bytes[at] != b' ';
                if is_collection && end < bytes.len() {
                    // Which of its entries fit would differ from run to run.
                    break;
                }
                has_table |= is_collection;
                emit(Token::Open { is_collection, is_table: is_collection });
            }
            b')' | b']' | b'}' => emit(Token::Close),
            b',' => emit(Token::Comma),
            _ => {}
        }
    }
    has_table
}

/// An open bracket.
#[derive(Clone, Copy, Default)]
struct Level {
    /// Hashes of where the bracket is, and of where its current entry is.
    place: u64,
    entry: u64,
    entries: i128,
    is_collection: bool,
    in_collection: bool,
    in_table: bool,
}

/// Looks at a state and at the result that came with it. `answer` identifies the operation and how it came back.
///
/// What `source` learns must not depend on `novelty`: a crashed case is told by running its script without one.
pub(crate) fn look_at(state: &str, result: &str, answer: u64, source: &mut Source, novelty: Option<&mut Novelty>) {
    source.seen_numbers.clear();
    source.seen_floats.clear();
    source.seen_strings.clear();
    let has_table = note_features(state, answer, source, novelty) | scan(result, |token| keep(token, source));
    // A hash table shows its entries in another order in each run, and a seed must still fix the run.
    if has_table {
        sample(&mut source.seen_numbers, source.dice.word());
        crate::sorting::sort_by(&mut source.seen_floats, f64::total_cmp);
        crate::sorting::sort_by(&mut source.seen_strings, String::cmp);
    }
}

/// Leaves different numbers, in an order that depends on `salt` alone. Unoptimised, sorting would cost far more.
fn sample(numbers: &mut Vec<i128>, salt: u64) {
    // Where two numbers share a slot, the one with the greater hash stays.
    let (mut hashes, mut kept, mut filled, mut at) = ([0; 128], [0; 128], 0_u128, 0);
    let seen: &[i128] = numbers;
    while at < seen.len() {
        let hash = combine(combine(salt, (seen[at] >> 64) as u64), seen[at] as u64);
        let slot = hash as usize % 128;
        if hash >= hashes[slot] {
            (hashes[slot], kept[slot], filled) = (hash, seen[at], filled | 1 << slot);
        }
        at += 1;
    }
    numbers.clear();
    while filled != 0 {
        numbers.push(kept[filled.trailing_zeros() as usize]);
        filled &= filled - 1;
    }
}

/// Keeps the values of `state` too, and says whether it has a set or a map.
fn note_features(state: &str, answer: u64, source: &mut Source, mut novelty: Option<&mut Novelty>) -> bool {
    let calls = source.handles.position.0;
    if let Some(novelty) = &mut novelty {
        novelty.begin_state(state.len());
    }
    // `outline` sums up the state as a whole: its flags and variants, and what is zero or empty.
    let (mut levels, mut depth, mut outline) = ([Level::default(); MOST_DEPTH], 0, 0);
    let (mut fingerprint, mut position) = (1_u64, 0);
    let has_table = scan(state, |token| {
        let level = &mut levels[if depth < MOST_DEPTH { depth } else { MOST_DEPTH - 1 }];
        if level.entries == 0 && !matches!(token, Token::Close) {
            level.entries = 1;
        }
        let value = match token {
            Token::Integer(number) => number as u64,
            Token::Word(word) => word,
            Token::Quoted(text) => crate::hash::of_bytes(text.as_bytes()),
            Token::Float(float) => float.to_bits(),
            _ => 0,
        };
        // A sum does not depend on the order of a table's entries.
        position += !level.in_table as u64;
        fingerprint = fingerprint.wrapping_add(combine(value, if level.in_table { 0 } else { position << 32 }));
        match token {
            Token::Field(name) => level.entry = combine(level.place, name),
            Token::Word(word) => {
                if let Some(novelty) = &mut novelty {
                    novelty.note(level.entry, word, calls);
                }
                outline = if level.in_collection { outline } else { combine(outline, word) };
            }
            Token::Integer(number) if !level.in_collection => {
                if let Some(novelty) = &mut novelty {
                    novelty.note_number(level.entry, number, calls);
                }
                outline = combine(outline, (number == 0) as u64);
            }
            Token::Comma => {
                level.entries += 1;
                level.entry += !level.is_collection as u64;
            }
            Token::Open { is_collection, is_table } => {
                let (place, in_collection) = (combine(level.entry, 2), is_collection || level.in_collection);
                let in_table = is_table || level.in_table;
                depth += 1;
                if depth < MOST_DEPTH {
                    levels[depth] = Level { place, entry: place, entries: 0, is_collection, in_collection, in_table };
                }
            }
            Token::Close if depth > 0 => {
                if level.is_collection && depth < MOST_DEPTH {
                    let (place, entries) = (level.place, level.entries);
                    if let Some(novelty) = &mut novelty {
                        novelty.note(place, bucket(entries as u128, 64), calls);
                    }
                    if !levels[depth - 1].in_collection {
                        outline = combine(outline, entries.min(2) as u64);
                        source.seen_numbers.push(entries);
                    }
                }
                depth -= 1;
            }
            _ => {}
        }
        keep(token, source);
    });
    if let Some(novelty) = novelty {
        novelty.note(3, outline, calls);
        novelty.note(4, answer, calls);
        novelty.end_state(&source.tape, calls, fingerprint);
    }
    has_table
}

#[inline(always)]
fn keep(token: Token<'_>, source: &mut Source) {
    match token {
        Token::Integer(number) => source.seen_numbers.push(number),
        Token::Float(float) if float.is_finite() => source.seen_floats.push(float),
        Token::Quoted(text) if !text.contains('\\') => source.seen_strings.push(text.to_owned()),
        _ => {}
    }
}

/// Adds the values in the text of a named constant.
pub(crate) fn constants_in(text: &str, constants: &mut Constants) {
    scan(text, |token| match token {
        Token::Integer(number) => constants.add_number(number),
        Token::Float(float) => constants.add_float(float),
        Token::Quoted(text) => constants
            .add_string(&text.replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\"").replace("\\\\", "\\")),
        _ => {}
    });
}
