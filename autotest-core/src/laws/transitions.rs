//! A value that stays as it is, or moves along a listed edge.

use super::axis;
use crate::plan::{Failure, Plan, Traits, Vacancy, Verdict};
use crate::run::{Case, Declaration, Judges, Law, Needs, Step, StepResult, Tally};
use std::any::Any;
use std::sync::Arc;

/// What the law keeps of the value. It works without `Clone` or `PartialEq`, and is exact with them.
pub struct Classified {
    /// For each edge, whether the value matches its two ends.
    ends: Vec<(bool, bool)>,
    variant: u64,
    value: Option<Box<dyn Any>>,
    traits: Traits,
    text: String,
}

impl Classified {
    pub fn new<V: 'static>(value: &V, traits: Traits, verbose: bool, ends: Vec<(bool, bool)>) -> Self {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        Self {
            ends,
            variant: BuildHasherDefault::<DefaultHasher>::new().hash_one(std::mem::discriminant(value)),
            value: traits.clone.filter(|_| traits.eq.is_some()).map(|clone| clone(value)),
            traits,
            text: if verbose { traits.show(value) } else { String::new() },
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Some(ours), Some(theirs)) => self.traits.are_equal(&**ours, &**theirs),
            _ => self.variant == other.variant && self.ends == other.ends,
        }
    }
}

type Classifier = Arc<dyn Fn(&dyn Any, &dyn Any, bool) -> Classified + Send + Sync>;

struct Transitions {
    text: &'static str,
    read: Classifier,
    /// Each edge in words, and how often it has been taken.
    edges: Vec<(String, u64)>,
    old: Option<Classified>,
}

impl Declaration {
    /// `read` is told whether the value's text is wanted.
    pub fn transitions(
        text: &'static str,
        edges: Vec<String>,
        read: impl Fn(&dyn Any, &dyn Any, bool) -> Classified + Send + Sync + 'static,
    ) -> Self {
        let read: Classifier = Arc::new(read);
        Self::new(&axis::TRANSITIONS, move |_: &Plan| {
            Ok(Transitions {
                text,
                read: read.clone(),
                edges: edges.iter().map(|edge| (edge.clone(), 0)).collect(),
                old: None,
            })
        })
    }
}

/// The variant or the literal that a pattern begins with, unless it could match any.
fn head(pattern: &str) -> Option<&str> {
    let head = pattern.split(['(', '{', ' ']).next()?.rsplit("::").next()?;
    let is_variant = head.starts_with(char::is_uppercase) && head.contains(char::is_lowercase);
    (is_variant || head.parse::<i128>().is_ok() || head.starts_with('"')).then_some(head)
}

impl Transitions {
    /// Whether up to `most` edges in a row could lead from one value to the other. The values between them are not seen, so
    /// two edges are taken to meet unless their words show that they cannot.
    fn has_path(&self, old: &Classified, new: &Classified, most: usize) -> bool {
        let ends = |edge: usize| self.edges[edge].0.split_once(" => ").unwrap_or_default();
        let meet = |a: usize, b: usize| head(ends(a).1).zip(head(ends(b).0)).is_none_or(|(to, from)| to == from);
        let mut reached: Vec<bool> = old.ends.iter().map(|ends| ends.0).collect();
        for _ in 1..most {
            reached = (0..reached.len())
                .map(|b| reached[b] || (0..reached.len()).any(|a| reached[a] && meet(a, b)))
                .collect();
        }
        reached.iter().zip(&new.ends).any(|(&is_reached, ends)| is_reached && ends.1)
    }
}

impl Law for Transitions {
    fn judges(&self) -> Judges {
        Judges::Steps
    }

    fn before(&mut self, case: &Case, step: &Step) -> Needs {
        self.old = Some((self.read)(case.state(), step.arguments(), step.call.line.is_some()));
        Needs::NOTHING
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        let Some(old) = self.old.take() else { return Ok(()) };
        let new = (self.read)(case.state(), step.arguments(), step.call.line.is_some());
        let stayed = old.is_same(&new);
        let mut allowed = stayed;
        for (edge, (_, taken)) in self.edges.iter_mut().enumerate() {
            // An edge from a pattern to itself is taken by any accepted call that stays there.
            if old.ends[edge].0 && new.ends[edge].1 && !(stayed && result.is_refused()) {
                *taken += 1;
                allowed = true;
            }
        }
        if allowed || (step.calls > 1 && self.has_path(&old, &new, step.calls)) {
            return Ok(());
        }
        let movement = if step.call.line.is_some() {
            format!("went from {} to {}", old.text, new.text)
        } else {
            "made a move".to_owned()
        };
        Failure::of_law(format!("{} {movement}, which is not a listed edge", self.text)).raise()
    }

    fn exercised(&self) -> u64 {
        self.edges.iter().map(|edge| edge.1).sum()
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        let untaken: Vec<_> =
            self.edges.iter().filter(|edge| edge.1 == 0).map(|edge| format!("`{}`", edge.0)).collect();
        (!untaken.is_empty()).then(|| Vacancy {
            because: format!("no call ever took {}", untaken.join(" or ")),
            next: "Fix or add the operation that should make that move, or take the edge off the list.".to_owned(),
        })
    }
}
