//! Finds out which type the model takes for an argument.
//!
//! Each argument has a tag whose type is left for the compiler to infer. A call of the model that is never made settles
//! it where the model's method is not generic. Each `link` then settles it if it is still open, and says if it fits.

use super::{IdOf, NumberOf};
use crate::api::support::Tag;
use crate::draw::{Source, UNBOUNDED};
use crate::gens::{self, Generate};
use crate::laws::mirrors::{self, Mirror, Panicked, Sides};
use std::ops::Bound;

pub struct Yes;
pub struct No;

impl Yes {
    pub fn or<T>(self, _: T) -> Self {
        self
    }
}

impl No {
    pub fn or<T>(self, other: T) -> T {
        other
    }
}

impl<T> Tag<T> {
    /// A value for code that is only type checked.
    pub fn absent(self) -> T {
        unreachable!("it stands in code that never runs")
    }

    pub fn settle(self, _: T) {}

    pub fn beside<U>(self, _: Tag<U>) -> Tag<(T, U)> {
        Tag::new()
    }

    /// The type, as if it were that of an id.
    pub fn as_id(self) -> Tag<IdOf<T>> {
        Tag::new()
    }

    pub fn of_outcome(_: &Result<T, Panicked>) -> Self {
        Self::new()
    }
}

impl<T: Clone> Tag<T> {
    pub fn copier(self) -> Option<fn(&T) -> T> {
        Some(T::clone)
    }
}

impl<U> Tag<(IdOf<U>, U)> {
    pub fn link(self) -> Yes {
        Yes
    }
}

impl<U> Tag<(NumberOf<U>, U)> {
    pub fn link_number(self) -> Yes {
        Yes
    }
}

impl Tag<(f32, f64)> {
    pub fn link_float(self) -> Yes {
        Yes
    }
}

impl Tag<(f64, f32)> {
    pub fn link_float(self) -> Yes {
        Yes
    }
}

impl<T: Generate> Tag<T> {
    /// Whether it could be an id that another block returns. One that can be made up is taken for none.
    pub fn may_be_foreign(self) -> No {
        No
    }
}

impl<T: 'static, U: 'static> Tag<(T, IdOf<U>)> {
    pub fn announce(self, mirror: &mut Mirror) {
        mirror.mints::<T, U>();
    }
}

pub trait Unlinked<T>: Sized {
    fn link(self) -> No {
        No
    }

    fn link_number(self) -> No {
        No
    }

    fn link_float(self) -> No {
        No
    }

    fn may_be_foreign(self) -> Yes {
        Yes
    }

    fn announce(self, _: &mut Mirror) {}

    fn copier(self) -> Option<fn(&T) -> T> {
        None
    }
}

impl<T> Unlinked<T> for Tag<T> {}

impl<T: 'static, U: 'static> Tag<(T, U)> {
    pub fn is_taken(self, mirror: &mut Mirror) {
        mirror.takes::<T, U>();
    }

    pub fn paired<S: 'static>(
        self,
        source: &mut Source,
        may_be_id: bool,
        copy: Option<fn(&T) -> T>,
        draw: impl Fn(&mut Source) -> Option<T>,
    ) -> Option<(T, U)> {
        mirrors::paired::<S, T, U>(source, may_be_id, copy, draw)
    }
}

#[diagnostic::on_unimplemented(
    message = "the model takes a `{U}` where this takes a `{T}`: say what the model does with `#[mirrors(|model| …)]` here, or leave this out with `except(…)` on the block",
    label = "the model's function of this name takes other arguments"
)]
pub trait Fits<T, U> {}

impl<T, U> Fits<T, U> for Yes {}

pub fn must_fit<T, U, F: Fits<T, U>>(_: Tag<(T, U)>, _: F) {}

macro_rules! successors {
    ($([$($generics:tt)*] $result:ty;)*) => {$(
        impl<M: 'static, $($generics)*> Tag<(M, $result)> {
            /// Hands over the model itself, to a method that returns the next one.
            pub fn model_in(self, sides: &mut Sides) -> M {
                sides.take_model()
            }
        }
    )*};
}
successors!([] M; [] Option<M>; [E] Result<M, E>;);

/// For a method of the model that changes it in place, where the type's returns the next value.
pub trait WithoutModel<M: 'static>: Sized {
    fn model_in(self, sides: &mut Sides) -> &mut M {
        sides.model()
    }
}

impl<M: 'static, R> WithoutModel<M> for Tag<(M, R)> {}

pub fn apply<M, R>(model: M, expression: impl FnOnce(M) -> R) -> R {
    expression(model)
}

pub fn apply_to_result<M, A, R>(model: M, result: &Result<A, Panicked>, expression: impl FnOnce(M, &A) -> R) -> R {
    expression(model, result.as_ref().ok().expect("a call that panicked has been judged"))
}

pub fn boxes<T, U>(source: &mut Source, pair: impl Fn(&mut Source) -> Option<(T, U)>) -> Option<(Box<T>, Box<U>)> {
    pair(source).map(|(own, twin)| (Box::new(own), Box::new(twin)))
}

pub fn options<T, U>(
    source: &mut Source,
    pair: impl Fn(&mut Source) -> Option<(T, U)>,
) -> Option<(Option<T>, Option<U>)> {
    gens::optional(source, pair).map_or(Some((None, None)), |pair| pair.map(|(own, twin)| (Some(own), Some(twin))))
}

pub fn lists<T, U>(source: &mut Source, pair: impl Fn(&mut Source) -> Option<(T, U)>) -> Option<(Vec<T>, Vec<U>)> {
    source.items(0, UNBOUNDED, pair).into_iter().collect()
}

pub type AnyRange<T> = (Bound<T>, Bound<T>);

/// Any kind of range that does not end before it starts.
pub fn bounds<T: Generate + PartialOrd>(source: &mut Source) -> Option<AnyRange<T>> {
    use Bound::{Excluded, Included};
    let (mut start, mut end) = source.attempt(Source::any::<(Bound<T>, Bound<T>)>)?;
    if let (Included(first) | Excluded(first), Included(last) | Excluded(last)) = (&mut start, &mut end)
        && last < first
    {
        std::mem::swap(first, last);
    }
    Some(match (start, end) {
        (Excluded(first), Excluded(last)) if first == last => (Included(first), Excluded(last)),
        bounds => bounds,
    })
}
