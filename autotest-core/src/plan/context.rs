//! What a call may use, and where it leaves what it returned.

use super::{Answer, Reply};
use crate::draw::{Constants, Source};
use crate::host::Heartbeat;
use crate::host::debug_text::{self, Text};
use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

/// Whose code is running.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    Arguments,
    Call,
    Law,
    /// A law is repeating or reordering calls.
    Experiment,
    /// `Debug`, `Clone`, `PartialEq` or `view`, outside any verdict.
    Watch,
    Drop,
    Task,
}

/// Gives the text of a value that breaks the law.
type Inspector = Box<dyn Fn(&dyn Any) -> Option<Text>>;

/// Takes the accepted value out of a result.
pub(crate) type Unwrapper = fn(Box<dyn Any>) -> Option<Box<dyn Any>>;

/// What is to be kept of a call's result.
#[derive(Default)]
pub(crate) struct Wants {
    pub text: bool,
    pub result: bool,
    /// A returned iterator is read.
    pub items: bool,
    pub reply: bool,
    /// Is shown the other values of the type under test that the call returns or changes.
    pub inspector: Option<Inspector>,
}

/// What has been kept of it.
#[derive(Default)]
pub(crate) struct Record {
    pub text: Option<String>,
    /// It is more than a flag, so the search reads it for values.
    pub has_values: bool,
    pub result: Option<Box<dyn Any>>,
    /// The result holds the next state, which has no `Clone`.
    pub holds_next: bool,
    pub reply: Option<Reply>,
    /// Present where the result holds a handle without `Clone`, which is offered once the law has seen it.
    pub unwrap: Option<Unwrapper>,
    /// The first value that the inspector refused.
    pub offender: Option<Text>,
    /// Stands for the kind of result that a function first gave.
    pub outcome: Option<u64>,
    /// The `Stop` of a call that has judged itself, as a mirrored one does.
    pub stop: Option<Box<dyn Any>>,
}

pub struct Context {
    pub(crate) source: Source,
    pub(crate) heartbeat: Arc<Heartbeat>,
    pub(crate) phase: Phase,
    pub(crate) wants: Wants,
    pub(crate) record: Record,
}

impl Context {
    pub(crate) fn new(constants: Arc<Constants>, heartbeat: Arc<Heartbeat>) -> Self {
        Self {
            source: Source::new(constants),
            heartbeat,
            phase: Phase::Call,
            wants: Wants::default(),
            record: Record::default(),
        }
    }

    /// Shows the law a value of its type that the call returned or changed, besides the state itself.
    pub fn inspect(&mut self, value: &dyn Any) {
        if let (Some(inspector), None) = (&self.wants.inspector, &self.record.offender) {
            self.record.offender = inspector(value);
        }
    }

    /// Puts a result into words, if they are wanted.
    #[inline]
    pub fn tell(&mut self, result: Option<&dyn Debug>) {
        if self.wants.reply {
            self.record.reply = Some(Reply::new(Answer::Done, result));
        }
        if !self.wants.text {
            return;
        }
        self.record.has_values = result.is_some_and(|result| size_of_val(result) > 1);
        self.record.text = if self.source.is_narrated() {
            Reply::new(Answer::Done, result).text
        } else {
            result.filter(|_| self.record.has_values).map(debug_text::of)
        };
    }

    /// What the latest call gave, where that was wanted.
    pub(crate) fn take_reply(&mut self, answer: Answer) -> Reply {
        let (text, is_opaque) = self.record.reply.take().map_or((None, false), |reply| (reply.text, reply.is_opaque));
        Reply { answer, text, is_opaque }
    }

    /// Lets go of a result that the law has seen.
    pub(crate) fn release_result(&mut self) {
        if let Some(result) = self.record.result.take()
            && let Some(handle) = self.record.unwrap.take().and_then(|unwrap| unwrap(result))
        {
            self.source.handles.offer(handle, 0, None);
        }
    }
}
