//! Turns what a user's expression returns into a value that borrows nothing from the state.

use super::Tag;
use crate::sketch::Loan;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::marker::PhantomData;

/// A value that may hold borrows in places that are known.
pub trait Detach {
    type Owned;
    /// The outline of its borrows.
    type Loans;
    fn detach(self) -> Self::Owned;
}

impl<T: ToOwned + ?Sized> Detach for &T {
    type Owned = T::Owned;
    type Loans = Loan;

    fn detach(self) -> T::Owned {
        self.to_owned()
    }
}

impl<T: ToOwned + ?Sized> Detach for Cow<'_, T> {
    type Owned = T::Owned;
    type Loans = (Loan,);

    fn detach(self) -> T::Owned {
        self.into_owned()
    }
}

macro_rules! detach {
    ($([$($item:ident)*] $type:ty => $owned:ty, |$value:pat_param| $detached:expr;)*) => {$(
        impl<$($item: Detach),*> Detach for $type {
            type Owned = $owned;
            type Loans = ($($item::Loans,)*);

            fn detach(self) -> $owned {
                let $value = self;
                $detached
            }
        }
    )*};
    ($($plain:ty),*) => { detach!($([] $plain => $plain, |value| value;)*); };
}
detach!(
    u8,
    u16,
    u32,
    u64,
    u128,
    usize,
    i8,
    i16,
    i32,
    i64,
    i128,
    isize,
    f32,
    f64,
    bool,
    char,
    String,
    std::time::Duration
);
detach! {
    [T] Option<T> => Option<T::Owned>, |option| option.map(T::detach);
    [T] Reverse<T> => Reverse<T::Owned>, |Reverse(value)| Reverse(value.detach());
    [T] Vec<T> => Vec<T::Owned>, |items| items.into_iter().map(T::detach).collect();
    [A B] (A, B) => (A::Owned, B::Owned), |(a, b)| (a.detach(), b.detach());
    [A B C] (A, B, C) => (A::Owned, B::Owned, C::Owned), |(a, b, c)| (a.detach(), b.detach(), c.detach());
    [A B C D] (A, B, C, D) => (A::Owned, B::Owned, C::Owned, D::Owned), |(a, b, c, d)| (a.detach(), b.detach(), c.detach(), d.detach());
}

impl<T: Detach> Tag<T> {
    pub fn detached(self, value: T) -> T::Owned {
        value.detach()
    }

    #[inline(always)]
    pub fn loans(self) -> PhantomData<T::Loans> {
        PhantomData
    }
}

impl<'a, T> Tag<&'a T> {
    /// What a reference refers to, or else the value itself.
    pub fn peeled<'b>(self, value: &'b &'a T) -> &'b T {
        value
    }
}

impl<T: Clone> Tag<T> {
    /// An argument as a law sees it: by value where it can be cloned, and otherwise by reference.
    pub fn bound(self, argument: &T) -> T {
        argument.clone()
    }
}

pub trait AsItIs<T>: Sized {
    fn detached(self, value: T) -> T {
        value
    }

    #[inline(always)]
    fn loans(self) -> PhantomData<()> {
        PhantomData
    }

    fn peeled(self, value: &T) -> &T {
        value
    }

    fn bound(self, argument: &T) -> &T {
        argument
    }
}

impl<T> AsItIs<T> for Tag<T> {}
