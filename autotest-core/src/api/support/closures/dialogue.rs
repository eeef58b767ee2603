//! A closure as a report shows it: by what it was asked, and what it answered.

use super::ClosureType;
use crate::draw::Source;
use crate::tape::{hash, subtree};
use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::sync::{Arc, Mutex, PoisonError, Weak};

const MOST_KEPT: usize = 500;
const MOST_SHOWN: usize = 12;

thread_local! {
    /// Those of the case that is being put into words, each with a digest of its closure.
    static OPEN: RefCell<Vec<(u64, Weak<Dialogue>)>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Dialogue {
    of: &'static ClosureType,
    /// What it was ready to answer.
    unasked: String,
    exchanges: Mutex<Vec<Exchange>>,
}

#[derive(PartialEq)]
struct Exchange {
    inputs: String,
    turn: usize,
    response: String,
}

/// The inputs of one call as one value.
pub(super) fn as_one(inputs: &[String]) -> String {
    if let [only] = inputs { only.clone() } else { format!("({})", inputs.join(", ")) }
}

impl Dialogue {
    pub(super) fn is_any_open() -> bool {
        OPEN.with_borrow_mut(|open| {
            open.retain(|(_, dialogue)| dialogue.strong_count() > 0);
            !open.is_empty()
        })
    }

    /// That of the closure just drawn from `at` on. One that is drawn again shares it, so that the report has what a
    /// repeat or a model asked too.
    pub(super) fn of(source: &mut Source, at: usize, of: &'static ClosureType, texts: &[&str]) -> Option<Arc<Self>> {
        let identity = hash::combine(hash::name(source.argument_name()).into(), of.site.line.into());
        let choices = subtree(source.tape(), at).iter();
        let digest =
            choices.fold(identity, |digest, it| hash::combine(digest, it.value as u64 ^ u64::from(it.len) << 32));
        let known = OPEN.with_borrow(|open| open.iter().find(|it| it.0 == digest).and_then(|it| it.1.upgrade()));
        if !source.is_narrated() {
            return known;
        }
        let dialogue = known.unwrap_or_else(|| {
            let mut texts = texts.to_vec();
            texts.dedup();
            let unasked = if let [only] = texts[..] { only.to_owned() } else { format!("<{}>", texts.join(" or ")) };
            let dialogue = Arc::new(Self { of, unasked, exchanges: Mutex::default() });
            OPEN.with_borrow_mut(|open| open.push((digest, Arc::downgrade(&dialogue))));
            dialogue
        });
        source.tell_of_closure(at, dialogue.clone());
        Some(dialogue)
    }

    /// What a `&mut` input is called.
    pub(super) fn name_of(input: usize) -> char {
        char::from(b'a' + (input % 26) as u8)
    }

    pub(super) fn body(mut statements: Vec<String>, answer: String, is_async: bool) -> String {
        if statements.is_empty() && !is_async {
            return answer;
        }
        if statements.is_empty() || answer != "()" {
            statements.push(answer);
        }
        format!("{}{{ {} }}", if is_async { "async " } else { "" }, statements.join(" "))
    }

    pub(super) fn note(&self, inputs: &[String], turn: usize, response: &str) {
        let exchange = Exchange { inputs: as_one(inputs), turn, response: response.to_owned() };
        let mut exchanges = self.exchanges.lock().unwrap_or_else(PoisonError::into_inner);
        if exchanges.len() < MOST_KEPT && !exchanges.contains(&exchange) {
            exchanges.push(exchange);
        }
    }

    fn answers(&self) -> String {
        let exchanges = self.exchanges.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(first) = exchanges.first() else { return self.unasked.clone() };
        if exchanges.iter().all(|exchange| exchange.response == first.response) {
            return first.response.clone();
        }
        let mut parts = Vec::new();
        for run in exchanges.chunk_by(|a, b| a.inputs == b.inputs && a.response == b.response) {
            let Exchange { inputs, turn, response } = &run[0];
            let then = if *turn > 0 { "then " } else { "" };
            let inputs = if self.of.inputs.is_empty() { String::new() } else { format!("{inputs} => ") };
            let times = if run.len() > 1 { format!(" {} times", run.len()) } else { String::new() };
            parts.push(format!("{then}{inputs}{response}{times}"));
        }
        if parts.len() > MOST_SHOWN {
            parts.splice(MOST_SHOWN.., ["…".to_owned()]);
        }
        format!("<{}>", parts.join(", "))
    }
}

impl Debug for Dialogue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let answers = self.answers();
        let name = |(input, &is_mut): (usize, &bool)| match Self::name_of(input) {
            name if is_mut && answers.contains(&format!("*{name} = ")) => name.to_string(),
            _ => "_".to_owned(),
        };
        write!(out, "|{}| {answers}", Vec::from_iter(self.of.inputs.iter().enumerate().map(name)).join(", "))
    }
}
