//! Chooses how two results are judged, by their types. The first rung whose bounds hold does it.
//!
//! A rung's types are `(S, M, K, A, B, P, Q)`: the type under test and its model, `fn(&()) -> A` if the result may be
//! kept, the two results, and the ways through their references. That function type fits `fn(&()) -> R` only if the
//! result has no hidden lifetime.

use super::{Holder, Nothing, Peel, Rung};
use crate::api::support::Tag;
use crate::laws::mirrors::likeness::{
    are_alike, are_equal, are_same_kind, are_same_variants, hold_the_same, is_same_variant,
};
use crate::laws::mirrors::{Back, Comparison, Formatters, Walker};
use std::fmt::Debug;
use std::iter::FusedIterator;
use std::ops::Deref;

/// Where a search of the rungs begins: at the top, at what has no parts, at iterators, or at ids.
pub const WHOLE: u8 = 0;
pub const LEAF: u8 = 23;
pub const ITEMS: u8 = 52;
pub const ID: u8 = 57;

pub fn rung<const N: u8, S, M, K, A, B, P, Q>(_: &A, _: &B, _: P, _: Q) -> Rung<N, (S, M, K, A, B, P, Q)> {
    Rung::NEW
}

/// What a result turned out to be: no id, an id that is a `U` for the model, or a number that may be one.
#[derive(Default)]
pub struct NoId;
pub struct IdOf<U>(Tag<U>);
pub struct NumberOf<U>(Tag<U>);

impl<U> Default for IdOf<U> {
    fn default() -> Self {
        Self(Tag::new())
    }
}

impl<U> Default for NumberOf<U> {
    fn default() -> Self {
        Self(Tag::new())
    }
}

pub trait AnyInteger: Copy {
    /// Whether it is negative, and its distance from zero.
    fn exact(self) -> (bool, u128);
}

macro_rules! integers {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl AnyInteger for $unsigned {
            fn exact(self) -> (bool, u128) {
                (false, self as u128)
            }
        }

        impl AnyInteger for $signed {
            fn exact(self) -> (bool, u128) {
                (self < 0, self.unsigned_abs() as u128)
            }
        }
    )*};
}
integers!(u8, i8; u16, i16; u32, i32; u64, i64; u128, i128; usize, isize;);

pub trait AnyNumber: Copy {
    const IS_F32: bool;
    fn widened(self) -> f64;
}

macro_rules! numbers {
    ($is_f32:literal: $($number:ty)*) => {$(
        impl AnyNumber for $number {
            const IS_F32: bool = $is_f32;

            fn widened(self) -> f64 {
                self as f64
            }
        }
    )*};
}
numbers!(true: f32);
numbers!(false: f64 u8 i8 u16 i16 u32 i32 u64 i64 u128 i128 usize isize);

/// For two numbers of which one is a float.
fn numbers_agree<A: AnyNumber, B: AnyNumber>(own: &A, twin: &B, comparison: &Comparison<'_>) -> bool {
    let (own, twin) = (own.widened(), twin.widened());
    if A::IS_F32 || B::IS_F32 { comparison.are_near(own, twin) } else { own == twin }
}

fn errors_are_equal<E: PartialEq>(own: &E, twin: &E) -> bool {
    are_equal(own, twin).unwrap_or_else(|| is_same_variant(own, twin))
}

fn bare<A, B, P: Peel<A>, Q: Peel<B>, T>(own: &A, twin: &B, agree: impl FnOnce(&P::Bare, &Q::Bare) -> T) -> T {
    P::bare(own, |own| Q::bare(twin, |twin| agree(own, twin)))
}

