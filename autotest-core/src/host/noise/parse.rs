//! Reads `Debug` text into an outline. Any text will do, as a hand-written `Debug` may follow no rules.

use super::outline::{Enclosure, Outline};
use crate::host::{debug_text, scan};

pub(super) fn parse(text: &str) -> Outline {
    // Equal entries of tables then face each other, which spares the search for their partners.
    let text = debug_text::in_natural_order(text);
    item(&mut text.as_str(), None)
}

/// Reads up to the next comma or the `closer`. What has a key is a row of that and the value, so that noise in one
/// leaves the other.
fn item(rest: &mut &str, closer: Option<&str>) -> Outline {
    let mut key = None;
    let mut parts = Vec::new();
    while let Some(next) = rest.chars().next() {
        if closer.is_some_and(|closer| rest.starts_with(closer) || rest.starts_with(", ")) {
            break;
        }
        if let Some(items) = items(rest) {
            parts.push(items);
        } else if matches!(next, '"' | '\'') && scan::opens_quote(rest) {
            let quotation = take(rest, quotation_length(rest, next));
            // A message may hold an id, and its other words still count.
            parts.push(Outline::Row(quotation.split(' ').flat_map(|it| [word(" "), fields(it)]).skip(1).collect()));
        } else {
            let taken = take(rest, word_length(rest, next));
            parts.push(word(taken));
            if key.is_none() && taken.ends_with(':') && rest.starts_with(' ') {
                key = Some(Outline::Row(std::mem::take(&mut parts)));
                take(rest, 1);
            }
        }
    }
    match key {
        Some(key) => Outline::Row(vec![key, word(" "), Outline::Row(parts)]),
        None => Outline::Row(parts),
    }
}

/// Reads what is in brackets, if the text starts with one.
fn items(rest: &mut &str) -> Option<Outline> {
    const ENCLOSURES: [(&str, &str, Enclosure); 4] = [
        ("(", ")", Enclosure::Tuple),
        ("[", "]", Enclosure::List),
        ("{ ", " }", Enclosure::Struct),
        ("{", "}", Enclosure::Table),
    ];
    let (opener, closer, enclosure) = ENCLOSURES.into_iter().find(|(opener, ..)| rest.starts_with(opener))?;
    take(rest, opener.len());
    let mut items = Vec::new();
    while !rest.is_empty() && !rest.starts_with(closer) {
        items.push(item(rest, Some(closer)));
        *rest = rest.strip_prefix(", ").unwrap_or(rest);
    }
    *rest = rest.strip_prefix(closer).unwrap_or(rest);
    Some(Outline::Items(enclosure, items))
}

/// A word of a string. One that is a path, a key or a record may have an id in one field, and the others still count.
fn fields(text: &str) -> Outline {
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, mark) in text.match_indices([',', ';', ':', '/', '|', '&', '?', '#']) {
        // The colon after a label parts nothing.
        if at + 1 < text.len() && !(mark == ":" && is_in_a_time(&text[..at], &text[at + 1..])) {
            parts.extend([word(&text[start..at]), word(mark)]);
            start = at + 1;
        }
    }
    parts.push(word(&text[start..]));
    if start == 0 { word(text) } else { Outline::Row(parts) }
}

/// Whether the texts around a colon make it part of a time of day, which is left out whole.
fn is_in_a_time(before: &str, after: &str) -> bool {
    let is_digit = |char: char| char.is_ascii_digit();
    let (earlier, later) = (before.trim_end_matches(is_digit), after.trim_start_matches(is_digit));
    matches!((before.len() - earlier.len(), after.len() - later.len()), (1 | 2, 2))
        && !earlier.ends_with(char::is_lowercase)
}

fn quotation_length(text: &str, mark: char) -> usize {
    let mut is_escaped = false;
    for (at, char) in text.char_indices().skip(1) {
        if char == mark && !is_escaped {
            return at + 1;
        }
        is_escaped = char == '\\' && !is_escaped;
    }
    text.len()
}

/// A space or a stray mark is a word by itself.
fn word_length(text: &str, first: char) -> usize {
    let is_mark = |char: char| char.is_whitespace() || "()[]{},\"'".contains(char);
    if is_mark(first) { first.len_utf8() } else { text.find(is_mark).unwrap_or(text.len()) }
}

fn word(text: &str) -> Outline {
    Outline::Word(text.to_owned())
}

fn take<'a>(rest: &mut &'a str, length: usize) -> &'a str {
    let (taken, after) = rest.split_at(length);
    *rest = after;
    taken
}
