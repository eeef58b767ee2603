//! Ways to show and compare a state, or a value computed from it.

use super::Traits;
use crate::host::debug_text::Text;
use crate::sketch::{Loans, Snippet};
use std::any::{Any, type_name};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

const WHOLE: &str = "the state";

/// A closure over a state and the arguments of the judged call.
pub(crate) type Predicate = Arc<dyn Fn(&dyn Any, &dyn Any) -> bool + Send + Sync>;

/// Reads a value from the same two. It uses the box that it is given again, as a law may read one after every call.
type Reader = Arc<dyn Fn(&dyn Any, &dyn Any, &mut Option<Box<dyn Any>>) + Send + Sync>;

/// A state as a verdict sees it. `arguments` are those of the call being judged, which a part may depend on.
#[derive(Clone)]
pub struct Lens {
    /// The words that it was written in.
    pub(crate) words: &'static str,
    /// Those of what it sees.
    pub(crate) traits: Traits,
    /// Absent where it sees the state itself.
    read: Option<Reader>,
    /// Present where the state is one part of the value that it is given.
    find_state: Option<fn(&dyn Any) -> &dyn Any>,
    pub(crate) sketch: Option<LensSketch>,
}

/// How a plain test reads what a lens does.
#[derive(Clone, Copy)]
pub(crate) struct LensSketch {
    pub snippet: &'static Snippet,
    /// What the snippet's value borrows, and the compiler's name for an owned copy of it.
    pub loans: Loans,
    pub type_name: &'static str,
}

type Read<V, L> = fn(&dyn Any, &dyn Any) -> (V, PhantomData<L>);

/// A lens that is known to see a `V`.
pub struct Measure<V>(pub(crate) Lens, PhantomData<fn() -> V>);

impl<V: 'static> Measure<V> {
    pub(crate) fn of(words: &'static str, read: impl Fn(&dyn Any, &dyn Any) -> V + Send + Sync + 'static) -> Self {
        let read: Reader = Arc::new(move |state, arguments, place| {
            let value = read(state, arguments);
            match place {
                Some(place) => *place.downcast_mut().expect("a lens is given its own values") = value,
                None => *place = Some(Box::new(value)),
            }
        });
        Self(Lens { words, traits: Traits::default(), read: Some(read), find_state: None, sketch: None }, PhantomData)
    }

    /// Takes a pointer, so that all the expressions with one type share their code. `L` is what the value borrowed.
    pub fn new<L: 'static>(words: &'static str, snippet: Option<&'static Snippet>, read: Read<V, L>) -> Self {
        let mut measure = Self::of(words, move |state, arguments| read(state, arguments).0);
        if let Some(snippet) = snippet {
            measure.0.sketch = Some(LensSketch { snippet, loans: Loans::of::<L>(), type_name: type_name::<V>() });
        }
        measure
    }

    pub fn with(mut self, traits: Traits) -> Self {
        self.0.traits = traits;
        self
    }

    pub fn lens(self) -> Lens {
        self.0
    }

    /// The lens of a part, which is of no use unless it can be compared.
    pub fn comparing_lens(self) -> Lens
    where
        V: PartialEq,
    {
        self.0
    }
}

impl Lens {
    pub(crate) fn whole(traits: Traits) -> Self {
        Self { words: WHOLE, traits, read: None, find_state: None, sketch: None }
    }

    /// The same lens, for a value that holds the state.
    pub(crate) fn inside(self, find_state: fn(&dyn Any) -> &dyn Any) -> Self {
        Self { find_state: Some(find_state), ..self }
    }

    #[inline(always)]
    fn state_in<'a>(&self, value: &'a dyn Any) -> &'a dyn Any {
        if let Some(find_state) = self.find_state { find_state(value) } else { value }
    }

    /// The same lens, as the one that stands for the whole state.
    pub(super) fn of_the_state(self) -> Self {
        Self { words: WHOLE, ..self }
    }

    pub(crate) fn is_part(&self) -> bool {
        self.words != WHOLE
    }

    pub(crate) fn sees_the_state_itself(&self) -> bool {
        self.read.is_none()
    }

    pub(crate) fn can_compare(&self) -> bool {
        self.traits.eq.is_some()
    }

    /// Leaves a value of its own in `place`, unless that would take a `Clone` that the state lacks.
    #[inline]
    pub(crate) fn read(&self, state: &dyn Any, arguments: &dyn Any, place: &mut Option<Box<dyn Any>>) {
        let state = self.state_in(state);
        match &self.read {
            Some(read) => read(state, arguments, place),
            None => *place = self.traits.clone.map(|clone| clone(state)),
        }
    }

    pub(crate) fn snapshot(&self, state: &dyn Any, arguments: &dyn Any) -> Option<Box<dyn Any>> {
        let mut place = None;
        self.read(state, arguments, &mut place);
        place
    }

    fn look<T>(&self, state: &dyn Any, arguments: &dyn Any, look: impl FnOnce(&dyn Any) -> T) -> T {
        let part = if self.read.is_some() { self.snapshot(state, arguments) } else { None };
        look(part.as_deref().unwrap_or(self.state_in(state)))
    }

    pub(crate) fn write(&self, state: &dyn Any, arguments: &dyn Any, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.look(state, arguments, |seen| self.traits.write(seen, out))
    }

    pub(crate) fn text(&self, state: &dyn Any, arguments: &dyn Any) -> Text {
        Text::of(&|out| self.write(state, arguments, out))
    }

    pub(crate) fn matches(&self, snapshot: &dyn Any, state: &dyn Any, arguments: &dyn Any) -> bool {
        self.look(state, arguments, |seen| self.traits.are_equal(snapshot, seen))
    }

    pub(crate) fn same(&self, a: &dyn Any, b: &dyn Any, arguments: &dyn Any) -> bool {
        self.look(a, arguments, |seen| self.matches(seen, b, arguments))
    }
}
