//! Takes one side's result apart: references, `Option`, `Result` and tuples.

use crate::api::support::NoError;
use std::marker::PhantomData;
use std::ops::Deref;

/// One of a row of probes, each of which dereferences to the next. A method call finds the first whose bounds hold.
pub struct Rung<const N: u8, Types>(PhantomData<fn() -> Types>);

impl<const N: u8, Types> Rung<N, Types> {
    pub(super) const NEW: Self = Self(PhantomData);
}

macro_rules! ladder {
    ($last:literal) => {};
    ($this:literal $next:literal $($rest:literal)*) => {
        impl<Types> Deref for Rung<$this, Types> {
            type Target = Rung<$next, Types>;

            fn deref(&self) -> &Self::Target {
                &Rung(PhantomData)
            }
        }
        ladder!($next $($rest)*);
    };
}
ladder! {
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40
    41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62
}
ladder!(100 101 102 103);
ladder!(104 105 106 107 108 109 110 111 112 113 114);
ladder!(120 121 122 123 124 125 126);

/// Stands for a part that a result does not have.
pub struct Nothing;

pub trait Reference {
    type To: ?Sized;
    fn to(&self) -> &Self::To;
}

impl<T: ?Sized> Reference for &T {
    type To = T;

    fn to(&self) -> &T {
        self
    }
}

impl<T: ?Sized> Reference for &mut T {
    type To = T;

    fn to(&self) -> &T {
        self
    }
}

/// A way through the references around a value.
pub trait Peel<A: ?Sized> {
    type Bare: ?Sized;
    fn bare<T>(value: &A, then: impl FnOnce(&Self::Bare) -> T) -> T;
}

pub struct Here;
pub struct Behind<P>(P);

impl<A: ?Sized> Peel<A> for Here {
    type Bare = A;

    fn bare<T>(value: &A, then: impl FnOnce(&A) -> T) -> T {
        then(value)
    }
}

impl<A: Reference + ?Sized, P: Peel<A::To>> Peel<A> for Behind<P> {
    type Bare = P::Bare;

    fn bare<T>(value: &A, then: impl FnOnce(&P::Bare) -> T) -> T {
        P::bare(value.to(), then)
    }
}

pub fn references<A>(_: &A) -> Rung<100, A> {
    Rung::NEW
}

macro_rules! peelers {
    ($($rung:literal [$($bound:tt)*] $peeler:ty = $value:expr;)*) => {$(
        impl<A: $($bound)*> Rung<$rung, A> {
            pub fn peeler(&self) -> $peeler {
                $value
            }
        }
    )*};
}
peelers! {
    100 [Reference<To: Reference<To: Reference>>] Behind<Behind<Behind<Here>>> = Behind(Behind(Behind(Here)));
    101 [Reference<To: Reference>] Behind<Behind<Here>> = Behind(Behind(Here));
    102 [Reference] Behind<Here> = Behind(Here);
    103 [Sized] Here = Here;
}

/// An `Option` or a `Result`, or a reference to one.
pub trait Holder {
    type Item;
    type Error;
    fn open(self) -> Result<Self::Item, Self::Error>;
}

