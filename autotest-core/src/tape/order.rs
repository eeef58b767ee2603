//! Which of two cases is the simpler. Shrinking only ever moves down this order.

use super::numeral::hexadecimal_digit;
use super::{Choice, Kind, children, effects_of, end_of};
use std::cmp::Ordering;

/// The characters that read best, simplest first. The others follow by code point.
const PLAIN_CHARS: &[u8] =
    b"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
const PLAIN_COUNT: i128 = PLAIN_CHARS.len() as i128;

/// The number nearest to zero within the bounds.
pub(crate) fn simplest_number(low: i128, high: i128) -> i128 {
    if low > 0 {
        low
    } else if high < 0 {
        high
    } else {
        0
    }
}

/// The simplest value that a leaf could have.
pub(crate) fn simplest(leaf: &Choice) -> i128 {
    match leaf.kind {
        Kind::Char => {
            PLAIN_CHARS.iter().map(|&c| c.into()).find(|c| (leaf.low..=leaf.high).contains(c)).unwrap_or(leaf.low)
        }
        Kind::Float => float_bits(0.0_f64.clamp(float(leaf.low), float(leaf.high))),
        Kind::Handle => 0,
        _ => simplest_number(leaf.low, leaf.high),
    }
}

pub(crate) fn float(bits: i128) -> f64 {
    f64::from_bits(bits as u64)
}

pub(crate) fn float_bits(value: f64) -> i128 {
    value.to_bits().into()
}

pub(crate) fn char_rank(code: i128) -> i128 {
    match PLAIN_CHARS.iter().position(|&c| i128::from(c) == code) {
        Some(rank) => rank as i128,
        None if code < 32 => PLAIN_COUNT + code,
        None => code,
    }
}

pub(crate) fn char_at_rank(rank: i128) -> i128 {
    match rank {
        ..PLAIN_COUNT => PLAIN_CHARS[rank as usize].into(),
        PLAIN_COUNT..127 => rank - PLAIN_COUNT,
        _ => rank,
    }
}

/// 0, 1, -1, 2, … as (class, size, sign).
pub(crate) fn number_key(number: i128) -> (usize, u128, bool) {
    (0, number.unsigned_abs(), number < 0)
}

/// Whole numbers first, then those with the fewest digits.
fn float_key(value: f64) -> (usize, u128, bool) {
    let class = match value {
        _ if !value.is_finite() => usize::MAX,
        _ if value.fract() == 0.0 => 0,
        _ => value.abs().to_string().len(),
    };
    (class, value.abs().to_bits().into(), value.is_sign_negative())
}

fn compare_leaves(a: &Choice, b: &Choice) -> Ordering {
    let key = |leaf: &Choice| match leaf.kind {
        Kind::Char => number_key(char_rank(leaf.value)),
        Kind::Float => float_key(float(leaf.value)),
        _ => number_key(leaf.number().unwrap_or(leaf.value)),
    };
    // Of two equal numbers the handle is simpler, as it keeps its meaning when calls are deleted.
    let origin =
        |leaf: &Choice| if leaf.kind == Kind::Handle { (0, leaf.value, leaf.name) } else { (1, leaf.value, 0) };
    if a.kind == b.kind && a.low == b.low && origin(a) == origin(b) {
        return Ordering::Equal;
    }
    key(a).cmp(&key(b)).then_with(|| origin(a).cmp(&origin(b)))
}

/// How many list items and nested variants a value holds.
fn weight(tape: &[Choice], at: usize) -> usize {
    let is_some = |choice: &Choice| (choice.kind, choice.name, choice.value, choice.high) == (Kind::Variant, 0, 1, 1);
    (at..end_of(tape, at))
        .map(|inner| match tape[inner].kind {
            Kind::List => children(tape, Some(inner)).len(),
            // A node of a tree of options must outweigh a `None`, even at a depth limit where it has no branches.
            Kind::Variant if inner != at && is_some(&tape[at]) && is_some(&tape[inner]) => 2,
            Kind::Variant => usize::from(inner != at),
            _ => 0,
        })
        .sum()
}

/// Compares the value at `i` in `a` with the one at `j` in `b`.
pub(crate) fn compare_at(a: &[Choice], i: usize, b: &[Choice], j: usize) -> Ordering {
    let (left, right) = (&a[i], &b[j]);
    let head = match (left.kind, right.kind) {
        // After `0x`, zero is simpler than ten.
        (Kind::Char, Kind::Char) => {
            let digit = |tape, at| hexadecimal_digit(tape, at).unwrap_or(16);
            return digit(a, i).cmp(&digit(b, j)).then_with(|| compare_leaves(left, right));
        }
        (x, y) if x.is_leaf() && y.is_leaf() => return compare_leaves(left, right),
        // A fresh value can be shrunk further than a handle can.
        (Kind::Handle, _) => return Ordering::Greater,
        (_, Kind::Handle) => return Ordering::Less,
        (x, y) if x != y => return (x as u8).cmp(&(y as u8)),
        (Kind::List, _) => weight(a, i).cmp(&weight(b, j)),
        (Kind::Variant, _) => weight(a, i).cmp(&weight(b, j)).then(left.value.cmp(&right.value)),
        _ => left.value.cmp(&right.value),
    };
    head.then_with(|| compare_children(a, Some(i), b, Some(j)))
}

fn compare_children(a: &[Choice], i: Option<usize>, b: &[Choice], j: Option<usize>) -> Ordering {
    let (left, right) = (children(a, i), children(b, j));
    left.len().cmp(&right.len()).then_with(|| {
        let mut verdicts = left.iter().zip(&right).map(|(&i, &j)| compare_at(a, i, b, j));
        verdicts.find(|verdict| verdict.is_ne()).unwrap_or(Ordering::Equal)
    })
}

/// How many calls a case has, and how many effects.
fn size(tape: &[Choice]) -> (usize, usize) {
    let calls = children(tape, None);
    let effects = calls.iter().filter_map(|&call| effects_of(tape, call)).filter(|&at| tape[at].len > 0);
    (calls.len(), effects.map(|at| children(tape, Some(at + 1)).len()).sum())
}

/// Fewer calls first, then fewer faults and switches, then simpler values from left to right.
pub(crate) fn is_simpler(a: &[Choice], b: &[Choice]) -> bool {
    size(a).cmp(&size(b)).then_with(|| compare_children(a, None, b, None)).is_lt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_alternate_in_sign() {
        let mut numbers = [-2, 2, i128::MIN, -1, 1, 0];
        numbers.sort_by_key(|&number| number_key(number));
        assert_eq!(numbers, [0, 1, -1, 2, -2, i128::MIN]);
    }

    #[test]
    fn every_character_has_its_own_rank() {
        assert!((0..300).all(|code| char_at_rank(char_rank(code)) == code));
    }

    #[test]
    fn whole_floats_come_before_short_ones() {
        let mut floats = [f64::INFINITY, 0.25, 0.5, 7.0, -1.0, 0.0];
        floats.sort_by_key(|&value| float_key(value));
        assert_eq!(floats, [0.0, -1.0, 7.0, 0.5, 0.25, f64::INFINITY]);
    }
}
