//! Where arguments come from: a generator, the type's `Generate`, an earlier result, or the type's own constructors.

use super::Tag;
use crate::draw::Source;
use crate::gens::source::required;
use crate::gens::{self, Form, Generate, Generator};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// A value that can stand for a `T`: a `T` itself, or the usual way to write one.
#[diagnostic::on_unimplemented(message = "this gives a `{Self}`, where a `{T}` is needed")]
pub trait Feeds<T> {
    fn feed(self) -> T;
}

impl<T> Feeds<T> for T {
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
pub fn with<T: 'static, G: Generator<Value: Feeds<T>>>(source: &mut Source, generator: &G) -> Option<T> {
    gens::try_draw::<G, T>(source, generator).map(|value| value.feed())
}

/// Draws a derived field from its `#[with(…)]`.
pub fn field<T, G: Generator<Value: Feeds<T>>>(source: &mut Source, generator: &G) -> T {
    source.draw(generator).feed()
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
    pub fn supply(self, source: &mut Source, _otherwise: impl FnOnce(&mut Source) -> Option<T>) -> Option<T> {
        if matches!(T::FORM, Form::Scalar) { Some(source.any()) } else { source.attempt(Source::any) }
    }

    /// The same inside a derived value, where a miss must reach whoever draws the whole.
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
    pub fn take_back(self, context: &mut super::Context, lent: Box<T>, can_clone: bool)
    where
        T: 'static,
    {
        if !can_clone {
            context.source.handles.give_back(lent);
        }
    }
}

pub trait Unsized<T: ?Sized>: Sized {
    fn take_back(self, _: &mut super::Context, lent: Box<T>, _can_clone: bool) {
        drop(lent);
    }
}

impl<T: ?Sized> Unsized<T> for Tag<T> {}
