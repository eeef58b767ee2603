//! Finds out how the types of a closure are made, and what it is passed in.

use super::errors::{SomeError, io_error};
use super::supplier::{AnswerTraits, Moulder, Replacements, mould_of};
use super::{Response, Supplier};
use crate::api::support::{Tag, supplied};
use crate::draw::Source;
use crate::gens::{self, Generate};
use crate::host::Skip;
use crate::plan::{Shower, Traits};
use std::any::{TypeId, type_name};
use std::fmt::Debug;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

/// Absent where only the type's own constructors could make a value.
type Making<T> = Option<fn(&mut Source) -> T>;

/// A closure that could give only one half of a `Result` would let a law pass untried, so this is asked of both.
fn can_make<T: 'static>(source: &mut Source, making: Making<T>) -> Option<()> {
    let can = making.is_some() || source.can_build(TypeId::of::<T>());
    if !can {
        source.skip = Skip::NoAnswer(type_name::<T>());
    }
    can.then_some(())
}

fn make<T: 'static>(source: &mut Source, making: Making<T>) -> Option<T> {
    can_make(source, making)?;
    match making {
        Some(making) => source.attempt(making),
        None => supplied(source),
    }
}

impl<T: ?Sized> Tag<T> {
    pub fn answer_traits(self, show: Option<Shower>, mould: Option<Moulder>, is_result: bool) -> AnswerTraits {
        AnswerTraits { show, mould, is_result }
    }
}

impl<T: Debug + 'static> Tag<T> {
    pub fn answer_shower(self) -> Option<Shower> {
        Some(Traits::shower::<T>())
    }
}

impl<T: Clone + Send + Sync + 'static> Tag<T> {
    pub fn answer_moulder(self) -> Option<Moulder> {
        Some(|value| mould_of(*value.downcast::<T>().expect("it is given a value of its own type")))
    }
}

impl<T: Generate> Tag<T> {
    pub fn answer_generated(self) -> Making<T> {
        Some(Source::any)
    }

    /// The values to leave in a `&mut T`.
    pub fn replacements(self, traits: AnswerTraits) -> Replacements {
        Ok(Supplier::new(traits, |source| source.attempt(Source::any::<T>)))
    }

    pub fn overwrite(self, place: &mut T, response: &Response, input: usize) {
        self.overwrite_own(place, response, input);
    }
}

/// A slice keeps its length, so only its first items are written.
impl<T: Generate> Tag<[T]> {
    pub fn replacements(self, traits: AnswerTraits) -> Replacements {
        Tag::<Vec<T>>::new().replacements(traits)
    }

    pub fn overwrite(self, places: &mut [T], response: &Response, input: usize) {
        let values: Vec<T> = response.written(input).unwrap_or_default();
        places.iter_mut().zip(values).for_each(|(place, value)| *place = value);
    }
}

/// Only `Self` is built by its own calls. Another type may hide a lifetime, and a demand for `'static` would not compile.
impl<T: 'static> Tag<T> {
    pub fn own_replacements(self, traits: AnswerTraits) -> Replacements {
        Ok(Supplier::new(traits, supplied::<T>))
    }

    pub fn overwrite_own(self, place: &mut T, response: &Response, input: usize) {
        if let Some(value) = response.written(input) {
            *place = value;
        }
    }
}

impl Tag<io::Error> {
    pub fn answer_io_error(self) -> Making<io::Error> {
        Some(io_error)
    }
}

impl<T: From<SomeError>> Tag<T> {
    pub fn answer_any_error(self) -> Making<T> {
        Some(|source| SomeError::generate(source).into())
    }
}

pub trait Unanswerable<T: ?Sized>: Sized {
    fn answer_shower(self) -> Option<Shower> {
        None
    }

    fn answer_moulder(self) -> Option<Moulder> {
        None
    }

    fn answer_is_result(self) -> bool {
        false
    }

    fn answer_generated(self) -> Making<T>
    where
        T: Sized,
    {
        None
    }

    fn answer_io_error(self) -> Making<T>
    where
        T: Sized,
    {
        None
    }

    fn answer_any_error(self) -> Making<T>
    where
        T: Sized,
    {
        None
    }

    fn replacements(self, _: AnswerTraits) -> Replacements {
        Err(type_name::<T>())
    }

    fn overwrite(self, _: &mut T, _: &Response, _input: usize) {}
}

impl<T: ?Sized> Unanswerable<T> for Tag<T> {}

impl<T, E> Tag<Result<T, E>> {
    pub fn answer_is_result(self) -> bool {
        true
    }
}

/// These record what the type's `Generate` would, if it had one.
impl<T: 'static, E: 'static> Tag<Result<T, E>> {
    pub fn answer_parts(self) -> (Tag<T>, Tag<E>) {
        (Tag::new(), Tag::new())
    }

    pub fn draw_answer(self, source: &mut Source, value: Making<T>, error: Making<E>) -> Option<Result<T, E>> {
        can_make(source, value).and(can_make(source, error))?;
        source.variant(2, &[], &|_, _| true, |source, position| match position {
            0 => make(source, value).map(Ok),
            _ => make(source, error).map(Err),
        })
    }
}

impl<T: 'static> Tag<Option<T>> {
    pub fn answer_parts(self) -> (Tag<T>, Tag<()>) {
        (Tag::new(), Tag::new())
    }

    pub fn draw_answer(self, source: &mut Source, value: Making<T>, _: Making<()>) -> Option<Option<T>> {
        can_make(source, value)?;
        gens::optional(source, |source| make(source, value)).map_or(Some(None), |value| value.map(Some))
    }
}

/// For an answer that is neither a `Result` nor an `Option`.
pub trait NotWrapped<T: 'static>: Sized {
    fn answer_parts(self) -> (Tag<T>, Tag<()>) {
        (Tag::new(), Tag::new())
    }

    fn draw_answer(self, source: &mut Source, value: Making<T>, _: Making<()>) -> Option<T> {
        make(source, value)
    }
}

impl<T: 'static> NotWrapped<T> for Tag<T> {}

macro_rules! around_closures {
    ($($pointer:ty = $convert:expr;)*) => {$(
        impl<F: ?Sized + 'static> Tag<($pointer, Box<F>)> {
            /// One that an earlier call returned, or a new one.
            pub fn supply_closure(
                self,
                source: &mut Source,
                draw: impl FnOnce(&mut Source) -> Option<Box<F>>,
            ) -> Option<$pointer> {
                source.handle(true).or_else(|| draw(source).map($convert))
            }
        }
    )*};
}
around_closures! {
    Box<F> = std::convert::identity;
    Rc<F> = Rc::from;
    Arc<F> = Arc::from;
    &'static F = |closure| &*Box::leak(closure);
}

/// For a type that only has the name of a pointer.
pub trait NotAroundClosure<P: 'static, B>: Sized {
    fn supply_closure(self, source: &mut Source, _: impl FnOnce(&mut Source) -> Option<B>) -> Option<P> {
        supplied(source)
    }
}

impl<P: 'static, B> NotAroundClosure<P, B> for Tag<(P, B)> {}
