//! Reduces a regular expression to the parts that strings are made from, or says why it cannot be.

use crate::draw::UNBOUNDED;
use regex_syntax::hir::{self, Hir, HirKind, Look};

/// The most bytes that a pattern's shortest match may have.
const LONGEST: usize = 1 << 16;

pub(super) enum Pattern {
    Literal(String),
    Class(Class),
    Repeat { least: usize, most: usize, item: Box<Pattern> },
    Either(Vec<Pattern>),
    Sequence(Vec<Pattern>),
}

/// A set of characters that is not empty.
pub(super) struct Class {
    /// Inclusive, in order and apart.
    pub ranges: Vec<(char, char)>,
}

impl Class {
    pub(super) fn bounds(&self) -> (char, char) {
        (self.ranges[0].0, self.ranges[self.ranges.len() - 1].1)
    }

    pub(super) fn contains(&self, char: char) -> bool {
        self.ranges.get(self.ranges.partition_point(|range| range.1 < char)).is_some_and(|range| range.0 <= char)
    }
}

/// Whether a part is sure to begin where the string begins, and to end where it ends.
#[derive(Clone, Copy)]
struct Place {
    is_first: bool,
    is_last: bool,
}

impl Pattern {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let hir = regex_syntax::parse(text).map_err(|error| match error {
            // Their own texts point at the pattern with carets, which a report's wrapping would misplace.
            regex_syntax::Error::Parse(error) => at_column(error.kind(), error.span()),
            regex_syntax::Error::Translate(error) => at_column(error.kind(), error.span()),
            error => error.to_string(),
        })?;
        Self::of(&hir, Place { is_first: true, is_last: true })
    }

    fn of(hir: &Hir, place: Place) -> Result<Self, String> {
        if hir.properties().minimum_len().is_some_and(|length| length > LONGEST) {
            return Err(format!("it asks for more than {LONGEST} bytes"));
        }
        Ok(match hir.kind() {
            HirKind::Empty => Self::Literal(String::new()),
            HirKind::Literal(bytes) => Self::Literal(String::from_utf8(bytes.0.to_vec()).map_err(|e| e.to_string())?),
            HirKind::Class(class) => Self::Class(characters(class)?),
            HirKind::Look(look) => check(*look, place).map(|()| Self::Literal(String::new()))?,
            HirKind::Capture(group) => Self::of(&group.sub, place)?,
            HirKind::Repetition(repeat) => {
                let (least, most) = (repeat.min as usize, repeat.max.map_or(UNBOUNDED, |most| most as usize));
                if least > LONGEST {
                    return Err(format!("it asks for more than {LONGEST} repeats"));
                }
                let place = if most > 1 { Place { is_first: false, is_last: false } } else { place };
                Self::Repeat { least, most, item: Box::new(Self::of(&repeat.sub, place)?) }
            }
            HirKind::Alternation(options) => {
                Self::Either(options.iter().map(|option| Self::of(option, place)).collect::<Result<_, _>>()?)
            }
            HirKind::Concat(parts) => {
                let are_empty = |parts: &[Hir]| parts.iter().all(|part| part.properties().maximum_len() == Some(0));
                let part = |at: usize| {
                    let is_first = place.is_first && are_empty(&parts[..at]);
                    Self::of(&parts[at], Place { is_first, is_last: place.is_last && are_empty(&parts[at + 1..]) })
                };
                Self::Sequence((0..parts.len()).map(part).collect::<Result<_, _>>()?)
            }
        })
    }
}

fn at_column(cause: &impl std::fmt::Display, span: &regex_syntax::ast::Span) -> String {
    format!("{cause} (at character {})", span.start.column)
}

fn characters(class: &hir::Class) -> Result<Class, String> {
    let ranges: Vec<(char, char)> = match class {
        hir::Class::Unicode(class) => class.iter().map(|range| (range.start(), range.end())).collect(),
        // The parser has refused bytes beyond ASCII.
        hir::Class::Bytes(class) => class.iter().map(|range| (range.start().into(), range.end().into())).collect(),
    };
    if ranges.is_empty() { Err("it has a class that no character is in".to_owned()) } else { Ok(Class { ranges }) }
}

/// Accepts the assertions that hold whatever is drawn.
fn check(look: Look, place: Place) -> Result<(), String> {
    let cause = match look {
        Look::Start | Look::StartLF | Look::StartCRLF if place.is_first => return Ok(()),
        Look::End | Look::EndLF | Look::EndCRLF if place.is_last => return Ok(()),
        Look::Start | Look::StartLF | Look::StartCRLF => {
            "`^` and `\\A` are supported only where nothing can come before"
        }
        Look::End | Look::EndLF | Look::EndCRLF => "`$` and `\\z` are supported only where nothing can come after",
        _ => "word boundaries such as `\\b` are not supported. Write out the characters on each side",
    };
    Err(cause.to_owned())
}
