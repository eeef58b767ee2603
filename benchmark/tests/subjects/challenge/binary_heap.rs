//! A heap-ordered tree, and a `to_sorted_list` that merges only once. Each key is drawn from its parent's upwards.

use super::peers;
use crate::readings::verdict;
use autotest::prelude::*;
use chaos_theory::{Source, make};
use proptest::strategy::{BoxedStrategy, Just, Strategy};
use quickcheck::{Arbitrary, Gen};
use std::fmt;

const DEPTH: u32 = 5;

/// Nothing, or a key and two heaps with no smaller key.
#[derive(Clone)]
struct Heap(Option<Box<(u32, Heap, Heap)>>);

impl fmt::Debug for Heap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(node) => node.fmt(formatter),
            None => formatter.write_str("None"),
        }
    }
}

impl Heap {
    fn new(node: Option<(u32, Heap, Heap)>) -> Self {
        Self(node.map(Box::new))
    }

    fn merge(self, other: Self) -> Self {
        match (self.0, other.0) {
            (Some(first), Some(second)) => {
                let (lower, higher) = if first.0 <= second.0 { (first, second) } else { (second, first) };
                let (key, left, right) = *lower;
                Self::new(Some((key, right.merge(Self(Some(higher))), left)))
            }
            (first, second) => Self(first.or(second)),
        }
    }

    fn to_list(&self) -> Vec<u32> {
        self.0
            .as_deref()
            .map_or(Vec::new(), |(key, left, right)| [vec![*key], right.to_list(), left.to_list()].concat())
    }

    /// The bug: it should call itself on the merged heap.
    fn to_sorted_list(&self) -> Vec<u32> {
        let Some((key, left, right)) = self.0.as_deref().cloned() else { return Vec::new() };
        [vec![key], left.merge(right).to_list()].concat()
    }

    fn starts_from(&self, least: u32) -> bool {
        self.0.as_ref().is_none_or(|node| node.0 >= least)
    }
}

fn holds((heap,): &(Heap,)) -> bool {
    let mut keys = heap.to_list();
    keys.sort();
    heap.to_sorted_list() == keys
}

fn autotest_heap(source: &mut autotest::Source, least: u32, depth: u32) -> Heap {
    if depth == 0 {
        return Heap(None);
    }
    Heap::new(source.draw(gens::option(gens::from_fn(move |source| {
        let key = source.draw(least..=u32::MAX);
        (key, autotest_heap(source, key, depth - 1), autotest_heap(source, key, depth - 1))
    }))))
}

#[property]
fn by_autotest(#[with(gens::from_fn(|source| autotest_heap(source, 0, DEPTH)))] heap: Heap) -> bool {
    verdict(holds(&(heap,)))
}

fn proptest_heap(least: u32, depth: u32) -> BoxedStrategy<Heap> {
    if depth == 0 {
        return Just(Heap(None)).boxed();
    }
    let node = (least..=u32::MAX)
        .prop_flat_map(move |key| (Just(key), proptest_heap(key, depth - 1), proptest_heap(key, depth - 1)));
    proptest::option::of(node).prop_map(Heap::new).boxed()
}

#[test]
fn by_proptest() {
    peers::by_proptest((proptest_heap(0, DEPTH),), holds);
}

fn quickcheck_heap(source: &mut Gen, least: u32, depth: u32) -> Heap {
    Heap::new((depth > 0 && bool::arbitrary(source)).then(|| {
        let key = least + (u64::arbitrary(source) % (u64::from(u32::MAX - least) + 1)) as u32;
        (key, quickcheck_heap(source, key, depth - 1), quickcheck_heap(source, key, depth - 1))
    }))
}

impl Arbitrary for Heap {
    fn arbitrary(source: &mut Gen) -> Self {
        quickcheck_heap(source, 0, DEPTH)
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let Some(node) = self.0.as_deref() else { return quickcheck::empty_shrinker() };
        let smaller_nodes =
            node.shrink().filter(|(key, left, right)| left.starts_from(*key) && right.starts_from(*key));
        Box::new([Heap(None), node.1.clone(), node.2.clone()].into_iter().chain(smaller_nodes.map(Some).map(Self::new)))
    }
}

#[test]
fn by_quickcheck() {
    let property: fn(Heap) -> bool = |heap| peers::judge((heap,), holds);
    peers::by_quickcheck(property);
}

fn chaos_theory_heap(source: &mut Source, least: u32, depth: u32) -> Heap {
    if depth == 0 {
        return Heap(None);
    }
    Heap::new(source.maybe("node", |source| {
        let key = source.any_of("key", make::int_in(least..));
        (key, chaos_theory_heap(source, key, depth - 1), chaos_theory_heap(source, key, depth - 1))
    }))
}

#[test]
fn by_chaos_theory() {
    peers::by_chaos_theory(|source| (chaos_theory_heap(source, 0, DEPTH),), holds);
}
