//! One call as its body sees it: what is asked of the result, and what has been made of that.

use super::{Answer, Reply, Specimen};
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
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Detail {
    #[default]
    Nothing,
    /// Enough for the search to read values from.
    Values,
    /// All of it, in a form that is the same in each run.
    Whole,
    /// That, and the value itself for `==`. A call of a group holds on to its result until it is told to let go.
    Comparable,
}

/// What the maker of a call wants to know of it. Whatever is not asked for costs nothing.
#[derive(Default)]
pub(crate) struct Request {
    pub detail: Detail,
    pub keeps_result: bool,
    /// The law judges the call, so a body that can tell that it went wrong may fail.
    pub is_judged: bool,
    /// A returned iterator is read.
    pub reads_items: bool,
    /// Is shown the other values of the type under test that the call returns or changes.
    pub inspector: Option<Box<Inspector>>,
}

/// What a [`Request`] has asked for.
#[derive(Default)]
pub(crate) struct Extras {
    pub text: Option<String>,
    pub specimen: Option<Specimen>,
    pub result: Option<Box<dyn Any>>,
    /// Present where the result holds a handle without `Clone`, which is offered once the law has seen it.
    pub unwrap: Option<Unwrapper>,
    /// The result holds the next state, which has no `Clone`.
    pub holds_next: bool,
    /// The first value that the inspector refused.
    pub offender: Option<Text>,
    /// Stands for the kind of result that a free function gave.
    pub kind: Option<u64>,
}

/// What came of a call.
pub struct Output {
    pub(crate) answer: Answer,
    /// Absent for most calls, of which nothing is asked.
    pub(crate) extras: Option<Box<Extras>>,
}

pub struct Context<'a> {
    pub(crate) source: &'a mut Source,
    pub(crate) heartbeat: &'a Heartbeat,
    pub(crate) request: &'a Request,
    pub(crate) extras: Option<Box<Extras>>,
}

impl Extras {
    /// The handle without `Clone` that the result holds.
    pub(crate) fn into_handle(self) -> Option<Box<dyn Any>> {
        self.unwrap?(self.result?)
    }
}

impl Output {
    #[inline(always)]
    pub(crate) fn of(answer: Answer) -> Self {
        Self { answer, extras: None }
    }

    /// That of a call which is taken back, for the `reason` that a report gives.
    pub(crate) fn undone(reason: &str) -> Self {
        let text = Some(format!("{reason}, so the call is undone"));
        Self { answer: Answer::Err, extras: Some(Box::new(Extras { text, ..Extras::default() })) }
    }

    pub(crate) fn reply(&self) -> Reply {
        let specimen = self.extras.as_ref().and_then(|extras| extras.specimen.clone());
        Reply { answer: self.answer, text: self.text().map(str::to_owned), specimen }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        self.extras.as_ref()?.text.as_deref()
    }

    pub(crate) fn result(&self) -> Option<&dyn Any> {
        self.extras.as_ref()?.result.as_deref()
    }
}

impl Context<'_> {
    /// Shows the law a value of its type that the call returned or changed, besides the state itself.
    pub fn inspect(&mut self, value: &dyn Any) {
        if let Some(offender) = self.request.inspector.as_ref().and_then(|inspector| inspector(value)) {
            self.extras().offender.get_or_insert(offender);
        }
    }

    /// Puts a result into words, if they are wanted.
    #[inline]
    pub fn tell(&mut self, result: Option<&dyn Debug>) {
        self.extras().text = match self.request.detail {
            Detail::Nothing => return,
            // A mere flag holds no values.
            Detail::Values => result.filter(|&result| size_of_val(result) > 1).map(debug_text::of),
            Detail::Whole | Detail::Comparable => Reply::new(Answer::Done, result).text,
        };
    }

    pub(crate) fn keep(&mut self, result: impl Any) -> &mut Extras {
        let extras = self.extras();
        extras.result = Some(Box::new(result));
        extras
    }

    pub(crate) fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    #[inline(always)]
    pub(crate) fn finish(self, answer: Answer) -> Output {
        Output { answer, extras: self.extras }
    }
}
