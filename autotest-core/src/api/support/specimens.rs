//! Keeps a result for `linearizable`: as a value to compare by `==`, and alive until the other calls of its group end.

use super::{Cloning, Dropped, Kept, Next, Shape, Tag};
use crate::host::threads;
use crate::plan::{Context, Detail, Specimen};

/// Whether a `T` can be kept for `==`. It can be asked of a type that borrows.
pub trait Equality<T>: Copy {
    fn specimen(self, _: T) -> Option<Specimen>
    where
        T: 'static,
    {
        None
    }
}

#[derive(Clone, Copy)]
pub struct ByValue;
#[derive(Clone, Copy)]
pub struct ByText;

impl<T> Equality<T> for ByText {}

impl<T: PartialEq + Send + Sync> Equality<T> for ByValue {
    fn specimen(self, value: T) -> Option<Specimen>
    where
        T: 'static,
    {
        Specimen::of(value)
    }
}

impl<T: PartialEq + Send + Sync> Tag<T> {
    #[inline(always)]
    pub fn equality(self) -> ByValue {
        ByValue
    }
}

#[allow(drop_bounds, reason = "the question is whether the type has a destructor of its own")]
impl<T: Drop> Tag<T> {
    #[inline(always)]
    pub fn has_destructor(self) -> bool {
        true
    }
}

pub trait PlainData: Sized {
    #[inline(always)]
    fn equality(self) -> ByText {
        ByText
    }

    #[inline(always)]
    fn has_destructor(self) -> bool {
        false
    }
}

impl<T> PlainData for Tag<T> {}

/// What probes have found of the accepted value of a result, and of its error.
#[derive(Clone, Copy)]
pub struct Probed<C, V, E> {
    pub cloning: C,
    pub has_destructor: bool,
    pub value: V,
    pub error: E,
}

impl Kept {
    /// Whether the result could have a hold on the state.
    pub fn may_hold<R>(self, _: &R) -> bool {
        std::mem::needs_drop::<R>()
    }

    pub fn specimen<R: 'static, H: Shape<R, Inner: 'static, Error: 'static>>(
        self,
        shape: H,
        result: R,
        probed: Probed<impl Cloning<H::Inner>, impl Equality<H::Inner>, impl Equality<H::Error>>,
    ) -> Option<Specimen> {
        // A permit must not outlive its group.
        let is_guard = probed.has_destructor && probed.cloning.cloner().is_none();
        match shape.into_either(result) {
            Ok(_) if is_guard => None,
            Ok(value) => probed.value.specimen(value),
            Err(error) => probed.error.specimen(error),
        }
    }
}

macro_rules! without_specimen {
    ($($route:ident)*) => {$(
        impl $route {
            pub fn may_hold<R>(self, _: &R) -> bool {
                size_of::<R>() > 0 || std::mem::needs_drop::<R>()
            }

            pub fn specimen<R, H, P>(self, _: H, _: R, _: P) -> Option<Specimen> {
                None
            }
        }
    )*};
}
without_specimen!(Next Dropped);

impl Context<'_> {
    /// On a thread of a group, waits with a result that `may_hold` something until it is to be let go.
    pub fn hold(&self, may_hold: bool) {
        if may_hold && self.request.detail == Detail::Comparable {
            threads::park();
        }
    }
}
