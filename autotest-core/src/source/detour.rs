//! Leaving the input for a while: to follow choices recorded earlier, or to try a draw that may give up.

use super::{Misfit, Mode, Source};
use crate::tape::Choice;
use crate::trial::Stop;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Where the input was when something else began to be followed, to be handed to [`Source::resume`].
#[derive(Clone, Copy)]
pub(super) struct Detour {
    next: usize,
    end: usize,
    length: usize,
    by_recorded_position: bool,
    is_echoing: bool,
}

impl Source {
    fn detour(&self) -> Detour {
        let (by_recorded_position, is_echoing) = (self.handles.by_recorded_position, self.is_echoing);
        Detour { next: self.next, end: self.end, length: self.input.len(), by_recorded_position, is_echoing }
    }

    /// Follows a copy of the choices recorded at `at`.
    pub(super) fn follow_own(&mut self, at: usize) -> Detour {
        let detour = self.detour();
        self.input.extend_from_slice(crate::tape::subtree(&self.tape, at));
        (self.next, self.end, self.handles.by_recorded_position) = (detour.length, self.input.len(), true);
        detour
    }

    pub(super) fn resume(&mut self, detour: Detour) {
        self.input.truncate(detour.length);
        self.is_echoing = detour.is_echoing;
        (self.next, self.end, self.handles.by_recorded_position) =
            (detour.next, detour.end, detour.by_recorded_position);
    }

    pub(super) fn following_own<T>(&mut self, at: usize, draw: impl FnOnce(&mut Self) -> T) -> T {
        let detour = self.follow_own(at);
        let value = draw(self);
        self.resume(detour);
        value
    }

    /// Has `draw` follow choices that were made up for it.
    pub(super) fn following<T>(&mut self, choices: &[Choice], draw: impl FnOnce(&mut Self) -> T) -> T {
        let (detour, mutation) = (self.detour(), std::mem::take(&mut self.style.mutation));
        self.input.extend_from_slice(choices);
        (self.next, self.end, self.is_echoing) = (detour.length, self.input.len(), false);
        let value = draw(self);
        self.style.mutation = mutation;
        self.resume(detour);
        value
    }

    /// Runs `draw`. If a generator gives up inside it, only the call is lost and not the case.
    pub(crate) fn attempt<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let detour = self.detour();
        let nesting = (self.depth, self.building, self.generating.len(), self.style);
        let payload = match catch_unwind(AssertUnwindSafe(|| draw(self))) {
            Ok(value) => return Some(value),
            Err(payload) => payload,
        };
        self.skip = match payload.downcast_ref::<Stop>() {
            Some(Stop::Discarded(skip)) => *skip,
            _ => resume_unwind(payload),
        };
        self.resume(detour);
        self.generating.truncate(nesting.2);
        (self.depth, self.building, self.style) = (nesting.0, nesting.1, nesting.3);
        None
    }

    /// Draws the arguments of the call recorded at `at` once more, without recording them.
    pub(crate) fn again<T>(&mut self, at: usize, draw: impl FnOnce(&mut Self) -> T) -> (T, Option<Misfit>) {
        let outer = (self.mode, self.misfit.take(), self.spoken.take(), self.tape.len(), self.ties.take());
        self.mode = Mode::Again;
        let value = self.following_own(at, |source| {
            source.next += 1;
            draw(source)
        });
        let misfit = self.misfit;
        self.rewind(outer.3);
        (self.mode, self.misfit, self.spoken, self.ties) = (outer.0, outer.1, outer.2, outer.4);
        (value, misfit)
    }
}
