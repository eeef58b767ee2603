//! One call as its body sees it: what is asked of the result, and what has been made of that.

use super::{Answer, Plan};
use crate::draw::Source;
use crate::host::Heartbeat;
use crate::host::debug_text::{self, Text};
use std::any::Any;
use std::fmt::Debug;

/// Gives the text of a value that breaks the law.
pub(crate) type Inspector = dyn Fn(&dyn Any) -> Option<Text>;

/// Takes the accepted value out of a result.
pub(crate) type Unwrapper = fn(Box<dyn Any>) -> Option<Box<dyn Any>>;

/// How much of a result is put into words.
#[derive(Clone, Copy, Default)]
pub(crate) enum Detail {
    #[default]
    Nothing,
    /// Enough for the search to read values from.
    Values,
    /// All of it, in a form that is the same in each run.
    Whole,
}

/// What the maker of a call wants to know of it. Whatever is not asked for costs nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    pub detail: Detail,
    pub keeps_result: bool,
    /// The law judges the call, so a body that can tell that it went wrong may fail.
    pub is_judged: bool,
    /// Is shown the other values of the type under test that the call returns or changes.
    pub inspector: Option<&'a Inspector>,
}

/// What a call gave, in a form that can cross threads.
#[derive(Debug, Clone)]
pub struct Reply {
    pub(crate) answer: Answer,
    /// Absent where it was not asked for, or the result has no `Debug`.
    pub(crate) text: Option<String>,
}

/// A result that is kept for a law to read.
pub(crate) struct KeptResult {
    pub value: Box<dyn Any>,
    /// Present where it holds a handle without `Clone`, which is offered once the law has seen it.
    pub unwrap: Option<Unwrapper>,
    /// It holds the next state, which has no `Clone`.
    pub holds_next: bool,
}

/// The answer to a [`Request`].
pub struct Output {
    pub(crate) reply: Reply,
    pub(crate) kept: Option<Box<KeptResult>>,
    /// The first value that the inspector refused.
    pub(crate) offender: Option<Box<Text>>,
    /// Stands for the kind of result that a free function gave.
    pub(crate) kind: Option<u64>,
}

pub struct Context<'a> {
    pub(crate) source: &'a mut Source,
    pub(crate) heartbeat: &'a Heartbeat,
    pub(crate) request: Request<'a>,
    /// Whether a returned iterator is read.
    pub(crate) reads_items: bool,
    pub(crate) output: Output,
}

impl Reply {
    pub fn new(answer: Answer, result: Option<&dyn Debug>) -> Self {
        // A hash table shows its entries in another order in each run, and a replay must show the same calls.
        Self { answer, text: result.map(|result| debug_text::in_natural_order(&debug_text::of(result))) }
    }

    /// Its text, unless that says nothing.
    pub(crate) fn shown(&self) -> Option<&str> {
        self.text.as_deref().filter(|&text| text != "()")
    }
}

impl Output {
    #[inline(always)]
    pub(crate) fn of(answer: Answer) -> Self {
        Self { reply: Reply { answer, text: None }, kept: None, offender: None, kind: None }
    }

    /// That of a call which is taken back, for the `reason` that a report gives.
    pub(crate) fn undone(reason: &str) -> Self {
        let text = Some(format!("{reason}, so the call is undone"));
        Self { reply: Reply { answer: Answer::Err, text }, ..Self::of(Answer::Err) }
    }

    pub(crate) fn result(&self) -> Option<&dyn Any> {
        self.kept.as_ref().map(|kept| &*kept.value)
    }

    pub(crate) fn holds_next(&self) -> bool {
        self.kept.as_ref().is_some_and(|kept| kept.holds_next)
    }
}

impl<'a> Context<'a> {
    #[inline(always)]
    pub(crate) fn new(plan: &Plan, source: &'a mut Source, heartbeat: &'a Heartbeat, request: Request<'a>) -> Self {
        Self {
            source,
            heartbeat,
            request,
            reads_items: plan.settings.reads_iterators,
            output: Output::of(Answer::Done),
        }
    }

    /// Shows the law a value of its type that the call returned or changed, besides the state itself.
    pub fn inspect(&mut self, value: &dyn Any) {
        if let (Some(inspector), None) = (self.request.inspector, &self.output.offender) {
            self.output.offender = inspector(value).map(Box::new);
        }
    }

    /// Puts a result into words, if they are wanted.
    #[inline]
    pub fn tell(&mut self, result: Option<&dyn Debug>) {
        self.output.reply.text = match self.request.detail {
            Detail::Nothing => return,
            // A mere flag holds no values.
            Detail::Values => result.filter(|&result| size_of_val(result) > 1).map(debug_text::of),
            Detail::Whole => Reply::new(Answer::Done, result).text,
        };
    }

    pub(crate) fn keep(&mut self, result: impl Any) -> &mut KeptResult {
        self.output.kept.insert(Box::new(KeptResult { value: Box::new(result), unwrap: None, holds_next: false }))
    }

    #[inline(always)]
    pub(crate) fn finish(mut self, answer: Answer) -> Output {
        self.output.reply.answer = answer;
        self.output
    }
}
