//! `#[derive(Generate)]` on generic and recursive types.

use autotest::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::marker::PhantomData;

#[derive(Debug)]
struct Marker;

trait Keyed {
    type Key;
}

impl Keyed for Marker {
    type Key = u8;
}

#[derive(Debug, Generate)]
struct Index<'a, K, V = bool, const N: usize = 2> {
    ordered: BTreeMap<K, [V; N]>,
    hashed: HashSet<K>,
    r#type: &'a str,
}

#[derive(Debug, Generate)]
struct Entry<T: Keyed>
where
    T::Key: std::fmt::Debug,
{
    key: T::Key,
    marker: Option<PhantomData<T>>,
}

#[derive(Debug, Generate)]
enum Tree<T> {
    Node(Box<Self>, Vec<Tree<T>>),
    Leaf { value: T },
}

#[property(should_fail)]
fn keys_need_no_bounds_on_the_type(index: Index<'_, u8>) -> bool {
    index.ordered.is_empty() || index.hashed.is_empty()
}

#[property(should_fail)]
fn an_associated_type_is_generated(entry: Entry<Marker>) -> bool {
    entry.key == 0
}

#[property(should_fail)]
fn a_recursive_type_is_generated(tree: Tree<u8>) -> bool {
    matches!(tree, Tree::Leaf { .. })
}
