//! What stands behind a closure that is an argument.
//!
//! All its answers are drawn with the other arguments, before the call. So a call that is made again, in any order or on
//! a model, gets the same closure, and one that is stored goes on answering in later calls and on other threads.

mod dialogue;
mod errors;
mod eventual;
mod habit;
mod probes;
mod responses;
mod supplier;

pub use errors::SomeError;
pub use eventual::Eventual;
pub use probes::{NotAroundClosure, NotWrapped, Unanswerable};
pub use responses::Response;
pub use supplier::Supplier;

use crate::draw::Source;
use crate::host::{Site, debug_text};
use responses::Responses;
use std::any::Any;
use std::fmt::{self, Debug};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What a signature says of a closure, besides the type of its answer.
pub struct ClosureType {
    pub site: Site,
    /// Whether it is an `FnMut`.
    pub may_vary: bool,
    /// For each input, whether it is a `&mut`.
    pub inputs: &'static [bool],
    /// Whether it has two inputs of one type.
    pub takes_a_pair: bool,
    pub gives_a_future: bool,
}

/// A closure as it is drawn. It is `Send` whatever it gives.
pub struct DrawnClosure {
    responder: Responder,
    /// The closure that a call has borrowed.
    lent: Option<Box<dyn Any + Send + Sync>>,
}

/// What a closure holds, and asks for its answers.
#[derive(Clone)]
pub struct Responder(Arc<Conversation>);

struct Conversation {
    responses: Arc<Responses>,
    memory: Mutex<Recollection>,
}

#[derive(Default)]
struct Recollection {
    turns: habit::Turns,
    /// The inputs of each call, if they are wanted.
    visits: Option<Vec<String>>,
}

/// The inputs that a closure has been called with.
#[derive(PartialEq)]
pub struct Visits(Vec<String>);

impl DrawnClosure {
    /// `writes` has the values for its `&mut` inputs, each with the position of its input.
    pub fn draw(
        source: &mut Source,
        of: &'static ClosureType,
        answers: Supplier<'_>,
        writes: Vec<(usize, supplier::Replacements)>,
    ) -> Option<Self> {
        let responses = Arc::new(Responses::draw(source, of, &answers, writes)?);
        Some(Self { responder: Responder::new(responses), lent: None })
    }

    pub fn responder(&self) -> Responder {
        self.responder.clone()
    }

    /// For a closure that must be `Copy`.
    pub fn leaked(&self) -> &'static Responder {
        Box::leak(Box::new(self.responder()))
    }

    /// For a law's copy, which starts from the first answer and takes none from the call.
    pub fn afresh(&self) -> Responder {
        Responder::new(self.responder.0.responses.clone())
    }

    /// Keeps the closure for as long as a result may borrow it.
    pub fn lend_mut<F: Send + Sync + 'static>(&mut self, closure: F) -> &mut F {
        self.lent.insert(Box::new(closure)).downcast_mut().expect("it has just been put there")
    }

    pub fn lend<F: Send + Sync + 'static>(&mut self, closure: F) -> &F {
        self.lend_mut(closure)
    }

    /// Has it remember what it is called with.
    pub fn watch(&self) {
        self.responder.memory().visits = Some(Vec::new());
    }

    pub fn visits(&self, are_ordered: bool) -> Visits {
        let mut visits = self.responder.memory().visits.take().unwrap_or_default();
        if !are_ordered {
            visits.sort();
        }
        Visits(visits)
    }
}

impl Responder {
    fn new(responses: Arc<Responses>) -> Self {
        Self(Arc::new(Conversation { responses, memory: Mutex::default() }))
    }

    fn memory(&self) -> MutexGuard<'_, Recollection> {
        self.0.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An input is absent if it has no `Debug`.
    pub fn ask(&self, inputs: &[Option<&dyn Debug>]) -> Arc<Response> {
        let responses = &self.0.responses;
        let reads_inputs = responses.reads_inputs() || self.memory().visits.is_some();
        let text =
            |input: &Option<&dyn Debug>| input.map_or("_".to_owned(), |it| debug_text::sorted(&debug_text::of(it)));
        let inputs = if reads_inputs { Vec::from_iter(inputs.iter().map(text)) } else { Vec::new() };
        let question = {
            let memory = &mut *self.memory();
            if let Some(visits) = &mut memory.visits {
                visits.push(dialogue::as_one(&inputs));
            }
            responses.habit.question(&inputs, &mut memory.turns)
        };
        responses.respond(question, &inputs)
    }
}

// An unwinding leaves no answer half given.
impl UnwindSafe for Responder {}
impl RefUnwindSafe for Responder {}

impl Debug for Visits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "calls with [{}]", self.0.join(", "))
    }
}
