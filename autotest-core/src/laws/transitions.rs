//! A value that stays as it is, or moves along a listed edge.

use super::{Declaration, Law, Needs, axis};
use crate::debug_text;
use crate::machine::{Case, Traits};
use crate::trial::{Failure, Vacancy, Verdict};
use std::any::Any;
use std::sync::Arc;

/// What the law keeps of the value. It works without `Clone` or `PartialEq`, and is exact with them.
pub struct Stage {
    /// For each edge, whether the value matches its two ends.
    ends: Vec<(bool, bool)>,
    variant: u64,
    value: Option<Box<dyn Kept>>,
    text: String,
}

trait Kept: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

struct Value<V>(V, fn(&V, &V) -> bool);

impl<V: 'static> Kept for Value<V> {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| self.1(&self.0, &other.0))
    }
}

impl Stage {
    pub fn new<V: 'static>(value: &V, traits: Traits<V>, verbose: bool, ends: Vec<(bool, bool)>) -> Self {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        Self {
            ends,
            variant: BuildHasherDefault::<DefaultHasher>::new().hash_one(std::mem::discriminant(value)),
            value: traits.clone.zip(traits.eq).map(|(clone, eq)| Box::new(Value(clone(value), eq)) as Box<dyn Kept>),
            text: if verbose { debug_text::safely(&|out| traits.write(value, out), false) } else { String::new() },
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Some(ours), Some(theirs)) => ours.equals(&**theirs as &dyn Any),
            _ => self.variant == other.variant && self.ends == other.ends,
        }
    }
}

type Reader<S> = Arc<dyn Fn(&S, &dyn Any, bool) -> Stage + Send + Sync>;

struct Transitions<S> {
    text: &'static str,
    read: Reader<S>,
    /// Each edge in words, and how often it has been taken.
    edges: Vec<(String, u64)>,
    old: Option<Stage>,
}

impl<S: 'static> Declaration<S> {
    /// `read` is told whether the value's text is wanted.
    pub fn transitions(
        text: &'static str,
        edges: Vec<String>,
        read: impl Fn(&S, &dyn Any, bool) -> Stage + Send + Sync + 'static,
    ) -> Self {
        let read: Reader<S> = Arc::new(read);
        Self::new(&axis::TRANSITIONS, move |_| {
            Ok(Transitions {
                text,
                read: read.clone(),
                edges: edges.iter().map(|edge| (edge.clone(), 0)).collect(),
                old: None,
            })
        })
    }
}

impl<S> Law<S> for Transitions<S> {
    fn needs(&self) -> Needs {
        Needs { waits: true, ..Needs::default() }
    }

    fn before(&mut self, case: &mut Case<S>) {
        self.old = Some((self.read)(case.state(), case.arguments(), case.line.is_some()));
    }

    fn after(&mut self, case: &mut Case<S>) -> Verdict {
        let Some(old) = self.old.take() else { return Ok(()) };
        let new = (self.read)(case.state(), case.arguments(), case.line.is_some());
        let stayed = old.is_same(&new);
        let mut allowed = stayed;
        for (edge, (_, taken)) in self.edges.iter_mut().enumerate() {
            // An edge from a pattern to itself is taken by any accepted call that stays there.
            if old.ends[edge].0 && new.ends[edge].1 && !(stayed && case.step.is_refused()) {
                *taken += 1;
                allowed = true;
            }
        }
        if allowed {
            return Ok(());
        }
        let movement = if case.line.is_some() {
            format!("went from {} to {}", old.text, new.text)
        } else {
            "made a move".to_owned()
        };
        Failure::of_law(format!("{} {movement}, which is not a listed edge", self.text)).raise()
    }

    fn exercised(&self) -> u64 {
        self.edges.iter().map(|edge| edge.1).sum()
    }

    fn gap(&self) -> Option<Vacancy> {
        let untaken: Vec<_> =
            self.edges.iter().filter(|edge| edge.1 == 0).map(|edge| format!("`{}`", edge.0)).collect();
        (!untaken.is_empty()).then(|| Vacancy {
            because: format!("no call ever took {}", untaken.join(" or ")),
            next: "Fix or add the operation that should make that move, or take the edge off the list.".to_owned(),
        })
    }
}
