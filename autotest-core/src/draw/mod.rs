//! Where generators get their choices: from a tape being followed, or from the chooser. Every choice is recorded.

mod arguments;
mod chooser;
mod constants;
mod cursor;
mod detour;
pub(crate) mod effects;
mod feedback;
mod fingerprint;
mod folders;
mod handles;
mod input;
mod keys;
mod leaves;
mod observer;
mod pen;
mod recorder;
mod rng;
mod siblings;
mod span;
mod structure;
mod ties;
mod totals;

pub(crate) use arguments::Argument;
pub(crate) use chooser::{Chooser, Origin, StepChooser};
pub use constants::Constants;
pub(crate) use cursor::{Mismatch, Mode};
pub(crate) use feedback::{Contest, Feature, Feedback, Meeting, Sighting};
pub use handles::Cloner;
pub(crate) use handles::Handles;
pub(crate) use input::{Input, Profile, Watching};
pub use pen::{Pen, Spell, Speller};
pub(crate) use rng::Rng;
pub(crate) use span::Span;
pub(crate) use structure::UNBOUNDED;

use crate::host::Skip;
use crate::tape::Choice;
use cursor::Cursor;
use recorder::Recorder;
use std::any::{Any, TypeId};
use std::sync::Arc;

/// Makes values of the types that say how, by their own constructors and calls.
pub(crate) trait Builder: Sync {
    fn can_build(&self, id: TypeId) -> bool;

    /// `None` if no constructor gave a value.
    fn build(&self, id: TypeId, source: &mut Source) -> Option<Box<dyn Any>>;
}

/// Supplies the choices that generators turn into values.
///
/// The choices are recorded, so whatever is built from them can be shrunk and replayed.
pub struct Source {
    pub(crate) cursor: Cursor,
    pub(crate) recorder: Recorder,
    pub(crate) chooser: Chooser,
    pub(crate) handles: Handles,
    pub(crate) folders: folders::Folders,
    key: keys::SharedKey,
    pub(crate) builder: Option<&'static dyn Builder>,
    /// Why a call was last passed over.
    pub(crate) skip: Skip,
    /// The types that a closure has been lent to change, and that nothing makes.
    pub(crate) never_written: Vec<&'static str>,
}

/// An open container, to be handed to [`Source::close`].
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub at: usize,
    outer: cursor::Window,
}

impl Source {
    pub(crate) fn new(constants: Arc<Constants>) -> Self {
        Self {
            cursor: Cursor::default(),
            recorder: Recorder::default(),
            chooser: Chooser::new(constants),
            handles: Handles::default(),
            folders: folders::Folders::default(),
            key: keys::SharedKey::default(),
            builder: None,
            skip: Skip::Requires,
            never_written: Vec::new(),
        }
    }

    /// Starts a case. Its choices depend on nothing but `input` and what the code under test does.
    pub(crate) fn begin(&mut self, input: &Input, narrated: bool) {
        self.follow(input.tape.as_deref().unwrap_or(&[]));
        self.cursor.mode = input.mode;
        self.cursor.ties = (input.profile.watching == Watching::Tied).then(ties::Ties::default);
        self.recorder.begin(narrated);
        self.chooser.begin(input);
        self.begin_key(input);
        self.handles.by_recorded_position = false;
    }

    /// Starts a new recording, with `tape` to follow.
    pub(crate) fn follow(&mut self, tape: &[Choice]) {
        self.cursor.follow(tape);
        self.recorder.depth = 0;
        self.rewind(0);
    }

    pub(crate) fn tape(&self) -> &[Choice] {
        &self.recorder.tape
    }

    /// Where the next choice will be recorded.
    pub(crate) fn position(&self) -> usize {
        self.recorder.tape.len()
    }

    /// Whether the open container has choices left to follow.
    pub(crate) fn is_following(&self) -> bool {
        self.cursor.is_following()
    }

    /// Whether the case is being put into words.
    pub(crate) fn is_narrated(&self) -> bool {
        self.recorder.wording.is_some()
    }

    pub(crate) fn is_searching(&self) -> bool {
        matches!(self.cursor.mode, Mode::Search)
    }

    /// Whether the next choice will be a random one, so that trying again could give another value.
    pub(crate) fn is_free(&self) -> bool {
        self.cursor.is_free()
    }

    /// The chooser, if the next choice is up to it.
    #[allow(dead_code, reason = "only generators for other crates aim their values")]
    pub(crate) fn free_chooser(&mut self) -> Option<&mut Chooser> {
        self.is_free().then_some(&mut self.chooser)
    }

    /// Notes that the followed tape no longer fits.
    pub(crate) fn note(&mut self, mismatch: Mismatch) {
        self.cursor.note(mismatch);
    }

    /// Records a choice that a generator has made by itself.
    pub(crate) fn record(&mut self, choice: Choice) {
        self.recorder.tape.push(choice);
    }

    /// Has the tape say what became of the choice at `at`.
    pub(crate) fn amend(&mut self, at: usize, value: i128) {
        self.recorder.tape[at].value = value;
    }

    /// Forgets what was recorded from `at` on.
    pub(crate) fn rewind(&mut self, at: usize) {
        self.recorder.tape.truncate(at);
        self.chooser.earlier.forget_from(at);
    }

    /// Records `choice` as a container, and follows the children of the next input if that is of the same kind.
    #[inline]
    pub(crate) fn open(&mut self, choice: Choice) -> Frame {
        Frame { outer: self.cursor.descend(choice.kind), at: self.recorder.open(choice) }
    }

    #[inline]
    pub(crate) fn close(&mut self, frame: Frame) {
        if self.cursor.is_following() {
            self.cursor.note(Mismatch::Shape);
        }
        self.recorder.close(frame.at);
        self.cursor.window = frame.outer;
    }

    /// Closes a call that can be made, and forgets any other.
    #[inline(always)]
    pub(crate) fn close_if(&mut self, can_be_made: bool, frame: Frame) {
        if can_be_made { self.close(frame) } else { self.abandon(frame) }
    }

    /// Leaves a container and forgets it.
    pub(crate) fn abandon(&mut self, frame: Frame) {
        self.rewind(frame.at);
        self.cursor.window = frame.outer;
        self.recorder.depth -= 1;
        if let (0, Some(wording)) = (self.recorder.building, &mut self.recorder.wording) {
            **wording = arguments::Wording::default();
        }
    }
}
