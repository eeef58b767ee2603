//! What stands in for a predicate, such as that of `retain`.

use crate::draw::Source;
use crate::gens::{Form, Generate};
use crate::host::debug_text;
use crate::tape::hash;
use std::fmt::{self, Debug};
use std::marker::PhantomData;

/// Sorts items into four classes by their text, so that its answers do not depend on the order of the questions. It has
/// a bit for each class. `Inputs` is a function type with the predicate's parameters.
pub struct Sieve<Inputs>(usize, PhantomData<Inputs>);

const ALL: usize = 15;

impl<Inputs> Sieve<Inputs> {
    pub fn accepts(self, item: Option<&dyn Debug>) -> bool {
        let text = item.map(|item| debug_text::sorted(&debug_text::of(item))).unwrap_or_default();
        self.0 >> (hash::of_bytes(text.as_bytes()) % 4) & 1 == 1
    }
}

impl<Inputs> Clone for Sieve<Inputs> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Inputs> Copy for Sieve<Inputs> {}

impl<Inputs: 'static> Generate for Sieve<Inputs> {
    const FORM: Form = Form::Scalar;

    fn generate(source: &mut Source) -> Self {
        Self(source.pick(ALL + 1), PhantomData)
    }
}

impl<Inputs> Debug for Sieve<Inputs> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self.0 {
            0 => "|_| false",
            ALL => "|_| true",
            _ => "|_| <true of some items>",
        })
    }
}
