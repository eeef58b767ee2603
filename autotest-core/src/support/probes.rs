//! Finds out which traits a concrete type has.
//!
//! Each probe is an inherent method of [`Tag`] with a bound, and a method of [`Lacks`] with the same name and none.
//! Method lookup falls through to the second where the bound fails, so probes must be expanded at the concrete type.

use super::{HasView, Link, Plan};
use crate::debug_text::{self, Formatter};
use crate::source::Constants;
use crate::{Generate, Source};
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
    #[inline(always)]
    #[allow(clippy::new_without_default, reason = "a `default` method would be in the way of probing")]
    pub const fn new() -> Self {
        Self(PhantomData)
    }

    #[inline(always)]
    pub const fn of(_: &T) -> Self {
        Self::new()
    }
}

macro_rules! probes {
    ($($name:ident: [$($bound:tt)*] $found:ty = $value:expr;)*) => {
        $(impl<T: $($bound)*> Tag<T> {
            #[inline(always)]
            pub fn $name(self) -> Option<$found> {
                Some($value)
            }
        })*

        pub trait Lacks<T>: Sized {
            $(#[inline(always)]
            fn $name(self) -> Option<$found> {
                None
            })*
        }
    };
}
probes! {
    probe_debug: [Debug] Formatter<T> = T::fmt;
    probe_eq: [PartialEq] fn(&T, &T) -> bool = T::eq;
    probe_clone: [Clone] fn(&T) -> T = T::clone;
    probe_hash: [Hash] fn(&T) -> u64 = Link::hash;
    probe_default: [Default] fn() -> T = T::default;
    probe_generate: [Generate] fn(&mut Source) -> T = Source::generated;
    probe_ends_within: [Generate] fn(u8) -> bool = T::ends_within;
}

impl<T> Lacks<T> for Tag<T> {}

/// The [`Traits`](super::Traits) of the type that a tag stands for.
#[doc(hidden)]
#[macro_export]
macro_rules! __traits {
    ($tag:expr) => {{
        let tag = $tag;
        $crate::support::Traits { debug: tag.probe_debug(), eq: tag.probe_eq(), clone: tag.probe_clone() }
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
    fn describe(plan: &mut Plan<Self>);
}

impl<S: Bounded<Key>, Key> Tag<(S, Key)> {
    /// Says whether the bounds hold.
    pub fn describe_bounded(self, plan: &mut Plan<S>) -> bool {
        S::describe(plan);
        true
    }
}

pub trait Unbounded<S>: Sized {
    fn describe_bounded(self, _: &mut Plan<S>) -> bool {
        false
    }
}

impl<S, Key> Unbounded<S> for Tag<(S, Key)> {}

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
            crate::search::constants_in(&debug_text::safely(&|out| debug(constant, out), false), self);
        }
    }
}
