//! The verdict on one call that was made on both sides.

use super::assembly::Terms;
use super::{Formatters, Receiver, Sides, Steps, Write};
use crate::host::debug_text::{Formatter, Text};
use crate::host::interrupt;
use crate::host::panics::{self, Caught, Panic};
use crate::plan::{Answer, Context, Detail, Exhibit, Failure, Output, Phase, Stop, Verdict};
use crate::sketch::ModelResult;
use std::any::{Any, TypeId, type_name};
use std::fmt::Debug;
use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

pub struct Panicked(Box<Panic>);

/// Runs the code of one side.
pub fn attempt<T>(run: impl FnOnce() -> T) -> Result<T, Panicked> {
    match panics::catch(run) {
        Ok(value) => Ok(value),
        Err(Caught::Panic(panic)) => Err(Panicked(Box::new(panic))),
        Err(Caught::Interrupted(interruption)) => interrupt(interruption),
    }
}

/// A value that the case could go on with, and its model unless that is the one in the slot.
type Successor = (Box<dyn Any>, Option<Box<dyn Any>>);

/// What the report of a disagreement shows, besides the states.
#[derive(Default)]
pub(super) struct Transcript {
    /// What each side gave.
    pub results: [Text; 2],
    pub steps: Vec<String>,
}

pub struct Comparison<'a> {
    pub(super) terms: &'a Terms,
    pub(super) context: Context<'a>,
    answer: Answer,
    pub(super) difference: Option<Box<Failure>>,
    both_panicked: bool,
    /// Present if the case is being put into words.
    pub(super) transcript: Option<Box<Transcript>>,
    pub(super) steps: Option<Steps>,
    pub(super) offered: Vec<TypeId>,
    successors: Vec<Successor>,
    /// Which of them to go on with.
    turn: usize,
    /// The argument that is being judged, once the result has been.
    pub(super) argument: Option<&'static str>,
    pub(super) write: Write,
    /// The text of what has been written, if the case is being put into words.
    pub(super) written: Option<String>,
    /// Whether a bare `Result` was an `Err`, where it stood beside a `None`.
    pub(super) refuses_at_none: Option<bool>,
}

pub(super) fn text_of<T>(value: &T, debug: Option<Formatter<T>>) -> Text {
    debug.map_or_else(|| "(no Debug)".to_owned().into(), |debug| Text::of(&|out| debug(value, out)))
}

impl Panicked {
    pub(super) fn text(&self) -> Text {
        let place = self.0.location.as_ref().map(|location| format!(" at {location}")).unwrap_or_default();
        format!("a panic{place}: {}", self.0.message).into()
    }
}

struct Shown<'a, T>(&'a T, Formatter<T>);

impl<T> Debug for Shown<'_, T> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (self.1)(self.0, out)
    }
}

impl<'a> Comparison<'a> {
    pub(super) fn new(terms: &'a Terms, context: Context<'a>) -> Self {
        Self {
            terms,
            transcript: if context.source.is_narrated() { Some(Box::default()) } else { None },
            context,
            answer: Answer::Done,
            difference: None,
            both_panicked: false,
            steps: None,
            offered: Vec::new(),
            successors: Vec::new(),
            turn: 0,
            argument: None,
            write: Write::default(),
            written: None,
            refuses_at_none: None,
        }
    }

    /// Says how to walk the first iterator in the result.
    pub fn walks(&mut self, steps: Steps) {
        self.steps = Some(steps);
    }

    /// Says which value of the type to go on with, where the call leaves several.
    pub fn follows(&mut self, turn: usize) {
        self.turn = turn;
    }

