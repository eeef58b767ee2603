//! Containers of values that have no `Generate`. Each records what the container's own `Generate` would.

use super::{Tag, supplied};
use crate::draw::{Source, UNBOUNDED};
use crate::gens::{self, Form};
use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

pub fn group<T>(source: &mut Source, fields: impl FnOnce(&mut Source) -> Option<T>) -> Option<T> {
    source.shaped(Form::Fields, fields)
}

fn list<T, C: FromIterator<T>>(source: &mut Source, item: impl Fn(&mut Source) -> Option<T>) -> Option<C> {
    source.items(0, UNBOUNDED, item).into_iter().collect()
}

fn optional<T>(source: &mut Source, item: impl Fn(&mut Source) -> Option<T>) -> Option<Option<T>> {
    gens::optional(source, item).map_or(Some(None), |item| item.map(Some))
}

fn array<T, const N: usize>(source: &mut Source, item: impl Fn(&mut Source) -> Option<T>) -> Option<[T; N]> {
    group(source, |source| (0..N).map(|_| item(source)).collect::<Option<Vec<T>>>()?.try_into().ok())
}

fn pointer<T, P: From<T>>(source: &mut Source, item: impl Fn(&mut Source) -> Option<T>) -> Option<P> {
    item(source).map(P::from)
}

fn leaked<T>(source: &mut Source, item: impl Fn(&mut Source) -> Option<T>) -> Option<&'static T> {
    item(source).map(|value| &*Box::leak(Box::new(value)))
}

macro_rules! containers {
    ($([$($generics:tt)*] $container:ty, $item:ty: $draw:ident;)*) => {$(
        impl<$($generics)*> Tag<($container, $item)> {
            pub fn supply_around(self, source: &mut Source, item: impl Fn(&mut Source) -> Option<$item>) -> Option<$container> {
                $draw(source, item)
            }
        }
    )*};
}
containers! {
    [T] Option<T>, T: optional;
    [T, const N: usize] [T; N], T: array;
    [T] Vec<T>, T: list;
    [T] VecDeque<T>, T: list;
    [T: Ord] BTreeSet<T>, T: list;
    [T: Hash + Eq] HashSet<T>, T: list;
    [K: Ord, V] BTreeMap<K, V>, (K, V): list;
    [K: Hash + Eq, V] HashMap<K, V>, (K, V): list;
    [T] Box<T>, T: pointer;
    [T] Rc<T>, T: pointer;
    [T] Arc<T>, T: pointer;
    [T] &'static T, T: leaked;
}

/// For a type that only has the name of a container.
pub trait NotContainer<C: 'static, T>: Sized {
    fn supply_around(self, source: &mut Source, _item: impl Fn(&mut Source) -> Option<T>) -> Option<C> {
        supplied(source)
    }
}

impl<C: 'static, T> NotContainer<C, T> for Tag<(C, T)> {}

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        impl<T: 'static> Tag<$pointer<T>> {
            /// The pointer itself, where an earlier call returned one, or else a pointer to a supplied value.
            pub fn supply_pointer(self, source: &mut Source) -> Option<$pointer<T>> {
                source.handle(source.can_build(TypeId::of::<T>())).or_else(|| pointer::<T, _>(source, supplied))
            }
        }
    )*};
}
pointers!(Rc Arc);

impl<T: 'static> Tag<Box<T>> {
    pub fn supply_pointer(self, source: &mut Source) -> Option<Box<T>> {
        pointer::<T, _>(source, supplied)
    }
}

impl<T> Tag<&'static T> {
    pub fn supply_pointer(self, source: &mut Source) -> Option<&'static T> {
        source.handle(source.can_build(TypeId::of::<T>())).or_else(|| leaked(source, supplied))
    }
}

/// For a pointer to an unsized type, or a type that only has the name of a pointer.
pub trait NotPointer<P: 'static>: Sized {
    fn supply_pointer(self, source: &mut Source) -> Option<P> {
        supplied(source)
    }
}

impl<P: 'static> NotPointer<P> for Tag<P> {}
