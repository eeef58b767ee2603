//! Where arguments come from: a generator, the type's `Generate`, an earlier result, or the type's own constructors.

use super::Tag;
use crate::gens::{self, Form, Generate, Generator};
use crate::source::{Skip, Source};
use crate::trial::{Stop, interrupt};
use std::any::TypeId;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// A value that can stand for a `T`: a `T` itself, or the usual way to write one.
#[diagnostic::on_unimplemented(message = "this gives a `{Self}`, where a `{T}` is needed")]
pub trait Feeds<T> {
    fn feed(self) -> T;
}

impl<T> Feeds<T> for T {
    #[inline(always)]
    fn feed(self) -> T {
        self
    }
}

macro_rules! feeds {
    ($([$($generics:tt)*] $from:ty => $to:ty, $convert:expr;)*) => {$(
        impl<$($generics)*> Feeds<$to> for $from {
            fn feed(self) -> $to {
                $convert(self)
            }
        }
    )*};
}
feeds! {
    [] &str => String, String::from;
    [] &str => PathBuf, PathBuf::from;
    [] &str => Box<str>, Box::from;
    [] &str => Cow<'static, str>, |text: &str| Cow::Owned(text.to_owned());
    [] &Path => PathBuf, PathBuf::from;
    [] String => PathBuf, PathBuf::from;
    [] Cow<'_, str> => String, Cow::into_owned;
    [] Option<&str> => Option<String>, |text: Option<&str>| text.map(String::from);
    [] Vec<&str> => Vec<String>, |texts: Vec<&str>| texts.into_iter().map(String::from).collect();
    [T: Clone] &[T] => Vec<T>, <[T]>::to_vec;
    [T] Vec<T> => std::vec::IntoIter<T>, Vec::into_iter;
    [T] T => Box<T>, Box::new;
}

/// Draws an argument from its `#[with(…)]`.
#[inline(always)]
pub fn with<T: 'static, G: Generator<Value: Feeds<T>>>(source: &mut Source, generator: &G) -> Option<T> {
    gens::try_draw::<G, T>(source, generator).map(|value| value.feed())
}

/// Draws a derived field from its `#[with(…)]`.
pub fn field<T, G: Generator<Value: Feeds<T>>>(source: &mut Source, generator: &G) -> T {
    source.draw(generator).feed()
}

/// A value of a type without `Generate`.
pub fn supplied<T: 'static>(source: &mut Source) -> Option<T> {
    if let Some(value) = source.handle::<T>(crate::machine::built::is_buildable::<T>()) {
        return Some(value);
    }
    let refused = Skip::Because("no constructor gave a value for an argument");
    source.skip = refused;
    let built = source.attempt(|source| source.reusing(TypeId::of::<T>(), crate::machine::built::build::<T>))?;
    source.skip = match built {
        // The type that a constructor lacks is the one to name.
        Some(None) if matches!(source.skip, Skip::NoSource(_)) => source.skip,
        Some(_) => refused,
        None => Skip::NoSource(std::any::type_name::<T>()),
    };
    built?
}

/// The value, or else an end to the call that it was for.
pub fn required<T>(source: &Source, value: Option<T>) -> T {
    value.unwrap_or_else(|| interrupt(Stop::Discarded(source.skip)))
}

pub(crate) fn supplied_or_discard<T: 'static>(source: &mut Source) -> T {
    let value = supplied(source);
    required(source, value)
}

/// Draws a variant of a derived enum.
pub fn variant<T>(
    source: &mut Source,
    names: &[u32],
    ends_within: fn(usize, u8) -> bool,
    draw: impl FnOnce(&mut Source, usize) -> T,
) -> T {
    source.variant(names.len(), names, &ends_within, draw)
}

impl<T: Generate> Tag<T> {
    #[inline(always)]
    pub fn supply(self, source: &mut Source, _otherwise: impl FnOnce(&mut Source) -> Option<T>) -> Option<T> {
        if matches!(T::FORM, Form::Scalar) { Some(source.any()) } else { source.attempt(Source::any) }
    }

    /// The same inside a derived value, where a miss must reach whoever draws the whole.
    #[inline(always)]
    pub fn supply_field(self, source: &mut Source, _otherwise: impl FnOnce(&mut Source) -> Option<T>) -> T {
        source.any()
    }
}

pub trait WithoutGenerate<T: ?Sized>: Sized {
    fn supply(self, source: &mut Source, otherwise: impl FnOnce(&mut Source) -> Option<T>) -> Option<T>
    where
        T: Sized,
    {
        otherwise(source)
    }

    fn supply_field(self, source: &mut Source, otherwise: impl FnOnce(&mut Source) -> Option<T>) -> T
    where
        T: Sized,
    {
        let value = otherwise(source);
        required(source, value)
    }
}

impl<T: ?Sized> WithoutGenerate<T> for Tag<T> {}

impl<T> Tag<T> {
    /// Keeps a lent argument that cannot be cloned, for later calls.
    #[allow(clippy::boxed_local, reason = "it must match the fallback, where `T` may be unsized")]
    pub fn take_back(self, context: &mut super::Context, lent: Box<T>, can_clone: bool)
    where
        T: 'static,
    {
        if !can_clone {
            context.source.handles.give_back(*lent);
        }
    }
}

pub trait Unsized<T: ?Sized>: Sized {
    fn take_back(self, _: &mut super::Context, lent: Box<T>, _can_clone: bool) {
        drop(lent);
    }
}

impl<T: ?Sized> Unsized<T> for Tag<T> {}
