//! Turns an argument into a term. A part that a call returned, or that was built, is written as where it came from.

use super::Source;
use crate::sketch::{Aftermath, HandleTerm, Invocation, Term};
use std::any::{Any, TypeId, type_name};
use std::rc::Rc;

/// A type whose values can be written as code.
pub trait Spell: 'static {
    /// Its parts are written through the `pen`.
    fn spell(&self, pen: &mut Pen) -> Term;
}

pub type Speller<T> = fn(&T, &mut Pen) -> Term;

/// A part of the argument that the code under test made.
struct Made {
    id: TypeId,
    term: Term,
    /// Where there is a copy, the part is known by its value. Any other is known only by its turn.
    copy: Option<Rc<Box<dyn Any>>>,
    is_used: bool,
}

/// Knows where the parts of the argument being drawn came from.
#[derive(Default)]
pub struct Pen {
    made: Vec<Made>,
    /// Code of the user's may have changed the parts, or a table their order.
    pub(crate) is_shuffled: bool,
    /// The arguments so far of a call that builds a value, and the calls before it.
    arguments: Vec<Term>,
    calls: Vec<Invocation>,
}

impl Pen {
    pub(crate) fn term<T: Spell>(&mut self, value: &T) -> Term {
        let spell = |other: &dyn Any| other.downcast_ref::<T>().map(|other| other.spell(&mut Self::default()));
        self.find(value, &spell).unwrap_or_else(|| value.spell(self))
    }

    /// The term of a value that cannot be looked into.
    pub(crate) fn opaque<T: 'static>(&mut self) -> Option<Term> {
        self.next_made(TypeId::of::<T>())
    }

    fn find(&mut self, value: &dyn Any, spell: &dyn Fn(&dyn Any) -> Option<Term>) -> Option<Term> {
        let id = value.type_id();
        self.made.iter().find(|made| made.id == id)?;
        let own = spell(value).filter(|own| !has_unknown(own));
        if own.is_none() || self.made.iter().any(|made| made.id == id && made.copy.is_none()) {
            return self.next_made(id);
        }
        let is_it = |made: &&Made| made.copy.as_ref().is_some_and(|copy| spell(&***copy) == own);
        self.made.iter().find(is_it).map(|made| made.term.clone())
    }

    fn next_made(&mut self, id: TypeId) -> Option<Term> {
        self.made.iter().find(|made| made.id == id)?;
        let next = self.made.iter_mut().find(|made| made.id == id && !made.is_used).filter(|_| !self.is_shuffled);
        Some(next.map_or(Term::Unknown, |next| {
            next.is_used = true;
            next.term.clone()
        }))
    }

    /// Ends an argument. One that has lost a part is not what its term says.
    pub(super) fn finish(&mut self, spell: &dyn Fn(&mut Self) -> Term, is_nested: bool) -> Term {
        let mut term = spell(self);
        if self.made.iter().any(|made| made.copy.is_none() && !made.is_used) {
            term = Term::Unknown;
        }
        self.made.clear();
        self.is_shuffled = false;
        if is_nested {
            self.arguments.push(std::mem::take(&mut term));
        }
        term
    }

    pub(super) fn add_handle(&mut self, id: TypeId, handle: HandleTerm, copy: Option<Rc<Box<dyn Any>>>) {
        self.made.push(Made { id, term: Term::Handle(handle), copy, is_used: false });
    }

    /// The latest handle was a pair, and its first half is a `T`.
    pub(crate) fn unpair<T: 'static>(&mut self) {
        if let Some(Made { id, term: Term::Handle(handle), copy, .. }) = self.made.last_mut() {
            *handle = HandleTerm { type_name: type_name::<T>(), is_paired: true, ..*handle };
            *id = TypeId::of::<T>();
            *copy = None;
        }
    }

    /// Ends a call that builds a value. It is given the arguments, and gives nothing if the call was not made.
    pub(crate) fn end_call(&mut self, call: impl FnOnce(Vec<Term>) -> Option<Invocation>) {
        self.made.clear();
        self.calls.extend(call(std::mem::take(&mut self.arguments)));
    }

    /// Goes on with the `outer` argument, of which the value that has been built is a part.
    pub(crate) fn end_building(&mut self, outer: Self, id: TypeId, type_name: &'static str) {
        let calls = std::mem::replace(self, outer).calls;
        self.made.push(Made { id, term: Term::Built(type_name, calls), copy: None, is_used: false });
    }
}

fn has_unknown(term: &Term) -> bool {
    match term {
        Term::Unknown => true,
        Term::Around(_, terms, _) => terms.iter().any(has_unknown),
        Term::Derived(.., fields) => fields.iter().any(|field| has_unknown(&field.1)),
        _ => false,
    }
}

impl Source {
    /// Present while the case is being put into words.
    #[inline(always)]
    pub(crate) fn pen(&mut self) -> Option<&mut Pen> {
        match &mut self.recorder.wording {
            Some(wording) => Some(&mut wording.pen),
            None => None,
        }
    }

    pub(crate) fn aftermath(&self) -> Aftermath {
        Aftermath { held: self.handles.positions(), ..self.recorder.aftermath.clone() }
    }
}
