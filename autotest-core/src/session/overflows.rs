//! The cases that are set aside, as an extreme number made them overflow.

use super::subject::Subject;
use crate::draw::{Input, Mode};
use crate::plan::{Failure, FailureKind, Stop};
use crate::tape::{Choice, Kind};

/// How many of them are tried again without the extremes.
const MOST_CHECKED: u64 = 8;

#[derive(Default)]
pub(super) struct Overflows {
    count: u64,
    first: Option<Failure>,
}

impl Overflows {
    /// Whether the failure of the case just run is set aside. If so, it is counted.
    pub(super) fn set_aside(&mut self, subject: &Subject, failure: &Failure) -> bool {
        let is_set_aside = subject.sets_aside(failure);
        if is_set_aside {
            self.count += 1;
            self.first.get_or_insert_with(|| failure.clone());
        }
        is_set_aside
    }

    /// The failure of the case just run, unless it is set aside and goes away without its extremes.
    pub(super) fn sift(&mut self, subject: &mut Subject, failure: Failure) -> Option<Failure> {
        if !self.set_aside(subject, &failure) {
            return Some(failure);
        }
        if self.count > MOST_CHECKED {
            return None;
        }
        let tamed = |choice: &Choice| Choice {
            value: if choice.extreme { (choice.kind == Kind::Int).into() } else { choice.value },
            ..*choice
        };
        let tape: Vec<Choice> = subject.tape().iter().map(tamed).collect();
        match subject.try_case(&Input::following(&tape, Mode::Shrink), None) {
            Some(Stop::Failed(failure)) if !subject.runner.source().recorder.drew_extreme => Some(failure),
            _ => None,
        }
    }

    pub(super) fn warning(&self) -> Option<String> {
        let FailureKind::Panic(panic, _) = &self.first.as_ref()?.kind else { return None };
        Some(format!(
            "set aside {} of its cases for overflowing at an extreme number ({:?} at {}). `extremes = fail` makes \
             that a failure.",
            self.count,
            panic.message.lines().next().unwrap_or_default(),
            panic.location.as_deref().unwrap_or("an unknown place"),
        ))
    }
}
