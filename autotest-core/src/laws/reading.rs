//! A value read from the state before and after a step.

use crate::plan::Lens;
use crate::run::{Case, Verdict};
use std::any::Any;

pub(super) struct Reading {
    pub lens: Lens,
    old: Option<Box<dyn Any>>,
    new: Option<Box<dyn Any>>,
    /// The `since` of a step that may take over the new value as its old one.
    carries_to: usize,
    /// How the old value looked when it was read.
    text: Option<String>,
}

impl Reading {
    pub(super) fn new(lens: &Lens) -> Self {
        Self { lens: lens.clone(), old: None, new: None, carries_to: 0, text: None }
    }

    /// A new case has begun.
    pub(super) fn forget(&mut self) {
        self.carries_to = 0;
    }

    /// Reads the value before a step, unless it is still known from after the last one.
    #[inline]
    pub(super) fn before(&mut self, case: &Case) {
        if self.carries_to == case.step.since && !case.has_arguments() {
            std::mem::swap(&mut self.old, &mut self.new);
        } else {
            self.lens.read(case.state(), case.arguments(), &mut self.old);
        }
        if let (true, Some(old)) = (self.lens.traits.may_share, &self.old) {
            self.text = case.note_snapshot(&self.lens.traits, &**old);
        }
    }

    /// Reads the value after the step, and gives the one before it and that.
    #[inline]
    pub(super) fn after(&mut self, case: &mut Case) -> Verdict<(&dyn Any, &dyn Any)> {
        if self.lens.traits.may_share {
            if case.snapshots_share() {
                case.recall()?;
                self.lens.read(case.old(), case.arguments(), &mut self.old);
            } else if let Some(old) = &self.old {
                case.verify_snapshot(&self.lens.traits, &**old, &self.text)?;
            }
        }
        self.lens.read(case.state(), case.arguments(), &mut self.new);
        self.carries_to = case.history.len();
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => Ok((&**old, &**new)),
            _ => unreachable!("a measure reads a value, before a step as after it"),
        }
    }

    /// "… was 6 and became 5", of the latest step.
    pub(super) fn movement(&self) -> String {
        format!("{} was {} and became {}", self.lens.words, self.show(&self.old), self.latest())
    }

    pub(super) fn latest(&self) -> String {
        self.show(&self.new)
    }

    fn show(&self, value: &Option<Box<dyn Any>>) -> String {
        value.as_deref().map(|value| self.lens.traits.show(value)).unwrap_or_default()
    }
}
