//! Where the code has compared a value that is on the tape with another, puts that other in its place.

use super::texts::{arrays, places_in, texts, with_bytes, with_text, with_word_length, words};
use crate::draw::Rng;
use crate::host::instruments::Operands;
use crate::tape::{Choice, Kind, children, edit, end_of};

/// A list grows to no more than this to have a length that the code has asked for.
const LONGEST_LIST: i128 = 4096;
const MOST_KEPT: usize = 192;
/// So many of those may have nothing to do with the tape, and are only offered as values.
const MOST_UNRELATED: usize = 48;
/// Out of 256. A number that could be the length of a word is taken for something else on the tape.
const NOT_A_WORD: u8 = 128;

/// A number of so many bytes, without a sign and with one.
fn readings(width: u8, number: u64) -> [i128; 2] {
    let unused = 64 - 8 * u32::from(width);
    [number.into(), ((number << unused) as i64 >> unused).into()]
}

/// The ways in which each side of a comparison could stand in a string or among bytes.
fn spellings(comparison: &Operands) -> Vec<[Vec<u8>; 2]> {
    match *comparison {
        Operands::Bytes(ref sides) => vec![sides.clone().map(Vec::from)],
        Operands::Numbers(width, sides) => {
            // A number may have been widened on its way to the comparison.
            let least = (64 - (sides[0] | sides[1]).leading_zeros()).div_ceil(8).next_power_of_two() as usize;
            let mut spellings = vec![sides.map(|side| readings(width, side)[1].to_string().into_bytes())];
            for width in [least, width.into()].into_iter().filter(|&width| width > 1) {
                spellings.push(sides.map(|side| side.to_le_bytes()[..width].to_vec()));
                spellings.push(sides.map(|side| side.to_be_bytes()[8 - width..].to_vec()));
            }
            spellings
        }
    }
}

fn is_value(choice: &Choice) -> bool {
    matches!(choice.kind, Kind::Int | Kind::Char | Kind::Wait)
}

/// The comparisons that are worth keeping with a tape: above all those that have a side on it.
pub(super) fn relevant(tape: &[Choice], comparisons: &[Operands], rng: &mut Rng) -> Vec<Operands> {
    let texts = texts(tape);
    let lengths =
        (0..tape.len()).filter(|&at| tape[at].kind == Kind::List).map(|at| children(tape, Some(at)).len() as i128);
    let mut numbers = Vec::from_iter(tape.iter().filter(|it| is_value(it)).map(|it| it.value).chain(lengths));
    numbers.extend(texts.iter().flat_map(|(_, text)| words(text)).map(|(_, length)| length as i128));
    numbers.sort_unstable();
    let texts = [texts, arrays(tape)].concat();
    let is_on_the_tape = |comparison: &Operands| {
        let is_a_number = matches!(*comparison, Operands::Numbers(width, sides)
            if sides.iter().flat_map(|&side| readings(width, side)).any(|it| numbers.binary_search(&it).is_ok()));
        let is_in_a_text = |side: &Vec<u8>| texts.iter().any(|(_, text)| !places_in(text, side).is_empty());
        is_a_number || (!texts.is_empty() && spellings(comparison).iter().flatten().any(is_in_a_text))
    };
    let (mut related, mut others): (Vec<_>, Vec<_>) = comparisons.iter().cloned().partition(is_on_the_tape);
    for (kept, most) in [(&mut others, MOST_UNRELATED), (&mut related, MOST_KEPT)] {
        while kept.len() > most {
            // Of two, the one with smaller numbers goes, as that is likelier to be the counter of a loop.
            let [a, b] = [(); 2].map(|()| rng.below(kept.len()));
            kept.swap_remove(if weight(&kept[a]) < weight(&kept[b]) { a } else { b });
        }
    }
    related.append(&mut others);
    related
}

fn weight(comparison: &Operands) -> u64 {
    if let Operands::Numbers(_, [a, b]) = comparison { *a.max(b) } else { u64::MAX }
}

