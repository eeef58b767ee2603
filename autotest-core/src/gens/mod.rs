//! Generators: descriptions of values to try. Whatever they make is shrunk and replayed for you.
//!
//! These are generators as they stand:
//!
//! | Written | Gives |
//! |---|---|
//! | `1..=12`, `0..n`, `'a'..='z'`, `0.0..1.0`, a range of `Duration`s | a value in the range |
//! | `["eur", "usd"]`, a `Vec` or a slice | one of the items |
//! | `(1..=12, ["eur", "usd"])` | a tuple, with one value from each |
//!
//! The functions here return a [`Gen`], which has the combinators. [`of`] turns any generator into one.

mod collections;
mod combinators;
mod dir;
mod ecosystem;
mod numbers;
pub(crate) mod source;
mod standard;

pub use collections::{collection, string, vec};
pub use combinators::{BoxedGenerator, Gen, any, built, from_fn, just, of, one_of, option, select};
pub use dir::dir;
#[cfg(feature = "arbitrary")]
pub use ecosystem::arbitrary::arbitrary;
#[cfg(feature = "proptest")]
pub use ecosystem::proptest::proptest;
#[cfg(feature = "regex")]
pub use ecosystem::regex::regex;
pub use numbers::any_float;
pub(crate) use standard::optional;

use crate::draw::Source;

/// A type whose values can be made up. Derive it, or draw its parts from the [`Source`].
#[diagnostic::on_unimplemented(
    message = "autotest cannot generate a `{Self}`",
    note = "add `#[derive(Generate)]` to the type, or name a generator with `#[with(…)]`"
)]
pub trait Generate: Sized + 'static {
    #[doc(hidden)]
    const FORM: Form = Form::Custom;

    /// Whether it is a `u8`, whose lists may be the input of a parser.
    #[doc(hidden)]
    const IS_BYTE: bool = false;

    /// Makes a value. All that varies must come from `source`, or the value cannot be shrunk or replayed.
    fn generate(source: &mut Source) -> Self;

    /// Whether some value nests no more than `depth` derived types. It steers recursive types to an end.
    #[doc(hidden)]
    fn ends_within(_depth: u8) -> bool {
        true
    }
}

/// A way to make values. Draw from one with [`Source::draw`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a generator",
    note = "write a range such as `1..=12`, a list such as `[\"eur\", \"usd\"]`, or something from `autotest::gens`"
)]
pub trait Generator {
    /// What it makes.
    type Value;

    #[doc(hidden)]
    const FORM: Form = Form::Custom;

    /// Whether it is a `u8`, whose lists may be the input of a parser.
    #[doc(hidden)]
    const IS_BYTE: bool = false;

    /// Whether its value stands for several arguments.
    #[doc(hidden)]
    const IS_TUPLE: bool = false;

    /// Makes a value. All that varies must come from `source`, or the value cannot be shrunk or replayed.
    fn generate(&self, source: &mut Source) -> Self::Value;

    /// Whether it is known, without drawing, to have no value.
    #[doc(hidden)]
    fn has_no_values(&self) -> bool {
        false
    }
}

/// What a generator records. Each value must be one tree on the tape, so that the shrinker can move it as a whole.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub enum Form {
    /// One leaf.
    Scalar,
    /// One tree.
    Tree,
    /// Any number of trees.
    Fields,
    /// Any number of trees, whose meaning a user's edit can change.
    Custom,
}

impl<G: Generator> Generator for &G {
    type Value = G::Value;
    const FORM: Form = G::FORM;
    const IS_BYTE: bool = G::IS_BYTE;

    fn generate(&self, source: &mut Source) -> G::Value {
        G::generate(self, source)
    }

    fn has_no_values(&self) -> bool {
        G::has_no_values(self)
    }
}

/// Draws the argument of type `T` that `generator` describes, or gives `None` if it has no value now.
pub(crate) fn try_draw<G: Generator, T: 'static>(source: &mut Source, generator: &G) -> Option<G::Value> {
    if generator.has_no_values() {
        source.skip = crate::host::Skip::Because(numbers::EMPTY_RANGE);
        if matches!(G::FORM, Form::Scalar) {
            source.note(crate::draw::Mismatch::OutOfRange);
        }
        return None;
    }
    if const { matches!(G::FORM, Form::Scalar) } {
        return Some(generator.generate(source));
    }
    // Values drawn for one type of argument share a pool, apart from those that no `with` made.
    let pool = std::any::TypeId::of::<fn() -> T>();
    source.attempt(|source| source.reusing(pool, |source| source.draw(generator)))
}
