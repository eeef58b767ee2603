//! Generators made from other generators.

use super::numbers::EMPTY_RANGE;
use super::{Form, Generate, Generator};
use crate::draw::Source;
use crate::host::discard;
use std::sync::Arc;

/// How often a filter is offered a value before it gives up.
const FILTER_TRIES: usize = 100;

/// A generator with combinators. They are not on [`Generator`], where they would clash with those of ranges and arrays.
#[derive(Debug, Clone, Copy)]
pub struct Gen<G>(G);

impl<G: Generator> Generator for Gen<G> {
    type Value = G::Value;
    const FORM: Form = G::FORM;
    const IS_BYTE: bool = G::IS_BYTE;

    fn generate(&self, source: &mut Source) -> G::Value {
        self.0.generate(source)
    }

    fn has_no_values(&self) -> bool {
        self.0.has_no_values()
    }
}

#[derive(Clone, Copy)]
struct Tree<F>(F);

impl<T, F: Fn(&mut Source) -> T> Generator for Tree<F> {
    type Value = T;
    const FORM: Form = Form::Tree;

    fn generate(&self, source: &mut Source) -> T {
        self.0(source)
    }
}

/// A generator from a function that records exactly one tree.
pub(super) fn tree<T>(draw: impl Fn(&mut Source) -> T) -> Gen<impl Generator<Value = T>> {
    Gen(Tree(draw))
}

/// Gives a range, a list or a tuple the combinators: `gens::of(1..=9).map(|n| n * 100)`.
pub fn of<G: Generator>(generator: G) -> Gen<G> {
    Gen(generator)
}

/// Any value of a type, as an argument without `#[with]` is drawn.
pub fn any<T: Generate>() -> Gen<impl Generator<Value = T> + Copy> {
    Gen(AnyOf(Source::any::<T>))
}

struct AnyOf<T>(fn(&mut Source) -> T);

impl<T> Clone for AnyOf<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for AnyOf<T> {}

impl<T: Generate> Generator for AnyOf<T> {
    type Value = T;
    const FORM: Form = Form::Tree;
    const IS_BYTE: bool = T::IS_BYTE;

    fn generate(&self, source: &mut Source) -> T {
        self.0(source)
    }
}

/// A value of a type with an `#[autotest]` block, made by that type's constructors and operations.
pub fn built<T: 'static>() -> Gen<impl Generator<Value = T> + Copy> {
    Gen(Tree(|source: &mut Source| {
        let value = super::source::supplied(source);
        super::source::required(source, value)
    }))
}

/// Always this value.
pub fn just<T: Clone>(value: T) -> Gen<impl Generator<Value = T>> {
    from_fn(move |_| value.clone())
}

/// One of the items. Earlier ones count as simpler, so their order must be the same in every run.
pub fn select<T: Clone>(items: impl IntoIterator<Item = T>) -> Gen<Vec<T>> {
    Gen(items.into_iter().collect())
}

/// A value that `draw` puts together from other draws.
pub fn from_fn<T>(draw: impl Fn(&mut Source) -> T) -> Gen<impl Generator<Value = T>> {
    tree(move |source| source.shaped(Form::Custom, &draw))
}

/// `None`, or a value from `generator`.
pub fn option<G: Generator>(generator: G) -> Gen<impl Generator<Value = Option<G::Value>>> {
    tree(move |source| super::standard::optional(source, |source| source.draw(&generator)))
}

/// A value from one of the generators. Use [`Gen::boxed`] where their types differ.
pub fn one_of<G: Generator>(generators: impl IntoIterator<Item = G>) -> Gen<impl Generator<Value = G::Value>> {
    let generators: Vec<G> = generators.into_iter().collect();
    tree(move |source| {
        if generators.is_empty() {
            discard(EMPTY_RANGE);
        }
        source.mark_custom();
        source.variant(generators.len(), &[], &|position, _| position == 0, |source, position| {
            source.draw(&generators[position])
        })
    })
}

/// A generator whose type names only its values.
pub struct BoxedGenerator<T>(Arc<dyn Fn(&mut Source) -> T + Send + Sync>);

impl<T> Clone for BoxedGenerator<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Generator for BoxedGenerator<T> {
    type Value = T;
    const FORM: Form = Form::Tree;

    fn generate(&self, source: &mut Source) -> T {
        self.0(source)
    }
}

impl<G: Generator> Gen<G> {
    /// Passes each value through `change`.
    pub fn map<T>(self, change: impl Fn(G::Value) -> T) -> Gen<impl Generator<Value = T>> {
        tree(move |source| {
            source.mark_custom();
            change(source.draw(&self.0))
        })
    }

    /// Keeps the values that `keep` accepts. After 100 misses in a row the call is skipped.
    pub fn filter(self, keep: impl Fn(&G::Value) -> bool) -> Gen<impl Generator<Value = G::Value>> {
        tree(move |source| first_kept(source, |source| Some(source.draw(&self.0)).filter(&keep)))
    }

    /// Keeps what `change` returns in a `Some`. After 100 misses in a row the call is skipped.
    pub fn filter_map<T>(self, change: impl Fn(G::Value) -> Option<T>) -> Gen<impl Generator<Value = T>> {
        tree(move |source| {
            source.mark_custom();
            first_kept(source, |source| change(source.draw(&self.0)))
        })
    }

    /// Draws a value, and then from the generator that `next` makes of it.
    pub fn flat_map<N: Generator>(self, next: impl Fn(G::Value) -> N) -> Gen<impl Generator<Value = N::Value>> {
        from_fn(move |source| {
            let first = source.draw(&self.0);
            source.draw(next(first))
        })
    }

    /// Hides the generator's type, to put it in a list with others or to return it from a recursive function.
    pub fn boxed(self) -> Gen<BoxedGenerator<G::Value>>
    where
        G: Send + Sync + 'static,
    {
        Gen(BoxedGenerator(Arc::new(move |source| source.draw(&self.0))))
    }
}

/// Only the accepted draw stays on the tape.
fn first_kept<T>(source: &mut Source, draw: impl Fn(&mut Source) -> Option<T>) -> T {
    let (start, style) = (source.position(), source.chooser.style);
    for miss in 0..FILTER_TRIES {
        let kept = draw(source);
        if kept.is_some() || !source.is_free() {
            source.chooser.style = style;
            match kept {
                Some(value) => return value,
                None => break,
            }
        }
        source.rewind(start);
        if miss % 4 == 3 {
            source.chooser.lean_otherwise();
        }
    }
    discard("a filter rejected every value")
}

fn one_item<T: Clone>(items: &[T], source: &mut Source) -> T {
    if items.is_empty() {
        discard(EMPTY_RANGE);
    }
    source.mark_custom();
    items[source.pick(items.len())].clone()
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty),*) => {$(
        impl<T: Clone, $($generics)*> Generator for $list {
            type Value = T;
            const FORM: Form = Form::Tree;

            fn generate(&self, source: &mut Source) -> T {
                one_item(self, source)
            }

            fn has_no_values(&self) -> bool {
                self.is_empty()
            }
        }
    )*};
}
lists!([const N: usize] [T; N], [] Vec<T>, [] &[T]);
