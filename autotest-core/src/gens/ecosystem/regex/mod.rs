//! Strings that match a regular expression.

mod pattern;

use crate::draw::Mismatch;
use crate::draw::Source;
use crate::gens::combinators::tree;
use crate::gens::{Form, Gen, Generator};
use crate::host::{Interruption, interrupt};
use crate::tape::order::{char_at_rank, char_rank};
use crate::tape::{Choice, Kind};
use pattern::{Class, Pattern};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// How many parsed patterns a thread keeps. Patterns made from the state could otherwise pile up without end.
const KEPT: usize = 128;

type Parsed = Arc<Result<Pattern, String>>;

/// A string that `pattern` matches from its start to its end. Needs the cargo feature `regex`.
///
/// The syntax is that of the regex crate. A pattern that is invalid, can match nothing, or has a word boundary or an
/// anchor in its middle fails the test with the cause.
pub fn regex(pattern: &str) -> Gen<impl Generator<Value = String> + use<>> {
    strings(parsed(pattern))
}

/// `#[with(…)]` is evaluated for every draw, and parsing costs far more than drawing.
fn parsed(text: &str) -> Parsed {
    static CACHE: Mutex<BTreeMap<String, Parsed>> = Mutex::new(BTreeMap::new());
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = cache.get(text) {
        return Arc::clone(known);
    }
    if cache.len() == KEPT {
        cache.clear();
    }
    let complain = |cause| format!("`gens::regex` cannot make strings for `{text}`: {cause}");
    let parsed = Arc::new(Pattern::parse(text).map_err(complain));
    cache.insert(text.to_owned(), Arc::clone(&parsed));
    parsed
}

fn strings(parsed: Parsed) -> Gen<impl Generator<Value = String>> {
    tree(move |source| {
        let pattern = (*parsed).as_ref().unwrap_or_else(|problem| interrupt(Interruption::Misuse(problem.clone())));
        // An edit of the pattern's literal parts changes the string without changing its choices.
        source.mark_custom();
        let mut string = String::new();
        append(source, pattern, &mut string);
        string
    })
}

/// Records one tree.
fn append(source: &mut Source, pattern: &Pattern, string: &mut String) {
    match pattern {
        Pattern::Literal(text) => source.shaped(Form::Fields, |_| string.push_str(text)),
        Pattern::Class(class) => string.push(member(source, class)),
        Pattern::Repeat { least, most, item } => source.list(*least, *most, &mut |source| append(source, item, string)),
        Pattern::Either(options) => {
            source.variant(options.len(), &[], &|_, _| true, |source, option| append(source, &options[option], string));
        }
        Pattern::Sequence(parts) => source.shaped(Form::Fields, |source| {
            for part in parts {
                match part {
                    Pattern::Literal(text) => string.push_str(text),
                    _ => append(source, part, string),
                }
            }
        }),
    }
}

/// Records the character itself, so that a token outlives a widened class.
fn member(source: &mut Source, class: &Class) -> char {
    let (at, is_fresh, (low, high)) = (source.position(), source.is_free(), class.bounds());
    let drawn = source.character(low, high);
    if class.contains(drawn) {
        return drawn;
    }
    source.note(Mismatch::OutOfRange);
    let member =
        if is_fresh && source.chooser.rng.chance(128) { any_member(source, class) } else { next_member(class, drawn) };
    source.recorder.tape[at] = Choice::new(Kind::Char, member as i128, low as i128, high as i128);
    member
}

fn any_member(source: &mut Source, class: &Class) -> char {
    let (low, high) = class.ranges[source.chooser.rng.below(class.ranges.len())];
    char::from_u32(low as u32 + source.chooser.rng.up_to(high as u128 - low as u128) as u32).unwrap_or(high)
}

/// The first member after `other` in the order of simplicity, which lets the shrinker search a class by halves.
fn next_member(class: &Class, other: char) -> char {
    let ascii = (char_rank(other as i128)..128).map(|rank| char::from(char_at_rank(rank) as u8));
    let starts = class.ranges.iter().map(|range| range.0).filter(|&start| start > other);
    ascii.chain(starts).find(|&char| class.contains(char)).unwrap_or(class.bounds().1)
}