fn held<A: Holder, B: Holder>(
    (own, twin): (A, B),
    comparison: &mut Comparison<'_>,
    mut judge: impl FnMut(A::Item, B::Item, &mut Comparison<'_>),
    errors_agree: impl FnOnce(A::Error, B::Error) -> bool,
) {
    match (own.open(), twin.open()) {
        (Ok(own), Ok(twin)) => judge(own, twin, comparison),
        (Err(own), Err(twin)) => comparison.compared(errors_agree(own, twin)),
        _ => comparison.compared(false),
    }
}

/// The model cannot fail, so the type must not.
fn accepted<T, E, B>(
    own: Result<T, E>,
    twin: B,
    comparison: &mut Comparison<'_>,
    mut judge: impl FnMut(T, B, &mut Comparison<'_>),
) {
    match own {
        Ok(own) => judge(own, twin, comparison),
        Err(_) => comparison.compared(false),
    }
}

fn back<A: DoubleEndedIterator, B: DoubleEndedIterator>() -> Option<Back<A, B>> {
    Some((A::next_back, A::nth_back, B::next_back))
}

macro_rules! rungs {
    (@or [] $default:ty) => { $default };
    (@or [$given:ty] $default:ty) => { $given };
    (
        |$own:ident, $twin:ident, $comparison:ident, $judge:ident, $debug:ident|
        $($rung:literal [$($generics:tt)*] ($K:ty, $A:ty, $B:ty) $(in ($X:ty, $Y:ty))? $(as $Found:ty)?
            $(where [$($bounds:tt)*])? => $body:expr;)*
    ) => {$(
        #[allow(unused_variables, unused_mut, clippy::no_effect, reason = "all rungs are called alike")]
        impl<$($generics)*, S: 'static, M: 'static, P: Peel<$A>, Q: Peel<$B>> Rung<$rung, (S, M, $K, $A, $B, P, Q)>
        $(where $($bounds)*)?
        {
            /// `judge` is for the parts of the results, and `debug` finds out how to show those.
            pub fn judge(
                &self,
                $own: $A,
                $twin: $B,
                $comparison: &mut Comparison<'_>,
                mut $judge: impl FnMut(rungs!(@or [$($X)?] Nothing), rungs!(@or [$($Y)?] Nothing), &mut Comparison<'_>),
                $debug: impl FnOnce(Tag<rungs!(@or [$($X)?] Nothing)>, Tag<rungs!(@or [$($Y)?] Nothing)>)
                    -> Formatters<rungs!(@or [$($X)?] Nothing), rungs!(@or [$($Y)?] Nothing)>,
            ) -> rungs!(@or [$($Found)?] NoId) {
                $body;
                Default::default()
            }
        }
    )*};
}

macro_rules! walk {
    ($own:expr, $twin:expr, $comparison:ident, $judge:ident, $debug:ident, $back:expr, $are_fused:literal) => {{
        let debug = $debug(Tag::new(), Tag::new());
        Walker { own: $own, twin: $twin, back: $back, are_fused: $are_fused, debug, judge: $judge }.walk($comparison)
    }};
}

rungs! {
    |own, twin, comparison, judge, debug|

    // Errors are compared only if they are of one type, but for a reference.
    0 [K, A: Holder<Error: PartialEq>, B: Holder<Error = A::Error>] (K, A, B) in (A::Item, B::Item)
        => held((own, twin), comparison, judge, |own, twin| errors_are_equal(&own, &twin));
    1 ['e, K, E: PartialEq + 'e, A: Holder<Error = &'e E>, B: Holder<Error = E>] (K, A, B) in (A::Item, B::Item)
        => held((own, twin), comparison, judge, |own, twin| errors_are_equal(own, &twin));
    2 ['e, K, E: PartialEq + 'e, A: Holder<Error = E>, B: Holder<Error = &'e E>] (K, A, B) in (A::Item, B::Item)
        => held((own, twin), comparison, judge, |own, twin| errors_are_equal(&own, twin));
    3 [K, A: Holder<Error = std::io::Error>, B: Holder<Error = std::io::Error>] (K, A, B) in (A::Item, B::Item)
        => held((own, twin), comparison, judge, |own, twin| are_same_kind(own.kind(), twin.kind()));
    4 [K, A: Holder<Error: Deref<Target: Sized + Debug>>, B: Holder<Error = A::Error>] (K, A, B) in (A::Item, B::Item)
        => held((own, twin), comparison, judge, |own, twin| is_same_variant(&own, &twin) && are_same_variants(&*own, &*twin));
    5 [K, A: Holder<Error: Debug>, B: Holder<Error = A::Error>] (K, A, B) in (A::Item, B::Item)
        => held((own, twin), comparison, judge, |own, twin| are_same_variants(&own, &twin));
    6 [K, A: Holder, B: Holder<Error = A::Error>] (K, A, B) in (A::Item, B::Item)
        => held((own, twin), comparison, judge, |own, twin| is_same_variant(&own, &twin));
    // An `Option<()>` can only say whether the call was accepted. One of a value may say something else.
    7 [K, E] (K, Result<(), E>, Option<()>) => comparison.compared(own.is_ok() == twin.is_some());
    8 [K, E] (K, Option<()>, Result<(), E>) => comparison.compared(own.is_some() == twin.is_ok());
    9 [K, E, U] (K, Result<(), E>, Option<U>) => comparison.bare_beside_option(own.is_ok(), twin.is_some());
    10 [K, E, T] (K, Option<T>, Result<(), E>) in (T, ()) => {
        comparison.bare_beside_option(twin.is_ok(), own.is_some());
        own.into_iter().for_each(|own| judge(own, (), comparison))
    };
    // The `None` of a lookup that can also fail is the model's `None`, unless the model has a layer for the failure too.
    11 [K, T: Holder, E, U: Holder] (K, Result<Option<T>, E>, Option<U>) in (Option<T>, Option<U>)
        => accepted(own, twin, comparison, judge);
    12 [K, T, E, U: Holder] (K, Result<Option<T>, E>, Option<U>) in (Option<T>, U)
        => held((own, twin), comparison, judge, |_, _| true);
    13 [K, T, E, U] (K, Result<Option<T>, E>, Option<U>) in (Option<T>, Option<U>) => accepted(own, twin, comparison, judge);
    // The same where it is the model that can fail.
    14 [K, T: Holder, E, U: Holder] (K, Option<T>, Result<Option<U>, E>) in (T, U)
        => held((own, twin.ok().flatten()), comparison, judge, |_, _| true);
    15 [K, T: Holder, E, U] (K, Option<T>, Result<Option<U>, E>) in (T, Option<U>)
        => held((own, twin), comparison, judge, |_, _| true);
    16 [K, T, E, U] (K, Option<T>, Result<Option<U>, E>) in (T, U)
        => held((own, twin.ok().flatten()), comparison, judge, |_, _| true);
    17 [K, A: Holder, B: Holder] (K, A, B) in (A::Item, B::Item) => held((own, twin), comparison, judge, |_, _| true);
    18 [K, A: Holder] (K, A, ()) in (A::Item, ()) => {
        comparison.unanswered();
        own.open().into_iter().for_each(|own| judge(own, (), comparison))
    };
    19 [K, A: Holder<Item = S>] (K, A, M) in (S, M)
        => match own.open() { Ok(own) => judge(own, twin, comparison), Err(_) => comparison.refused_alone() };
    20 [K, B: Holder<Item = M>] (K, S, B) => match twin.open() {
        Ok(twin) => comparison.succeeded_by(Box::new(own), Some(Box::new(twin))),
        Err(_) => comparison.compared(false),
    };
    // Beside a bare success, a value such as `false` may be the model's way to refuse.
    21 [K, E, B] (K, Result<(), E>, B) => comparison.unjudged();
    22 [K, T, E, B] (K, Result<T, E>, B) in (T, B) => accepted(own, twin, comparison, judge);

    // Values of the type itself are judged by later calls.
    23 [K] (K, S, M) => comparison.succeeded_by(Box::new(own), Some(Box::new(twin)));
    // A model that gave items has described the result. Any other has changed in place to match it.
    24 ['m, K] (K, S, &'m mut M) => comparison.succeeded_by(Box::new(own), None);
    25 [K, B: Holder] (K, S, B) => comparison.succeeded_by(Box::new(own), None);
    26 [K, B: IntoIterator] (K, S, B) in (S::Item, B::Item) where [S: IntoIterator]
        => walk!(own.into_iter(), twin.into_iter(), comparison, judge, debug, None, false);
    27 [K, B: IntoIterator] (K, S, B) => comparison.unjudged();
    28 [K, B] (K, S, B) => comparison.succeeded_by(Box::new(own), None);
    29 [K, A, B] (K, A, B) where [P: Peel<A, Bare = S>, Q: Peel<B, Bare = M>] => comparison.referred_to_itself();
    30 [K, B] (K, Nothing, B) => ();
    31 [K, B] (K, (), B) => ();
    32 [K, A] (K, A, ()) => comparison.unanswered();

    33 [R, A: PartialEq + Debug + Clone + 'static] (fn(&()) -> R, A, A) => {
        comparison.compared(are_alike(&own, &twin));
        comparison.keep(own)
    };
    34 [R, A: PartialEq + Clone + 'static] (fn(&()) -> R, A, A) => {
        comparison.compared_if_known(are_equal(&own, &twin));
        comparison.keep(own)
    };
    35 [R, A: PartialEq + Debug + 'static] (fn(&()) -> R, A, A) => {
        comparison.compared(are_alike(&own, &twin));
        comparison.keep_unique(own, twin)
    };
    36 [R, A: PartialEq + 'static] (fn(&()) -> R, A, A) => {
        comparison.compared_if_known(are_equal(&own, &twin));
        comparison.keep_unique(own, twin)
    };
    37 [K, A, B] (K, A, B) where [P::Bare: PartialEq + Debug, Q: Peel<B, Bare = P::Bare>]
        => comparison.compared(bare::<A, B, P, Q, _>(&own, &twin, are_alike));
    38 [K, A, B] (K, A, B) where [P::Bare: PartialEq<Q::Bare> + PartialEq + Debug, Q::Bare: PartialEq + Debug]
        => comparison.compared_if_known(bare::<A, B, P, Q, _>(&own, &twin, hold_the_same));
    39 [K, A, B] (K, A, B) where [P::Bare: PartialEq<Q::Bare> + PartialEq, Q::Bare: PartialEq]
        => comparison.compared_if_known(bare::<A, B, P, Q, _>(&own, &twin, are_equal));
    40 [K, A, B] (K, A, B) where [P::Bare: PartialEq<Q::Bare>]
        => comparison.compared(bare::<A, B, P, Q, _>(&own, &twin, |own, twin| own == twin));
    41 [K, A, B] (K, A, B) where [Q::Bare: PartialEq<P::Bare> + PartialEq + Debug, P::Bare: PartialEq + Debug]
        => comparison.compared_if_known(bare::<A, B, P, Q, _>(&own, &twin, |own, twin| hold_the_same(twin, own)));
    42 [K, A, B] (K, A, B) where [Q::Bare: PartialEq<P::Bare>]
        => comparison.compared(bare::<A, B, P, Q, _>(&own, &twin, |own, twin| twin == own));
    // Guards and smart pointers.
    43 [K, A, B] (K, A, B) where [P::Bare: Deref<Target: PartialEq<Q::Bare> + PartialEq + Debug>, Q::Bare: PartialEq + Debug]
        => comparison.compared_if_known(bare::<A, B, P, Q, _>(&own, &twin, |own, twin| hold_the_same(&**own, twin)));
    44 [K, A, B] (K, A, B) where [P::Bare: Deref<Target: PartialEq<Q::Bare>>]
        => comparison.compared(bare::<A, B, P, Q, _>(&own, &twin, |own, twin| **own == *twin));
    45 [K, A, B] (K, A, B) where [Q::Bare: Deref<Target: PartialEq<P::Bare> + PartialEq + Debug>, P::Bare: PartialEq + Debug]
        => comparison.compared_if_known(bare::<A, B, P, Q, _>(&own, &twin, |own, twin| hold_the_same(&**twin, own)));
    46 [K, A, B] (K, A, B) where [Q::Bare: Deref<Target: PartialEq<P::Bare>>]
        => comparison.compared(bare::<A, B, P, Q, _>(&own, &twin, |own, twin| **twin == *own));
    47 [K, A, B] (K, A, B) where [
        Q::Bare: Deref<Target: PartialEq + Debug>,
        P::Bare: Deref<Target: PartialEq<<Q::Bare as Deref>::Target> + PartialEq + Debug>
    ]
        => comparison.compared_if_known(bare::<A, B, P, Q, _>(&own, &twin, |own, twin| hold_the_same(&**own, &**twin)));
    48 [K, A, B] (K, A, B) where [Q::Bare: Deref, P::Bare: Deref<Target: PartialEq<<Q::Bare as Deref>::Target>>]
        => comparison.compared(bare::<A, B, P, Q, _>(&own, &twin, |own, twin| **own == **twin));
    49 [K, A: AnyInteger + 'static, B: AnyInteger + 'static] (K, A, B) as NumberOf<B> => if comparison.mints_numbers::<A, B>() {
        comparison.keep_ids(own, twin);
    } else {
        comparison.compared(own.exact() == twin.exact());
    };
    50 [K, A, B] (K, A, B) where [P::Bare: AnyInteger, Q::Bare: AnyInteger]
        => comparison.compared(bare::<A, B, P, Q, _>(&own, &twin, |own, twin| own.exact() == twin.exact()));
    51 [K, A, B] (K, A, B) where [P::Bare: AnyNumber, Q::Bare: AnyNumber]
        => comparison.compared(bare::<A, B, P, Q, _>(&own, &twin, |own, twin| numbers_agree(own, twin, comparison)));

    52 [K, A: DoubleEndedIterator + FusedIterator, B: DoubleEndedIterator + FusedIterator] (K, A, B) in (A::Item, B::Item)
        => walk!(own, twin, comparison, judge, debug, back(), true);
    53 [K, A: DoubleEndedIterator, B: DoubleEndedIterator] (K, A, B) in (A::Item, B::Item)
        => walk!(own, twin, comparison, judge, debug, back(), false);
    54 [K, A: FusedIterator, B: FusedIterator] (K, A, B) in (A::Item, B::Item)
        => walk!(own, twin, comparison, judge, debug, None, true);
    55 [K, A: Iterator, B: Iterator] (K, A, B) in (A::Item, B::Item)
        => walk!(own, twin, comparison, judge, debug, None, false);
    56 [K, A: IntoIterator, B: IntoIterator] (K, A, B) in (A::Item, B::Item) => {
        comparison.walks(Default::default());
        walk!(own.into_iter(), twin.into_iter(), comparison, judge, debug, None, false)
    };

    // A borrow cannot be kept, and an `Option` beside a plain value is more likely a mismatch than an id.
    57 ['b, R, A: Clone + 'static, B: Clone + 'static] (fn(&()) -> R, A, &'b B) as IdOf<B>
        => if !comparison.keep_ids(own, twin.clone()) { comparison.unjudged() };
    58 [K, A, B: super::Reference] (K, A, B) => comparison.unjudged();
    59 [K, A, B: Holder] (K, A, B) => comparison.unjudged();
    60 [R, A: Clone + 'static, B: Clone + 'static] (fn(&()) -> R, A, B) as IdOf<B>
        => if !comparison.keep_ids(own, twin) { comparison.unjudged() };
    61 [R, A: 'static, B: 'static] (fn(&()) -> R, A, B) as IdOf<B>
        => if !comparison.keep_unique(own, twin) { comparison.unjudged() };
    62 [K, A, B] (K, A, B) => comparison.unjudged();
}

/// How to show the items of two collections.
pub fn items<A: IntoIterator, B: IntoIterator>(_: &A, _: &B) -> (Tag<A::Item>, Tag<B::Item>) {
    (Tag::new(), Tag::new())
}

/// For the parts of a result that lie too deep to be probed.
pub fn unjudged<A, B>(_: A, _: B, comparison: &mut Comparison<'_>) {
    comparison.unjudged();
}

pub fn unshown<A, B>(_: Tag<A>, _: Tag<B>) -> Formatters<A, B> {
    (None, None)
}
