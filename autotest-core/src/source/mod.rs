//! Where generators get their choices: from a tape being followed, or at random. Every choice is recorded.
//!
//! This is the hot path, and `cargo test` does not optimise it, so it prefers plain loops and matches.

mod arguments;
mod compose;
mod constants;
mod detour;
mod dice;
mod floats;
mod handles;
mod numbers;
mod seen;
mod siblings;
mod span;
mod structure;
mod text;
mod ties;
mod waits;

pub(crate) use arguments::{Argument, Spoken};
pub use constants::Constants;
pub(crate) use dice::{Dice, Style, scale};
pub(crate) use handles::Handles;
pub(crate) use span::Span;
pub(crate) use structure::UNBOUNDED;

use crate::tape::{Choice, Kind, end_of, order};
use crate::trial::Script;
use std::any::TypeId;
use std::sync::Arc;

/// What a source does where the tape that it follows does not fit, or has run out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// Choose at random.
    Search,
    /// Choose the nearest or the simplest value.
    Shrink,
    /// Note a misfit. Variants and operations are found by name.
    Token,
    /// Note a misfit. The tape was recorded by this very program.
    Again,
}

/// Why a tape no longer gives the case that it recorded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Misfit {
    Shape,
    OutOfRange,
    UnknownName,
    NoHandle,
    OtherValue,
    OtherOrder,
}

/// Why a call could not be made.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Skip {
    Requires,
    /// Nothing makes values of the type with this name.
    NoSource(&'static str),
    Because(&'static str),
}

/// Supplies the choices that generators turn into values.
///
/// The choices are recorded, so whatever is built from them can be shrunk and replayed.
pub struct Source {
    pub(crate) tape: Vec<Choice>,
    pub(crate) mode: Mode,
    pub(crate) misfit: Option<Misfit>,
    pub(crate) dice: Dice,
    pub(crate) style: Style,
    /// The constants of the code under test, and those that are being offered: the same, except inside a built value.
    pub(crate) constants: Arc<Constants>,
    pub(crate) offered: Arc<Constants>,
    pub(crate) handles: Handles,
    /// Whether the case has drawn a number that is not ordinary.
    pub(crate) drew_extreme: bool,
    /// The numbers and strings last seen in the state or in a result.
    pub(crate) seen_numbers: Vec<i128>,
    pub(crate) seen_floats: Vec<f64>,
    pub(crate) seen_strings: seen::SeenStrings,
    /// Present while numbers are tied to the state.
    pub(crate) ties: Option<ties::Ties>,
    /// Present while arguments are being put into words.
    pub(crate) spoken: Option<Box<Spoken>>,
    /// Why a call was last passed over.
    pub(crate) skip: Skip,
    /// How many values of annotated types are being built, one inside the other.
    pub(crate) building: u32,
    input: Vec<Choice>,
    /// The part of `input` that the open container has yet to read.
    next: usize,
    end: usize,
    /// The types being generated, outermost first.
    generating: Vec<TypeId>,
    /// The name of the parameter or the field being drawn.
    subject: &'static str,
    /// Where the current argument began, and how deep it now is.
    value_start: usize,
    depth: u32,
    earlier_numbers: [i128; numbers::REMEMBERED],
    numbers_drawn: usize,
    earlier_floats: Vec<f64>,
    earlier_waits: Vec<i128>,
    earlier_strings: Vec<String>,
    earlier_values: Vec<(TypeId, usize)>,
    earlier_siblings: Vec<siblings::Earlier>,
    /// How many sets of siblings have been begun.
    families: usize,
    /// The choices being followed were made for another value, which may allow what this one does not.
    is_echoing: bool,
}

/// The length of a container that has not been closed.
const STILL_OPEN: u32 = u32::MAX;

/// An open container, to be handed to [`Source::close`].
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub at: usize,
    resume: usize,
    outer_end: usize,
}

impl Source {
    pub(crate) fn new(constants: Arc<Constants>) -> Self {
        Self {
            tape: Vec::new(),
            mode: Mode::Again,
            misfit: None,
            dice: Dice::new(0),
            style: Style::PLAIN,
            offered: Arc::clone(&constants),
            constants,
            handles: Handles::default(),
            drew_extreme: false,
            seen_numbers: Vec::new(),
            seen_floats: Vec::new(),
            seen_strings: seen::SeenStrings::default(),
            ties: None,
            spoken: None,
            skip: Skip::Requires,
            building: 0,
            input: Vec::new(),
            next: 0,
            end: 0,
            generating: Vec::new(),
            subject: "",
            value_start: 0,
            depth: 0,
            earlier_numbers: [0; numbers::REMEMBERED],
            numbers_drawn: 0,
            earlier_floats: Vec::new(),
            earlier_waits: Vec::new(),
            earlier_strings: Vec::new(),
            earlier_values: Vec::new(),
            earlier_siblings: Vec::new(),
            families: 0,
            is_echoing: false,
        }
    }

    /// Starts a case. Its choices depend on nothing but `script` and what the code under test does.
    pub(crate) fn begin(&mut self, script: &Script, narrated: bool) {
        self.follow(script.input.as_deref().unwrap_or(&[]));
        self.mode = script.mode;
        self.dice = Dice::new(script.seed);
        self.style = Style::choose(&mut self.dice, script, &self.constants);
        self.ties = script.ties.then(ties::Ties::default);
        self.spoken = narrated.then(Box::default);
        self.drew_extreme = false;
        (self.building, self.numbers_drawn) = (0, 0);
        self.handles.by_recorded_position = false;
        self.generating.clear();
        if !Arc::ptr_eq(&self.offered, &self.constants) {
            self.offered = Arc::clone(&self.constants);
        }
        self.seen_numbers.clear();
        self.seen_floats.clear();
        self.seen_strings.clear();
        self.earlier_floats.clear();
        self.earlier_waits.clear();
        self.earlier_strings.clear();
    }

