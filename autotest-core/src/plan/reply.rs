//! What a call gave, in a form that can cross threads and be compared with what another gave.

use super::{Answer, Comparer, Traits};
use crate::host::debug_text;
use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

#[derive(Clone)]
pub struct Reply {
    pub(crate) answer: Answer,
    /// Absent where it was not asked for, or the result has no `Debug`.
    pub(crate) text: Option<String>,
    pub(crate) specimen: Option<Specimen>,
}

/// The accepted value of a result, or its error, with the `==` of that.
#[derive(Clone)]
pub struct Specimen(Arc<dyn Any + Send + Sync>, Comparer);

impl Specimen {
    /// `None` if a NaN makes the value unequal to everything.
    pub(crate) fn of<T: PartialEq + Send + Sync + 'static>(value: T) -> Option<Self> {
        T::eq(&value, &value).then(|| Self(Arc::new(value), Traits::comparer::<T>()))
    }
}

impl Reply {
    pub fn new(answer: Answer, result: Option<&dyn Debug>) -> Self {
        // A hash table shows its entries in another order in each run, and a replay must show the same calls.
        let text = |result| debug_text::in_natural_order(&debug_text::without_backtraces(&debug_text::of(result)));
        Self { answer, text: result.map(text), specimen: None }
    }

    pub fn with(self, specimen: Option<Specimen>) -> Self {
        Self { specimen, ..self }
    }

    /// Its text, unless that says nothing.
    pub(crate) fn shown(&self) -> Option<&str> {
        self.text.as_deref().filter(|&text| text != "()")
    }

    /// All that words can say of it.
    pub(crate) fn words(&self) -> String {
        self.text.clone().unwrap_or_else(|| format!("{:?}", self.answer))
    }

    /// What `==` says of two replies of one operation, or else what their texts do.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.answer == other.answer
            && match (&self.specimen, &other.specimen) {
                (Some(Specimen(ours, are_equal)), Some(Specimen(theirs, _))) => are_equal(&**ours, &**theirs),
                _ => self.text == other.text,
            }
    }
}
