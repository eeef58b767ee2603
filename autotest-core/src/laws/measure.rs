//! A value read from the state before and after a step.

use crate::debug_text;
use crate::machine::{Case, Part, Traits, Whole};
use crate::trial::Verdict;
use std::any::Any;
use std::sync::Arc;

type Reader<S, V> = Arc<dyn Fn(&S, &dyn Any) -> V + Send + Sync>;

/// An expression over the state, with the words that it was written in.
pub struct Measure<S, V> {
    pub(crate) text: &'static str,
    pub traits: Traits<V>,
    read: Reader<S, V>,
    /// What it read before the step, and how that value looked then.
    held: Option<(V, Option<String>)>,
}

impl<S: 'static, V: 'static> Measure<S, V> {
    pub fn new(text: &'static str, read: impl Fn(&S, &dyn Any) -> V + Send + Sync + 'static) -> Self {
        Self { text, traits: Traits::NONE, read: Arc::new(read), held: None }
    }

    pub fn tag(&self) -> crate::support::Tag<V> {
        crate::support::Tag::new()
    }

    pub fn lens(self) -> Arc<dyn crate::machine::Lens<S>> {
        let read = self.read;
        Arc::new(Part(move |state: &S, arguments: &dyn Any| read(state, arguments), Whole(self.traits)))
    }

    /// The lens of a part, which is of no use unless it can be compared.
    pub fn comparing_lens(self) -> Arc<dyn crate::machine::Lens<S>>
    where
        V: PartialEq,
    {
        self.lens()
    }

    /// Makes copies for other threads, which the held value could not go to.
    pub(super) fn maker(self) -> impl Fn() -> Self + Send + Sync + 'static {
        let Self { text, traits, read, .. } = self;
        move || Self { text, traits, read: read.clone(), held: None }
    }

    #[inline(always)]
    pub(super) fn hold(&mut self, case: &Case<S>) {
        let value = (self.read)(case.state(), case.arguments());
        let text = case.snapshots.note(std::mem::needs_drop::<V>(), |text| self.write(&value, text));
        self.held = Some((value, text));
    }

    fn write(&self, value: &V, text: &mut String) {
        // Numbers are the usual case, and cannot share.
        if size_of::<V>() >= size_of::<usize>() && !crate::support::is_primitive::<V>() {
            debug_text::append(text, &|out| self.traits.write(value, out));
        }
    }

    /// The values before and after the step.
    #[inline(always)]
    pub(super) fn both(&mut self, case: &mut Case<S>) -> Verdict<(V, V)> {
        let old = match self.held.take() {
            Some((value, noted)) if !case.snapshots.shares() => {
                if noted.is_some() {
                    case.snapshots.verify(&noted, |text| self.write(&value, text))?;
                }
                value
            }
            _ => {
                case.recall()?;
                (self.read)(case.old(), case.arguments())
            }
        };
        Ok((old, (self.read)(case.state(), case.arguments())))
    }

    /// "… was 6 and became 5".
    pub(super) fn movement(&self, old: &V, new: &V) -> String {
        format!("{} was {} and became {}", self.text, self.traits.show(old), self.traits.show(new))
    }
}
