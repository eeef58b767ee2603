//! The calls of a case and their arguments, as far as they can be written before it is known where.

use super::{Definition, FunctionSketch};

/// A value.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Term {
    /// One that cannot be written.
    #[default]
    Unknown,
    /// Code that means the same anywhere.
    Literal(String),
    String(String),
    /// Terms with commas between them, and this code around them.
    Around(&'static str, Vec<Term>, &'static str),
    /// The compiler's name for its type, its variant or nothing, and its fields.
    Derived(&'static Definition, &'static str, &'static str, Vec<(&'static str, Term)>),
    Handle(HandleTerm),
    /// The compiler's name for its type, and the calls that made it.
    Built(&'static str, Vec<Invocation>),
}

/// A value that an earlier call returned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HandleTerm {
    pub(crate) position: usize,
    /// How many values of its type come before it in the same result.
    pub(crate) part: usize,
    pub(crate) type_name: &'static str,
    pub(crate) is_clone: bool,
    /// A model has its own value for it.
    pub(crate) is_paired: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Callee {
    #[default]
    Unknown,
    Default,
    /// The value is the one argument.
    Generated,
    Function(&'static FunctionSketch),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Invocation {
    pub(crate) callee: Callee,
    pub(crate) arguments: Vec<Term>,
    /// Whether it gave an `Err` or a `None`. Absent if it did not return.
    pub(crate) is_refused: Option<bool>,
}

/// What a model gave for a call.
#[derive(Debug, Clone)]
pub(crate) struct ModelResult {
    pub position: usize,
    /// The compiler's names for the results of both sides, and for their items if they were walked.
    pub types: [&'static str; 2],
    pub items: Option<[&'static str; 2]>,
}

/// What a case has shown besides its calls.
#[derive(Debug, Clone, Default)]
pub(crate) struct Aftermath {
    /// The positions of the calls whose results were kept to the end.
    pub held: Vec<usize>,
    pub model_results: Vec<ModelResult>,
    /// It did what calls in a row do not: a task ran between them, or one was taken back.
    pub is_more_than_calls: bool,
}

impl Term {
    pub(crate) const BOX: &str = "Box::new(";
    pub(crate) const SOME: &str = "Some(";
    pub(crate) const VEC: &str = "vec![";

    pub(crate) fn of(code: impl Into<String>) -> Self {
        Self::Literal(code.into())
    }

    /// A call with one argument.
    pub(crate) fn inside(self, open: &'static str) -> Self {
        Self::Around(open, vec![self], ")")
    }

    pub(crate) fn optional(value: Option<Self>) -> Self {
        value.map_or_else(|| Self::of("None"), |value| value.inside(Self::SOME))
    }
}
