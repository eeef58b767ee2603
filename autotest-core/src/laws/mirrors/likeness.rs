//! Whether two values agree, where `==` alone cannot say: beside a NaN, across precisions, and for errors without it.

use super::Comparison;
use crate::host::debug_text;
use crate::tape::{Kind, order};
use std::fmt::Debug;
use std::io::ErrorKind;
use std::mem::discriminant;

/// What 128 roundings to `f32` may add up to, as a share of the largest number involved.
const ROUNDING: f64 = 128.0 * f32::EPSILON as f64;

/// Names in an error's text that are no variant of the user's: the forms of an `io::Error`, and whether it has a source.
const INCIDENTAL_NAMES: [&str; 7] = ["Os", "Kind", "Custom", "Error", "Other", "Some", "None"];

#[allow(clippy::eq_op, reason = "that is the question")]
fn holds_a_nan<T: PartialEq + ?Sized>(value: &T) -> bool {
    value != value
}

/// `None` if both hold a NaN, as one NaN makes a whole collection unequal to everything.
pub(crate) fn are_equal<A: PartialEq<B> + PartialEq + ?Sized, B: PartialEq + ?Sized>(a: &A, b: &B) -> Option<bool> {
    let is_equal = a == b;
    (is_equal || !holds_a_nan(a) || !holds_a_nan(b)).then_some(is_equal)
}

/// Beside a NaN, the text tells whether the rest agrees.
pub(crate) fn are_alike<T: PartialEq + Debug + ?Sized>(a: &T, b: &T) -> bool {
    are_equal(a, b).unwrap_or_else(|| debug_text::is_same(&text(&a), &text(&b)))
}

/// The same for two types, whose texts have only their values in common. `None` if one shows more of itself.
pub(crate) fn hold_the_same<A, B>(a: &A, b: &B) -> Option<bool>
where
    A: PartialEq<B> + PartialEq + Debug + ?Sized,
    B: PartialEq + Debug + ?Sized,
{
    are_equal(a, b).or_else(|| {
        let texts = [text(&a), text(&b)].map(|text| debug_text::sorted(&text));
        let are_lists = texts.iter().all(|text| text.starts_with('['));
        let [a, b] = texts.each_ref().map(|text| values(text));
        (are_lists || a.len() == b.len()).then_some(a == b)
    })
}

/// Its `Debug` text, with no sign on a zero.
fn text(value: &dyn Debug) -> String {
    let text = debug_text::of(value);
    let mut parts = text.split("-0.0");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, rest| text + if rest.starts_with(char::is_numeric) { "-0.0" } else { "0.0" } + rest)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_.-".contains(letter)
}

/// The words, numbers, strings and marks of a `Debug` text.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let mut is_escaped = false;
        let closes = |letter: char| {
            let was_escaped = is_escaped;
            is_escaped = !was_escaped && letter == '\\';
            !was_escaped && letter == first
        };
        let length = match first {
            '"' | '\'' => rest[1..].find(closes).map_or(1, |inside| inside + 2),
            _ if is_in_word(first) => rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

fn is_literal(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit() || "\"'-".contains(first))
}

/// The tokens without the marks, and without the names of types and fields.
fn values(text: &str) -> Vec<&str> {
    let tokens = tokens(text);
    let is_name = |at: usize| matches!(tokens.get(at + 1), Some(&("(" | "{" | ":")));
    let is_value = |&at: &usize| is_literal(tokens[at]) || (tokens[at].starts_with(is_in_word) && !is_name(at));
    (0..tokens.len()).filter(is_value).map(|at| tokens[at]).collect()
}

/// Anything but an enum has one variant.
pub(crate) fn is_same_variant<E>(a: &E, b: &E) -> bool {
    discriminant(a) == discriminant(b)
}

/// Whether two errors are of the same variant at each depth. Their messages and numbers need not be the same.
pub(crate) fn are_same_variants<E: Debug>(a: &E, b: &E) -> bool {
    is_same_variant(a, b) && !differ_in_an_inner_variant(&debug_text::of(a), &debug_text::of(b))
}

fn differ_in_an_inner_variant(a: &str, b: &str) -> bool {
    let (a, b) = (tokens(a), tokens(b));
    let differ = |(a, b): (&&str, &&str)| a != b && !(is_literal(a) && is_literal(b));
    let Some(at) = a.iter().zip(&b).position(differ).filter(|&at| at > 0) else { return false };
    // Some errors show a sentence, in which any word may have a capital.
    let is_variant = |tokens: &[&str]| {
        (tokens[0] == "[" || matches!(tokens.get(1), Some(&("(" | "{"))))
            && matches!(tokens[at - 1..], ["(" | "[" | ":" | ",", _, "(" | "{" | ")" | "]" | "}" | ",", ..])
            && tokens[at].starts_with(char::is_uppercase)
            && !INCIDENTAL_NAMES.contains(&tokens[at])
    };
    is_variant(&a) && is_variant(&b)
}

/// `Other` says nothing of the kind.
pub(crate) fn are_same_kind(a: ErrorKind, b: ErrorKind) -> bool {
    a == b || a == ErrorKind::Other || b == ErrorKind::Other
}

impl Comparison<'_> {
    /// Whether two numbers are as near as `f32` can keep them. What has cancelled out of a sum still leaves its
    /// rounding behind, so all the numbers of the case count.
    pub(crate) fn are_near(&self, a: f64, b: f64) -> bool {
        let source = &self.context.source;
        let drawn = source.tape().iter().filter_map(|choice| match choice.kind {
            Kind::Int => Some(choice.value as f64),
            Kind::Float => Some(order::float(choice.value)),
            _ => None,
        });
        let is_within = |size: f64| size.is_finite() && (a - b).abs() <= size.abs() * ROUNDING;
        let is_same = a as f32 == b as f32 || (a.is_nan() && b.is_nan());
        let may_have_overflowed = self.terms.sets_overflows_aside && source.recorder.drew_extreme;
        is_same || may_have_overflowed || [a, b, 1.0].into_iter().chain(drawn).any(is_within)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_told_from_names() {
        let text = r#"Point { x: NaN, y: Some(-1.5e-7), tags: {"a\"(": None}, mark: '\'' }"#;
        assert_eq!(values(text), ["NaN", "-1.5e-7", r#""a\"(""#, "None", r"'\''"]);
    }

    #[test]
    fn only_a_variant_tells_two_errors_apart() {
        assert!(differ_in_an_inner_variant("Refused(3, Frozen)", "Refused(4, NoFunds { missing: 1 })"));
        assert!(differ_in_an_inner_variant(r#"E { text: "a", kind: Full }"#, r#"E { text: "b", kind: Empty }"#));
        for (a, b) in [
            (r#"Invalid("Empty")"#, r#"Invalid("Long")"#),
            ("Io(Os { code: 2 })", "Io(Kind(NotFound))"),
            ("Failed { source: Some(Timeout) }", "Failed { source: None }"),
            ("Empty", "Underflow"),
            ("cannot pay: Frozen, try later", "cannot pay: Locked, try later"),
        ] {
            assert!(!differ_in_an_inner_variant(a, b), "{a} and {b}");
        }
    }
}