    /// Starts a new recording, with `input` to follow.
    pub(crate) fn follow(&mut self, input: &[Choice]) {
        self.input.clear();
        self.input.extend_from_slice(input);
        (self.next, self.end) = (0, input.len());
        self.tape.clear();
        self.earlier_values.clear();
        self.earlier_siblings.clear();
        (self.misfit, self.depth, self.is_echoing) = (None, 0, false);
    }

    /// Whether the open container has choices left to follow.
    #[inline(always)]
    pub(crate) fn is_following(&self) -> bool {
        self.next < self.end
    }

    #[inline(always)]
    pub(crate) fn is_searching(&self) -> bool {
        matches!(self.mode, Mode::Search)
    }

    /// Whether the next choice will be a random one, so that trying again could give another value.
    #[inline(always)]
    pub(crate) fn is_free(&self) -> bool {
        self.next >= self.end && matches!(self.mode, Mode::Search)
    }

    pub(crate) fn upcoming(&self) -> Option<&Choice> {
        self.input[..self.end].get(self.next)
    }

    pub(crate) fn note(&mut self, misfit: Misfit) {
        if matches!(self.mode, Mode::Token | Mode::Again) {
            self.misfit.get_or_insert(misfit);
        }
    }

    /// Forgets what was recorded from `at` on.
    pub(crate) fn rewind(&mut self, at: usize) {
        self.tape.truncate(at);
        while self.earlier_values.pop_if(|value| value.1 >= at).is_some() {}
        while self.earlier_siblings.pop_if(|sibling| sibling.at >= at).is_some() {}
    }

    /// Consumes the next choice to follow, and gives it if it is of this kind.
    fn take(&mut self, kind: Kind) -> Option<Choice> {
        let choice = self.upcoming().copied();
        if choice.is_some() {
            self.next = end_of(&self.input, self.next);
        }
        match choice {
            Some(choice) if choice.kind == kind => Some(choice),
            _ => {
                self.note(Misfit::Shape);
                // A number that moved to another operation, or whose handle is gone, is still a good guess.
                let number = choice?.number().filter(|_| kind.is_number())?;
                Some(Choice::new(kind, number, number, number))
            }
        }
    }

    /// The value of a leaf that is not chosen at random, or `None` where it is.
    fn followed(&mut self, kind: Kind, low: i128, high: i128) -> Option<i128> {
        let taken = self.take(kind);
        if self.is_searching() {
            return taken.map(|choice| choice.value).filter(|value| (low..=high).contains(value) && !self.mutates());
        }
        let Some(Choice { value, .. }) = taken else { return Some(order::simplest(&Choice::new(kind, 0, low, high))) };
        if value < low || value > high {
            self.note(if kind == Kind::Pick { Misfit::OtherValue } else { Misfit::OutOfRange });
        }
        Some(value.clamp(low, high))
    }

    /// Whether to depart from the followed tape here.
    fn mutates(&mut self) -> bool {
        self.style.mutation > 0 && self.dice.chance(self.style.mutation)
    }

    /// Records `choice` as a container, and follows the children of the next input if that is of the same kind.
    #[inline(always)]
    pub(crate) fn open(&mut self, mut choice: Choice) -> Frame {
        choice.len = STILL_OPEN;
        let mut frame = Frame { at: self.tape.len(), resume: self.next, outer_end: self.end };
        if self.next < self.end {
            frame.resume = end_of(&self.input, self.next);
            let fits = self.input[self.next].kind == choice.kind;
            self.next = if fits { self.next + 1 } else { frame.resume };
            self.end = frame.resume;
            if !fits {
                self.note(Misfit::Shape);
            }
        } else if !matches!(self.mode, Mode::Search) {
            self.note(Misfit::Shape);
        }
        self.tape.push(choice);
        self.depth += 1;
        frame
    }

    #[inline(always)]
    pub(crate) fn close(&mut self, frame: Frame) {
        if self.next < self.end {
            self.note(Misfit::Shape);
        }
        self.tape[frame.at].len = (self.tape.len() - frame.at - 1) as u32;
        (self.next, self.end) = (frame.resume, frame.outer_end);
        self.depth -= 1;
    }

    /// From here on, values are drawn as they would be inside a call, though none is on the tape.
    pub(crate) fn enter_unrecorded_call(&mut self) {
        (self.depth, self.handles.position.1) = (1, usize::MAX);
    }

    /// Closes the containers that a panic left open.
    pub(crate) fn close_all(&mut self) {
        let end = self.tape.len();
        for (at, choice) in self.tape.iter_mut().enumerate().filter(|(_, choice)| choice.len == STILL_OPEN) {
            choice.len = (end - at - 1) as u32;
        }
    }

    /// Leaves a container and forgets it.
    pub(crate) fn abandon(&mut self, frame: Frame) {
        self.rewind(frame.at);
        (self.next, self.end) = (frame.resume, frame.outer_end);
        self.depth -= 1;
        if self.building == 0
            && let Some(spoken) = &mut self.spoken
        {
            **spoken = Spoken::default();
        }
    }
}