    /// The results, unless a side has panicked.
    pub fn returned<A, B>(
        &mut self,
        own: Result<A, Panicked>,
        twin: Result<B, Panicked>,
        debug: Formatters<A, B>,
    ) -> Option<(A, B)> {
        if !matches!(self.context.request.detail, Detail::Nothing) {
            match (&own, debug.0) {
                // The search reads no values from a mere flag.
                (Ok(own), Some(debug)) if size_of::<A>() > 1 || self.transcript.is_some() => {
                    self.context.tell(Some(&Shown(own, debug)))
                }
                _ => self.context.tell(None),
            }
        }
        if let Some(transcript) = &mut self.transcript {
            let source = &mut *self.context.source;
            let types = [type_name::<A>(), type_name::<B>()];
            source.recorder.aftermath.model_results.push(ModelResult {
                position: source.handles.position.0,
                types,
                items: None,
            });
            transcript.results = [
                own.as_ref().map_or_else(Panicked::text, |own| text_of(own, debug.0)),
                twin.as_ref().map_or_else(Panicked::text, |twin| text_of(twin, debug.1)),
            ];
        }
        match (own, twin) {
            (Ok(own), Ok(twin)) => Some((own, twin)),
            (own, twin) => {
                self.panicked(own.err(), twin.err());
                None
            }
        }
    }

    /// The model was to be shown the result, so it cannot be asked whether it would panic too.
    pub fn panicked_first(&mut self, own: Option<Panicked>) {
        if let (Some(transcript), Some(own)) = (&mut self.transcript, &own) {
            transcript.results[0] = own.text();
        }
        self.panicked(own, None);
    }

    pub(super) fn panicked(&mut self, own: Option<Panicked>, twin: Option<Panicked>) {
        let (detail, panic) = match (own, twin) {
            (Some(own), None) => ("panicked, and the model did not", own.0),
            (None, Some(twin)) => ("did not panic, and the model did", twin.0),
            _ => return self.both_panicked = true,
        };
        if panic.is_overflow() && self.terms.sets_overflows_aside && self.context.source.recorder.drew_extreme {
            // It is set aside with a warning, as under any other law.
            self.difference = Some(Box::new(Failure::of_panic(*panic, Phase::Call)));
        }
        self.differs(detail);
    }

