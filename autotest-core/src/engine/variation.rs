//! Small random changes to the arguments of one call.

use crate::draw::Rng;
use crate::tape::numeral::Numeral;
use crate::tape::{Choice, Kind, children, edit, end_of};

pub(super) fn varied(tape: &[Choice], constants: &[i128], rng: &mut Rng) -> Vec<Choice> {
    let changed = match rng.below(8) {
        0..3 => with_other_numeral(tape, constants, rng),
        3..5 => with_other_items(tape, rng),
        5 if tape.len() > 1 => Some(edit::replace(tape, 1 + rng.below(tape.len() - 1), &[Choice::AFRESH])),
        _ => None,
    };
    changed.unwrap_or_else(|| with_other_arguments(tape, rng))
}

/// One argument is drawn afresh, and others may be.
fn with_other_arguments(tape: &[Choice], rng: &mut Rng) -> Vec<Choice> {
    let arguments = if tape.is_empty() { Vec::new() } else { children(tape, Some(0)) };
    let (sure, share) = (rng.pick(&arguments).copied(), rng.one_of([0, 128, 255]));
    let redrawn = arguments.into_iter().rev().filter(|&at| Some(at) == sure || rng.chance(share));
    redrawn.fold(tape.to_vec(), |tape, at| edit::replace(&tape, at, &[Choice::AFRESH]))
}

/// A number in a string becomes a small one, one from the code or another in the call, or a neighbour of that.
fn with_other_numeral(tape: &[Choice], constants: &[i128], rng: &mut Rng) -> Option<Vec<Choice>> {
    let numerals: Vec<Numeral> = (0..tape.len()).filter_map(|at| Numeral::at(tape, at)).collect();
    let arguments: Vec<i128> = tape.iter().filter_map(Choice::number).collect();
    let numeral = rng.pick(&numerals)?;
    let known = match rng.below(6) {
        0 => rng.pick(&numerals).map(|other| other.value),
        1 | 2 => rng.pick(&arguments).map(|number| number.unsigned_abs()),
        3 => rng.pick(constants).map(|number| number.unsigned_abs()),
        4 => Some(1 << rng.one_of([4, 7, 8, 16, 31, 32, 63, 64])),
        _ => None,
    };
    Some(numeral.set(tape, known.unwrap_or(0).saturating_add_signed(rng.one_of([0, 0, 0, 1, -1]))))
}

/// A list loses a run of items, has it twice, or gets new ones.
fn with_other_items(tape: &[Choice], rng: &mut Rng) -> Option<Vec<Choice>> {
    let lists: Vec<usize> = (0..tape.len()).filter(|&at| tape[at].kind == Kind::List).collect();
    let list = *rng.pick(&lists)?;
    let mut bounds = children(tape, Some(list));
    bounds.push(end_of(tape, list));
    let last = if rng.chance(100) { bounds.len() - 1 } else { rng.below(bounds.len()) };
    let (start, end) = (bounds[last.saturating_sub(1 + rng.below(4))], bounds[last]);
    let run = match rng.below(3) {
        0 => Vec::new(),
        1 => tape[start..end].repeat(2),
        _ => [&tape[start..end], &vec![Choice::AFRESH; rng.one_of([1, 1, 2, 4])]].concat(),
    };
    Some(edit::refill(tape, list, &[&tape[list + 1..start], &run, &tape[end..end_of(tape, list)]].concat()))
}
