//! Leaving the input for a while: to follow choices recorded earlier, or to try a draw that may give up.

use super::cursor::Window;
use super::{Mismatch, Mode, Source};
use crate::host::Interruption;
use crate::tape::{Choice, subtree};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Where the input was when something else began to be followed, to be handed to [`Source::resume`].
#[derive(Clone, Copy)]
pub(crate) struct Detour {
    window: Window,
    length: usize,
    by_recorded_position: bool,
    is_echoing: bool,
}

impl Source {
    fn detour(&self) -> Detour {
        Detour {
            window: self.cursor.window,
            length: self.cursor.input.len(),
            by_recorded_position: self.handles.by_recorded_position,
            is_echoing: self.cursor.is_echoing,
        }
    }

    /// Follows a copy of the choices recorded at `at`.
    pub(crate) fn follow_own(&mut self, at: usize) -> Detour {
        let detour = self.detour();
        self.cursor.push(subtree(&self.recorder.tape, at));
        self.handles.by_recorded_position = true;
        detour
    }

    pub(crate) fn resume(&mut self, detour: Detour) {
        self.cursor.input.truncate(detour.length);
        (self.cursor.window, self.cursor.is_echoing) = (detour.window, detour.is_echoing);
        self.handles.by_recorded_position = detour.by_recorded_position;
    }

    pub(crate) fn following_own<T>(&mut self, at: usize, draw: impl FnOnce(&mut Self) -> T) -> T {
        let detour = self.follow_own(at);
        let value = draw(self);
        self.resume(detour);
        value
    }

    /// Has `draw` follow choices that were made up for it.
    pub(crate) fn following<T>(&mut self, choices: &[Choice], draw: impl FnOnce(&mut Self) -> T) -> T {
        let (detour, mutation) = (self.detour(), std::mem::take(&mut self.chooser.style.mutation));
        self.cursor.push(choices);
        self.cursor.is_echoing = false;
        let value = draw(self);
        self.chooser.style.mutation = mutation;
        self.resume(detour);
        value
    }

    /// Runs `draw`. If a generator gives up inside it, only the call is lost and not the case.
    pub(crate) fn attempt<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (mut draw, mut value) = (Some(draw), None);
        self.catch_discard(&mut |source| value = draw.take().map(|draw| draw(source)));
        value
    }

    fn catch_discard(&mut self, draw: &mut dyn FnMut(&mut Self)) {
        let (detour, style, recorder) = (self.detour(), self.chooser.style, &self.recorder);
        let (depth, building, generating) = (recorder.depth, recorder.building, recorder.generating.len());
        let Err(payload) = catch_unwind(AssertUnwindSafe(|| draw(self))) else { return };
        self.skip = match payload.downcast_ref() {
            Some(Interruption::Discard(skip)) => *skip,
            _ => resume_unwind(payload),
        };
        self.resume(detour);
        self.recorder.generating.truncate(generating);
        (self.recorder.depth, self.recorder.building, self.chooser.style) = (depth, building, style);
    }

    /// Draws the arguments of the call recorded at `at` once more, without recording them.
    pub(crate) fn again<T>(&mut self, at: usize, draw: impl FnOnce(&mut Self) -> T) -> (T, Option<Mismatch>) {
        self.value_again(at, |source| {
            source.cursor.window.next += 1;
            draw(source)
        })
    }

    /// The same for one value.
    pub(crate) fn value_again<T>(&mut self, at: usize, draw: impl FnOnce(&mut Self) -> T) -> (T, Option<Mismatch>) {
        let (length, wording, cursor) = (self.position(), self.recorder.wording.take(), &mut self.cursor);
        let (mode, outer, ties) =
            (std::mem::replace(&mut cursor.mode, Mode::Again), cursor.mismatch.take(), cursor.ties.take());
        let value = self.following_own(at, draw);
        self.rewind(length);
        (self.cursor.mode, self.cursor.ties, self.recorder.wording) = (mode, ties, wording);
        (value, std::mem::replace(&mut self.cursor.mismatch, outer))
    }
}