    /// Notes the types of the items of the outermost iterators.
    pub(super) fn note_items(&mut self, types: [&'static str; 2]) {
        if let (Some(_), Some(result)) =
            (&self.transcript, self.context.source.recorder.aftermath.model_results.last_mut())
        {
            result.items.get_or_insert(types);
        }
    }

    /// Whether nothing more is to be judged.
    pub(super) fn is_over(&self) -> bool {
        self.difference.is_some() || self.both_panicked
    }

    /// `detail` follows the method's name.
    pub(super) fn differs(&mut self, detail: &str) {
        if !self.is_over() {
            self.difference = Some(Box::new(Failure::of_law(format!("`{}` {detail}", self.terms.function.name))));
        }
    }

    pub(crate) fn compared(&mut self, agree: bool) {
        self.terms.findings.has_compared.store(true, Relaxed);
        if !agree {
            match self.argument {
                Some(name) => self.differs(&format!("left something else in `{name}` than the model did")),
                None => self.differs("gave another result than the model"),
            }
        }
    }

    /// `None` is for values of which it cannot be told.
    pub(crate) fn compared_if_known(&mut self, agree: Option<bool>) {
        match agree {
            Some(agree) => self.compared(agree),
            None => self.unjudged(),
        }
    }

    /// A part of the result has gone unjudged.
    pub fn unjudged(&mut self) {
        if self.argument.is_none() {
            let mut unjudged = self.terms.findings.unjudged.lock().unwrap_or_else(PoisonError::into_inner);
            unjudged.insert(self.terms.function.name);
        }
    }

    /// The model gave `()` for it.
    pub(crate) fn unanswered(&mut self) {
        if !self.terms.function.has_closure {
            self.unjudged();
        }
    }

    /// A reference to a value of the type is taken for the one that was called only where calls are chained.
    pub(crate) fn referred_to_itself(&mut self) {
        if self.terms.function.receiver != Receiver::Mutable {
            self.unjudged();
        }
    }

    pub fn answered(&mut self, answer: Answer) {
        self.answer = answer;
    }

    /// The type has refused where the model gave a value of its own type, which only a constructor may.
    pub(crate) fn refused_alone(&mut self) {
        if self.terms.function.receiver != Receiver::None {
            self.compared(false);
        }
    }

    /// Turns to what the call left in an argument that it could change. False if there is no need.
    pub fn left_in<A, B>(&mut self, name: &'static str, own: &A, twin: &B, debug: Formatters<A, B>) -> bool {
        if self.is_over() {
            return false;
        }
        self.argument = Some(name);
        if let Some(transcript) = &mut self.transcript {
            **transcript = Transcript { results: [text_of(own, debug.0), text_of(twin, debug.1)], steps: Vec::new() };
        }
        true
    }

    /// The result holds a value of the type.
    pub(crate) fn succeeded_by(&mut self, own: Box<dyn Any>, model: Option<Box<dyn Any>>) {
        if model.is_none() && self.terms.function.receiver == Receiver::Mutable {
            return self.unanswered();
        }
        self.successors.push((own, model));
    }

    pub(super) fn conclude(mut self, sides: &mut Sides) -> Verdict<Output> {
        let is_start = self.terms.function.receiver == Receiver::None;
        self.judge_absence(sides);
        self.tell_of_write();
        if let Some(failure) = self.difference.take() {
            if self.context.request.is_judged || is_start {
                return self.with_transcript(*failure, sides).raise();
            }
            return Ok(self.undo(sides, "another result than the model's, outside `when`"));
        }
        if self.both_panicked {
            self.terms.findings.has_compared.store(true, Relaxed);
            return Ok(self.undo(sides, "a panic, as on the model"));
        }
        if !self.successors.is_empty() {
            self.move_on(sides);
        }
        if sides.model.is_empty() && sides.own.0.take().is_some() && is_start {
            let problem = format!("the model of `{}` gave no value of the model's type", self.terms.function.name);
            return Stop::Misuse(problem).raise();
        }
        Ok(self.context.finish(self.answer))
    }

    /// Only later calls can judge a returned value of the type, so the case goes on with it. Beside `&mut self`, the
    /// value that was called is one of the choices.
    fn move_on(&mut self, sides: &mut Sides) {
        let may_stay = usize::from(self.terms.function.receiver == Receiver::Mutable);
        let count = self.successors.len() + may_stay;
        let Some(turn) = (self.turn % count).checked_sub(may_stay) else { return };
        let (own, model) = self.successors.swap_remove(turn);
        if self.transcript.is_some() {
            let text = || format!("{}, which the case goes on with", self.terms.lens.text(&*own, &()).line);
            let text = (count > 1).then(text);
            self.context.extras().text = text;
        }
        sides.own.0 = Some(own);
        if model.is_some() {
            sides.model.0 = model;
        } else if sides.model.is_empty() {
            self.unanswered();
        }
    }

    fn with_transcript(&mut self, mut failure: Failure, sides: &Sides) -> Failure {
        let Some(transcript) = self.transcript.take() else { return failure };
        let (Transcript { results: [own, twin], steps }, Terms { lens, model, function, .. }) =
            (*transcript, self.terms);
        if let Some(state) = &sides.own.0 {
            failure = failure.row("Produced", lens.text(&**state, &()));
        }
        if let (Some(state), Some(debug)) = (&sides.model.0, model.debug) {
            failure = failure.row("Model is", Text::of(&|out| debug(&**state, out)));
        }
        failure = failure.row("Mirrored by", function.words.to_owned());
        if !steps.is_empty() {
            failure = failure.row("Steps taken", Exhibit::Block(steps));
        }
        match (self.argument, twin.line.is_empty()) {
            (Some(_), _) => failure.row("It holds", own).row("The model's", twin),
            (None, true) => failure.row("Result", own),
            (None, false) => failure.row("Result", own).row("Model gave", twin),
        }
    }

    /// The sides need not be left alike by such a call. Without them, the case goes on as if it had not been made.
    fn undo(&mut self, sides: &mut Sides, reason: &str) -> Output {
        *sides = Sides::default();
        self.context.source.recorder.aftermath.is_more_than_calls = true;
        Output::undone(reason)
    }
}
