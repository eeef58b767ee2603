//! Strings and collections.

use super::numbers::EMPTY_RANGE;
use super::{Form, Gen, Generate, Generator, combinators::tree};
use crate::draw::Source;
use crate::draw::UNBOUNDED;
use crate::host::discard;

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::ops::{Bound, RangeBounds};

impl Source {
    /// Between `least` and `most` items. Each call of `item` must record one tree.
    pub(crate) fn items<T>(&mut self, least: usize, most: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        self.list(least, most, &mut |source| items.push(item(source)));
        items
    }

    /// Any number of any values of a type.
    fn any_items<T: Generate>(&mut self) -> Vec<T> {
        let draw = |source: &mut Self| source.items(0, UNBOUNDED, Source::any);
        if T::IS_BYTE { self.bytes(draw) } else { draw(self) }
    }
}

/// A `Vec` of values from `item`, whose length lies in `lengths`.
pub fn vec<G: Generator>(item: G, lengths: impl RangeBounds<usize>) -> Gen<impl Generator<Value = Vec<G::Value>>> {
    sequence(item, lengths, true)
}

/// A `String` of characters from `chars`, whose count lies in `lengths`.
pub fn string(
    chars: impl Generator<Value = char>,
    lengths: impl RangeBounds<usize>,
) -> Gen<impl Generator<Value = String>> {
    sequence(chars, lengths, true)
}

/// Any collection of values from `item`. `lengths` counts them as drawn: a set or a map may merge equal ones.
pub fn collection<C: FromIterator<G::Value>, G: Generator>(
    item: G,
    lengths: impl RangeBounds<usize>,
) -> Gen<impl Generator<Value = C>> {
    sequence(item, lengths, false)
}

fn sequence<C: FromIterator<G::Value>, G: Generator>(
    item: G,
    lengths: impl RangeBounds<usize>,
    is_ordered: bool,
) -> Gen<impl Generator<Value = C>> {
    let least = match lengths.start_bound() {
        Bound::Included(&least) => least,
        Bound::Excluded(&below) => below.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let most = match lengths.end_bound() {
        Bound::Included(&most) => Some(most.min(UNBOUNDED)),
        Bound::Excluded(&above) => above.min(UNBOUNDED).checked_sub(1),
        Bound::Unbounded => Some(UNBOUNDED),
    };

    tree(move |source| {
        let most = if item.has_no_values() { Some(0) } else { most };
        let Some(most) = most.filter(|&most| most >= least) else { discard(EMPTY_RANGE) };
        if !is_ordered {
            source.mark_unordered();
        }
        let draw = |source: &mut Source| source.items(least, most, |source| source.draw(&item));
        if G::IS_BYTE { source.bytes(draw) } else { draw(source) }.into_iter().collect()
    })
}

/// What an `impl Iterator` argument is given.
impl<T: Generate> Generate for std::vec::IntoIter<T> {
    const FORM: Form = Form::Tree;

    fn generate(source: &mut Source) -> Self {
        source.any::<Vec<T>>().into_iter()
    }
}

impl Generate for String {
    const FORM: Form = Form::Tree;

    fn generate(source: &mut Source) -> Self {
        source.string()
    }
}

macro_rules! collections {
    ($([$($generics:tt)*] $collection:ty: $item:ty $(, $mark:ident)?;)*) => {$(
        impl<$($generics)*> Generate for $collection {
            const FORM: Form = Form::Tree;

            fn generate(source: &mut Source) -> Self {
                $(source.$mark();)?
                source.any_items::<$item>().into_iter().collect()
            }
        }
    )*};
}
collections! {
    [T: Generate] Vec<T>: T;
    [T: Generate] VecDeque<T>: T;
    [T: Generate] LinkedList<T>: T;
    [T: Generate] Box<[T]>: T;
    [T: Generate] std::rc::Rc<[T]>: T;
    [T: Generate] std::sync::Arc<[T]>: T;
    [T: Generate + Ord] BinaryHeap<T>: T;
    [T: Generate + Ord] BTreeSet<T>: T;
    [K: Generate + Ord, V: Generate] BTreeMap<K, V>: (K, V);
    [T: Generate + Eq + Hash, H: BuildHasher + Default + 'static] HashSet<T, H>: T, mark_unordered;
    [K: Generate + Eq + Hash, V: Generate, H: BuildHasher + Default + 'static] HashMap<K, V, H>: (K, V), mark_unordered;
}
