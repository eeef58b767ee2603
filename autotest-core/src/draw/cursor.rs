//! Reads the tape that a source follows.

use super::ties::Ties;
use crate::tape::{Choice, Kind, end_of};

/// What a source does where the tape that it follows does not fit, or has run out.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum Mode {
    /// Choose at random.
    Search,
    /// Choose the nearest or the simplest value.
    Shrink,
    /// Note a mismatch. Variants and operations are found by name.
    Token,
    /// Note a mismatch. The tape was recorded by this very program.
    #[default]
    Again,
}

/// Why a tape no longer gives the case that it recorded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Mismatch {
    Shape,
    OutOfRange,
    UnknownName,
    NoHandle,
    OtherValue,
    OtherOrder,
}

/// The part of the input that the open container has yet to read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Window {
    pub next: usize,
    pub end: usize,
}

#[derive(Default)]
pub(crate) struct Cursor {
    pub mode: Mode,
    /// The first that was met.
    pub mismatch: Option<Mismatch>,
    pub window: Window,
    pub(super) input: Vec<Choice>,
    /// The choices being followed were made for another value, which may allow what this one does not.
    pub(super) is_echoing: bool,
    /// Present while numbers are tied to the state.
    pub(super) ties: Option<Ties>,
}

impl Cursor {
    pub(super) fn follow(&mut self, tape: &[Choice]) {
        self.input.clear();
        self.push(tape);
        (self.mismatch, self.is_echoing) = (None, false);
    }

    /// Reads `choices` from here on, and keeps the earlier input to come back to.
    pub(super) fn push(&mut self, choices: &[Choice]) {
        let next = self.input.len();
        self.input.extend_from_slice(choices);
        self.window = Window { next, end: self.input.len() };
    }

    #[inline(always)]
    pub(super) fn is_following(&self) -> bool {
        self.window.next < self.window.end
    }

    #[inline(always)]
    pub(super) fn is_free(&self) -> bool {
        self.window.next >= self.window.end && matches!(self.mode, Mode::Search)
    }

    pub(crate) fn upcoming(&self) -> Option<&Choice> {
        if self.is_following() { Some(&self.input[self.window.next]) } else { None }
    }

    /// The next choice with its descendants, or nothing.
    pub(crate) fn upcoming_tree(&self) -> &[Choice] {
        if self.is_following() { crate::tape::subtree(&self.input, self.window.next) } else { &[] }
    }

    pub(super) fn skip(&mut self) {
        self.window.next += self.upcoming_tree().len();
    }

    pub(super) fn note(&mut self, mismatch: Mismatch) {
        if matches!(self.mode, Mode::Token | Mode::Again) {
            self.mismatch.get_or_insert(mismatch);
        }
    }

    /// Consumes the next choice, and gives it if it is of this kind.
    pub(super) fn take(&mut self, kind: Kind) -> Option<Choice> {
        let choice = self.upcoming().copied();
        self.skip();
        match choice {
            Some(choice) if choice.kind == kind => Some(choice),
            _ => {
                self.note(Mismatch::Shape);
                // A number that moved to another operation, or whose handle is gone, is still a good guess.
                let number = choice?.number().filter(|_| kind.is_number())?;
                Some(Choice::new(kind, number, number, number))
            }
        }
    }

    /// Goes on with the children of the next choice if it is of this kind, and gives the window to return to.
    pub(super) fn descend(&mut self, kind: Kind) -> Window {
        let Window { next, end } = self.window;
        if next >= end {
            self.note(Mismatch::Shape);
            return self.window;
        }
        let (fits, past) = (self.input[next].kind == kind, end_of(&self.input, next));
        if !fits {
            self.note(Mismatch::Shape);
        }
        self.window = Window { next: if fits { next + 1 } else { past }, end: past };
        Window { next: past, end }
    }
}

impl Mismatch {
    /// Completes "call 3 of the token …".
    pub(crate) fn cause(self) -> &'static str {
        match self {
            Self::Shape => "now takes other arguments",
            Self::OutOfRange => "has a value that its range now rules out",
            Self::UnknownName => "names a method or an enum variant that is gone",
            Self::NoHandle => "uses a value that the earlier call no longer returns",
            Self::OtherValue => "has a custom generator that now gives another value",
            Self::OtherOrder => "now takes its arguments, or their fields, in another order",
        }
    }
}