macro_rules! holders {
    ($([$($generics:tt)*] $type:ty => $item:ty, $error:ty, |$value:ident| $open:expr;)*) => {$(
        impl<$($generics)*> Holder for $type {
            type Item = $item;
            type Error = $error;

            fn open(self) -> Result<$item, $error> {
                let $value = self;
                $open
            }
        }
    )*};
}
holders! {
    [T] Option<T> => T, NoError, |option| option.ok_or(NoError);
    ['a, T] &'a Option<T> => &'a T, NoError, |option| option.as_ref().ok_or(NoError);
    ['a, T] &'a mut Option<T> => &'a T, NoError, |option| option.as_ref().ok_or(NoError);
    ['a, T] &&'a Option<T> => &'a T, NoError, |option| option.as_ref().ok_or(NoError);
    [T, E] Result<T, E> => T, E, |result| result;
    ['a, T, E] &'a Result<T, E> => &'a T, &'a E, |result| result.as_ref();
    ['a, T, E] &'a mut Result<T, E> => &'a T, &'a E, |result| result.as_ref();
    ['a, T, E] &&'a Result<T, E> => &'a T, &'a E, |result| result.as_ref();
}

/// A tuple, or a reference to one.
pub trait Tuple {
    type Fields;
    fn fields(self) -> Self::Fields;
}

type Absent = (Nothing, Nothing);
const ABSENT: Absent = (Nothing, Nothing);

/// Tuples of up to six fields.
pub fn tuples<A, B>(_: &A, _: &B) -> Rung<104, (A, B)> {
    Rung::NEW
}

/// Those of up to four, as an expansion that cannot see the type must be ready for every field.
pub fn short_tuples<A, B>(_: &A, _: &B) -> Rung<108, (A, B)> {
    Rung::NEW
}

macro_rules! tuples {
    (@absent $padding:tt) => { Absent };
    (@none $padding:tt) => { ABSENT };
    ($($both:literal $alone:literal ($($A:ident $B:ident $at:tt)*) [$($padding:tt)*])*) => {$(
        impl<$($A),*> Tuple for ($($A,)*) {
            type Fields = Self;

            fn fields(self) -> Self {
                self
            }
        }
        tuples!(@referred ['a, $($A),*] &'a ($($A,)*), ($($A $at)*));
        impl<'a, $($A),*> Tuple for &'a mut ($($A,)*) {
            type Fields = ($(&'a mut $A,)*);

            fn fields(self) -> Self::Fields {
                ($(&mut self.$at,)*)
            }
        }
        tuples!(@referred ['a, $($A),*] &'a &($($A,)*), ($($A $at)*));

        impl<A: Tuple<Fields = ($($A,)*)>, B: Tuple<Fields = ($($B,)*)>, $($A, $B),*> Rung<$both, (A, B)> {
            pub fn split(&self, own: A, twin: B) -> Result<($(($A, $B),)* $(tuples!(@absent $padding),)*), Absent> {
                let (own, twin) = (own.fields(), twin.fields());
                Ok(($((own.$at, twin.$at),)* $(tuples!(@none $padding),)*))
            }
        }

        // The model says nothing of it, but it may hold the next value.
        impl<A: Tuple<Fields = ($($A,)*)>, $($A),*> Rung<$alone, (A, ())> {
            pub fn split(&self, own: A, (): ()) -> Result<($(($A, ()),)* $(tuples!(@absent $padding),)*), Absent> {
                let own = own.fields();
                Ok(($((own.$at, ()),)* $(tuples!(@none $padding),)*))
            }
        }
    )*};
    (@referred [$a:lifetime, $($generics:tt)*] $type:ty, ($($A:ident $at:tt)*)) => {
        impl<$a, $($generics)*> Tuple for $type {
            type Fields = ($(&$a $A,)*);

            fn fields(self) -> Self::Fields {
                ($(&self.$at,)*)
            }
        }
    };
}
tuples! {
    104 105 (A0 B0 0 A1 B1 1 A2 B2 2 A3 B3 3 A4 B4 4 A5 B5 5) []
    106 107 (A0 B0 0 A1 B1 1 A2 B2 2 A3 B3 3 A4 B4 4) [_]
    108 109 (A0 B0 0 A1 B1 1 A2 B2 2 A3 B3 3) [_ _]
    110 111 (A0 B0 0 A1 B1 1 A2 B2 2) [_ _ _]
    112 113 (A0 B0 0 A1 B1 1) [_ _ _ _]
}

type NoFields = (Absent, Absent, Absent, Absent, Absent, Absent);

impl<A, B> Rung<114, (A, B)> {
    pub fn split(&self, own: A, twin: B) -> Result<NoFields, (A, B)> {
        Err((own, twin))
    }
}
