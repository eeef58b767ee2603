//! Finding a failing tape and making it small. It knows nothing of types, laws or reports.

mod change_rates;
mod corpus;
mod discoveries;
mod mutation;
mod pairs;
mod search;
mod shrink;
mod substitution;
#[cfg(test)]
mod tests;
mod texts;
mod variation;

pub(crate) use search::{Limits, Search};
pub(crate) use shrink::Shrinker;

use crate::draw::{Constants, Feedback, Input};
use crate::tape::Choice;

/// Whatever turns choices into a verdict.
pub(crate) trait Target {
    fn run(&mut self, input: &Input, gate: Option<Gate<'_>>) -> Run<'_>;

    /// The values that stand in its code.
    fn constants(&self) -> &Constants;
}

/// Asked before each call, with its position and the tape up to it. A no ends the run.
pub(crate) type Gate<'a> = &'a mut dyn FnMut(usize, &[Choice]) -> bool;

/// What came of one input.
pub(crate) struct Run<'a> {
    pub outcome: Outcome,
    pub tape: &'a [Choice],
    pub feedback: &'a Feedback,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Passed,
    Failed(Bug),
    /// The case shows nothing either way.
    Invalid,
    /// The gate said no.
    Gated,
}

/// What the engine knows of a failure.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Bug {
    /// Equal for failures that are, as far as can be told, the same bug.
    pub id: u64,
    /// It came in calls that a report cannot show, so any other case of it is better.
    pub is_hidden: bool,
    /// It comes only where the state is watched.
    pub needs_watching: bool,
}