/// `extremes` says whether a number may be put where it is not an ordinary one.
pub(super) fn substituted(
    tape: &[Choice],
    comparison: &Operands,
    extremes: bool,
    rng: &mut Rng,
) -> Option<Vec<Choice>> {
    let first = rng.below(2);
    let sides = [(first, 1 - first), (1 - first, first)];
    let as_a_number = |rng: &mut Rng| {
        let &Operands::Numbers(width, numbers) = comparison else { return None };
        let ways = sides
            .into_iter()
            .flat_map(|(from, to)| readings(width, numbers[from]).into_iter().zip(readings(width, numbers[to])));
        ways.into_iter().find_map(|(from, to)| {
            let word = with_word_length(tape, from, to, rng);
            with_number(tape, from, to, extremes, rng).filter(|_| word.is_none() || rng.chance(NOT_A_WORD)).or(word)
        })
    };
    let as_text = |rng: &mut Rng| {
        let spelling = rng.pick(&spellings(comparison))?.clone();
        sides.into_iter().find_map(|(from, to)| with_text(tape, &spelling[from], &spelling[to], rng))
    };
    match rng.below(8) {
        0..5 => as_a_number(rng).or_else(|| as_text(rng)),
        5 | 6 => as_text(rng).or_else(|| as_a_number(rng)),
        _ => None,
    }
    .or_else(|| offered(tape, comparison, extremes, rng))
}

fn set(tape: &[Choice], at: usize, value: i128, extremes: bool) -> Vec<Choice> {
    let mut tape = edit::set(tape, [(at, value)]);
    tape[at].extreme = extremes;
    tape
}

/// A number, a character or the length of a list goes `from` one value `to` another, or next to that.
fn with_number(tape: &[Choice], from: i128, to: i128, extremes: bool, rng: &mut Rng) -> Option<Vec<Choice>> {
    let to = to + rng.one_of([0, 0, 0, 0, 1, -1]);
    let is_it = |&at: &usize| match tape[at].kind {
        Kind::List => (0..=LONGEST_LIST).contains(&to) && children(tape, Some(at)).len() as i128 == from,
        _ => is_value(&tape[at]) && tape[at].value == from && (tape[at].low..=tape[at].high).contains(&to),
    };
    let at = *rng.pick(&Vec::from_iter((0..tape.len()).filter(is_it)))?;
    if tape[at].kind != Kind::List {
        return Some(set(tape, at, to, extremes));
    }
    let end = children(tape, Some(at)).get(to as usize).copied().unwrap_or(end_of(tape, at));
    Some(edit::refill(tape, at, &[&tape[at + 1..end], &vec![Choice::AFRESH; (to - from).max(0) as usize]].concat()))
}

/// One side goes anywhere that it fits, as the code may have changed an argument before it compared that.
fn offered(tape: &[Choice], comparison: &Operands, extremes: bool, rng: &mut Rng) -> Option<Vec<Choice>> {
    if let Operands::Numbers(width, sides) = *comparison {
        let side = rng.below(2);
        let [value, other] = [sides[side], sides[1 - side]].map(|number| readings(width, number)[1]);
        let at = rng.pick(&Vec::from_iter((0..tape.len()).filter(|&at| is_value(&tape[at])))).copied();
        // If the code has added something to the argument, the difference is what it lacks.
        let values =
            at.map(|at| (at, rng.one_of([value, sides[side].into(), tape[at].value.wrapping_add(value - other)])));
        if let Some((at, value)) = values.filter(|(at, value)| (tape[*at].low..=tape[*at].high).contains(value)) {
            return Some(set(tape, at, value, extremes));
        }
    }
    let word = rng.pick(&spellings(comparison))?[rng.below(2)].clone();
    let (list, text) = rng.pick(&texts(tape))?.clone();
    let at = rng.below(text.len() + 1);
    let (start, end) = rng.one_of([(at, at), (at, text.len().min(at + word.len())), (0, text.len())]);
    Some(with_bytes(tape, list, &[&text[..start], &word, &text[end..]].concat(), rng))
}
