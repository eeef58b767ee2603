//! Finds out which traits a concrete type has.
//!
//! Each probe is an inherent method of [`Tag`] with a bound, and a method of [`Lacks`] with the same name and none.
//! Method lookup falls through to the second where the bound fails, so probes must be expanded at the concrete type.

use super::{HasView, Link};
use crate::draw::{Cloner, Constants, Source};
use crate::gens::Generate;
use crate::host::debug_text::{self, Formatter};
use crate::plan::{Comparer, Measure, Plan, Shower, Traits};
use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;
use std::time::Duration;

pub struct Tag<T: ?Sized>(PhantomData<fn() -> Box<T>>);

impl<T: ?Sized> Clone for Tag<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Tag<T> {}

impl<T: ?Sized> Tag<T> {
    #[allow(clippy::new_without_default, reason = "a `default` method would be in the way of probing")]
    pub const fn new() -> Self {
        Self(PhantomData)
    }

    pub const fn of(_: &T) -> Self {
        Self::new()
    }
}

macro_rules! probes {
    ($($name:ident: [$($bound:tt)*] $found:ty = $value:expr;)*) => {
        $(impl<T: $($bound)*> Tag<T> {
            pub fn $name(self) -> Option<$found> {
                Some($value)
            }
        })*

        pub trait Lacks<T>: Sized {
            fn shown(self, _: &T) -> Option<&dyn Debug> {
                None
            }

            fn cloning(self) -> Unique {
                Unique
            }

            $(
            fn $name(self) -> Option<$found> {
                None
            })*
        }
    };
}
probes! {
    probe_debug: [Debug] Formatter<T> = T::fmt;
    probe_shower: [Debug + 'static] Shower = Traits::shower::<T>();
    probe_comparer: [PartialEq + 'static] Comparer = Traits::comparer::<T>();
    probe_cloner: [Clone + 'static] Cloner = Traits::cloner::<T>();
    probe_hash: [Hash] fn(&T) -> u64 = Link::hash;
    probe_default: [Default] fn() -> T = T::default;
    probe_generate: [Generate] fn(&mut Source) -> T = Source::generated;
    probe_ends_within: [Generate] fn(u8) -> bool = T::ends_within;
}

impl<T> Lacks<T> for Tag<T> {}

impl<T: Debug> Tag<T> {
    pub fn shown(self, value: &T) -> Option<&dyn Debug> {
        Some(value)
    }
}

impl<T: Clone> Tag<T> {
    pub fn cloning(self) -> Cloneable {
        Cloneable
    }
}

/// Whether a `T` can be cloned. Unlike a `Cloner`, this can be asked of a type that borrows.
pub trait Cloning<T>: Copy {
    fn copy(self, _: &T) -> Option<T> {
        None
    }

    fn cloner(self) -> Option<Cloner>
    where
        T: 'static,
    {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Cloneable;
#[derive(Clone, Copy)]
pub struct Unique;

impl<T> Cloning<T> for Unique {}

impl<T: Clone> Cloning<T> for Cloneable {
    fn copy(self, value: &T) -> Option<T> {
        Some(value.clone())
    }

    fn cloner(self) -> Option<Cloner>
    where
        T: 'static,
    {
        Some(Traits::cloner::<T>())
    }
}

impl<T: 'static> Tag<T> {
    pub fn traits(self, debug: Option<Shower>, eq: Option<Comparer>, clone: Option<Cloner>) -> Traits {
        Traits::of::<T>(debug, eq, clone)
    }
}

impl<V> Measure<V> {
    pub fn tag(&self) -> Tag<V> {
        Tag::new()
    }
}

/// The [`Traits`](super::Traits) of the type that a tag stands for.
#[doc(hidden)]
#[macro_export]
macro_rules! __traits {
    ($tag:expr) => {{
        let tag = $tag;
        tag.traits(tag.probe_shower(), tag.probe_comparer(), tag.probe_cloner())
    }};
}

impl<T: PartialEq> Tag<T> {
    /// Compiles only if states of the type can be compared.
    pub fn must_compare(self) {}
}

pub trait ComparesByView<T>: Sized {
    fn must_compare<Block>(self)
    where
        T: HasView<Block>,
    {
    }
}

impl<T> ComparesByView<T> for Tag<T> {}

/// Adds one method to the plan. It is implemented under that method's bounds, with a `Key` of the method's own.
pub trait Bounded<Key>: Sized {
    fn describe(plan: &mut Plan);
}

impl<S: Bounded<Key>, Key> Tag<(S, Key)> {
    /// Says whether the bounds hold.
    pub fn describe_bounded(self, plan: &mut Plan) -> bool {
        S::describe(plan);
        true
    }
}

pub trait Unbounded: Sized {
    fn describe_bounded(self, _: &mut Plan) -> bool {
        false
    }
}

impl<S, Key> Unbounded for Tag<(S, Key)> {}

impl Constants {
    pub fn literals(&mut self, numbers: &[i128], floats: &[f64], strings: &[&str], bytes: &[&[u8]]) {
        numbers.iter().for_each(|&number| self.add_number(number));
        floats.iter().for_each(|&float| self.add_float(float));
        strings.iter().for_each(|string| self.add_string(string));
        bytes.iter().for_each(|bytes| self.add_bytes(bytes));
    }

    /// Adds what a constant shows of itself, whatever its type.
    pub fn named<T: 'static>(&mut self, constant: &T, debug: Option<Formatter<T>>) {
        if let Some(&duration) = (constant as &dyn std::any::Any).downcast_ref::<Duration>() {
            self.add_duration(duration);
        } else if let Some(debug) = debug {
            self.add_text(&debug_text::safely(&|out| debug(constant, out), false));
        }
    }
}
