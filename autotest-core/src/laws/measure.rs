//! A value read from the state before and after a step.

use crate::debug_text;
use crate::machine::{Case, Part, Traits, Whole};
use crate::trial::{Failure, Verdict};
use std::any::Any;
use std::sync::Arc;

/// Reads a value from a state and the arguments of the judged call.
pub trait Reader<S, V>: Fn(&S, &dyn Any) -> V + Send + Sync + 'static {}

impl<S, V, R: Fn(&S, &dyn Any) -> V + Send + Sync + 'static> Reader<S, V> for R {}

/// An expression over the state, with the words that it was written in.
pub struct Measure<V, R> {
    pub(crate) text: &'static str,
    pub traits: Traits<V>,
    read: Arc<R>,
    /// What it last read, the `since` of a step that may take that over, and how that value looked then.
    held: Option<V>,
    held_at: usize,
    held_text: Option<String>,
}

impl<V: 'static, R: Send + Sync + 'static> Measure<V, R> {
    /// Whether the value read after a call is, with no more ado, the one before the next.
    pub(super) const CARRIES_OVER: bool = !std::mem::needs_drop::<V>();

    pub fn new<S>(text: &'static str, read: R) -> Self
    where
        R: Fn(&S, &dyn Any) -> V,
    {
        Self { text, traits: Traits::NONE, read: Arc::new(read), held: None, held_at: 0, held_text: None }
    }

    pub fn tag(&self) -> crate::support::Tag<V> {
        crate::support::Tag::new()
    }

    pub fn lens<S>(self) -> Arc<dyn crate::machine::Lens<S>>
    where
        R: Reader<S, V>,
    {
        let read = self.read;
        Arc::new(Part(move |state: &S, arguments: &dyn Any| read(state, arguments), Whole(self.traits)))
    }

    /// The lens of a part, which is of no use unless it can be compared.
    pub fn comparing_lens<S>(self) -> Arc<dyn crate::machine::Lens<S>>
    where
        V: PartialEq,
        R: Reader<S, V>,
    {
        self.lens()
    }

    /// Makes copies for other threads, which the held value could not go to.
    pub(super) fn maker(self) -> impl Fn() -> Self + Send + Sync + 'static {
        let Self { text, traits, read, .. } = self;
        move || Self { text, traits, read: read.clone(), held: None, held_at: 0, held_text: None }
    }

    /// A new case has begun.
    pub(super) fn forget(&mut self) {
        self.held_at = 0;
    }

    /// Reads the value before a step, unless it is still known from after the last one.
    #[inline(always)]
    pub(super) fn hold<S>(&mut self, case: &Case<S>)
    where
        R: Reader<S, V>,
    {
        if self.held_at != case.step.since || case.spare.is_some() {
            self.held = Some((self.read)(case.state(), case.arguments()));
        }
        // Only a value with something to drop can hold an `Rc` or an `Arc`.
        if const { std::mem::needs_drop::<V>() } {
            self.held_text = self.held.as_ref().and_then(|value| case.snapshots.note(true, || self.text_of(value)));
        }
    }

    fn text_of(&self, value: &V) -> String {
        debug_text::written(&|out| self.traits.write(value, out))
    }

    /// Reads the value after the step, and gives the one before it and that.
    #[inline(always)]
    pub(super) fn both<S>(&mut self, case: &mut Case<S>) -> Verdict<(V, &V)>
    where
        R: Reader<S, V>,
    {
        let Some(mut old) = self.held.take() else { unreachable!("`hold` comes before `both`") };
        if const { std::mem::needs_drop::<V>() } {
            if case.snapshots.shares() {
                case.recall()?;
                old = (self.read)(case.old(), case.arguments());
            } else {
                case.snapshots.verify(&self.held_text, || self.text_of(&old))?;
            }
        }
        self.held_at = case.step.since + 1;
        Ok((old, self.held.insert((self.read)(case.state(), case.arguments()))))
    }

    /// The failure of a value that should have stayed `old`.
    #[cold]
    pub(super) fn moved<S>(&self, case: &Case<S>, old: V) -> Verdict {
        Failure::of_law(case.words(|| self.movement(&old))).raise()
    }

    /// "… was 6 and became 5", of the latest step.
    pub(super) fn movement(&self, old: &V) -> String {
        format!("{} was {} and became {}", self.text, self.traits.show(old), self.latest())
    }

    pub(super) fn latest(&self) -> String {
        self.held.as_ref().map(|value| self.traits.show(value)).unwrap_or_default()
    }
}
