//! Chooses how two results are judged, by their types. The first rung whose bounds hold does it.
//!
//! A rung's types are `(S, M, K, A, B, P, Q)`: the type under test and its model, `fn(&()) -> A` if the result may be
//! kept, the two results, and the ways through their references. That function type fits `fn(&()) -> R` only if the
//! result has no hidden lifetime.

use super::{Holder, Nothing, Peel, Rung};
use crate::api::support::Tag;
use crate::host::debug_text;
use crate::laws::mirrors::{Back, Comparison, Formatters, Walker};
use std::fmt::Debug;
use std::iter::FusedIterator;
use std::ops::Deref;

/// Where a search of the rungs begins: at the top, at what has no parts, at iterators, or at ids.
pub const WHOLE: u8 = 0;
pub const LEAF: u8 = 11;
pub const ITEMS: u8 = 34;
pub const ID: u8 = 39;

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

/// What is not equal to itself, as a NaN is not, agrees with its like.
#[allow(clippy::eq_op, reason = "that is the question")]
fn are_equal<A: PartialEq<B> + PartialEq + ?Sized, B: PartialEq + ?Sized>(own: &A, twin: &B) -> bool {
    own == twin || (own != own && twin != twin)
}

/// One NaN makes a whole collection unequal to itself, and then only its text can tell whether the rest agrees.
fn are_alike<T: PartialEq + Debug + ?Sized>(own: &T, twin: &T) -> bool {
    let text = |value: &T| with_unsigned_zeros(&debug_text::of(&value));
    own == twin || (are_equal(own, twin) && debug_text::is_same(&text(own), &text(twin)))
}

fn with_unsigned_zeros(text: &str) -> String {
    let mut parts = text.split("-0.0");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, rest| text + if rest.starts_with(char::is_numeric) { "-0.0" } else { "0.0" } + rest)
}

fn bare<A, B, P: Peel<A>, Q: Peel<B>>(own: &A, twin: &B, agree: impl FnOnce(&P::Bare, &Q::Bare) -> bool) -> bool {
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
        => held((own, twin), comparison, judge, |own, twin| are_equal(&own, &twin));
    1 ['e, K, E: PartialEq + 'e, A: Holder<Error = &'e E>, B: Holder<Error = E>] (K, A, B) in (A::Item, B::Item)
        => held((own, twin), comparison, judge, |own, twin| are_equal(own, &twin));
    2 ['e, K, E: PartialEq + 'e, A: Holder<Error = E>, B: Holder<Error = &'e E>] (K, A, B) in (A::Item, B::Item)
        => held((own, twin), comparison, judge, |own, twin| are_equal(&own, twin));
    // The `None` of a lookup that can also fail is the model's `None`, unless the model has a layer for the failure too.
    3 [K, T, E, U: Holder] (K, Result<Option<T>, E>, Option<U>) in (Option<T>, U)
        => held((own, twin), comparison, judge, |_, _| true);
    4 [K, T, E, U] (K, Result<Option<T>, E>, Option<U>) in (Option<T>, Option<U>) => accepted(own, twin, comparison, judge);
    5 [K, A: Holder, B: Holder] (K, A, B) in (A::Item, B::Item) => held((own, twin), comparison, judge, |_, _| true);
    6 [K, A: Holder] (K, A, ()) in (A::Item, ()) => {
        comparison.unanswered();
        own.open().into_iter().for_each(|own| judge(own, (), comparison))
    };
    7 [K, A: Holder<Item = S>] (K, A, M) in (S, M)
        => match own.open() { Ok(own) => judge(own, twin, comparison), Err(_) => comparison.refused_alone() };
    8 [K, B: Holder<Item = M>] (K, S, B) => match twin.open() {
        Ok(twin) => comparison.succeeded_by(Box::new(own), Some(Box::new(twin))),
        Err(_) => comparison.compared(false),
    };
    // Beside a bare success, a value such as `false` may be the model's way to refuse.
    9 [K, E, B] (K, Result<(), E>, B) => comparison.unjudged();
    10 [K, T, E, B] (K, Result<T, E>, B) in (T, B) => accepted(own, twin, comparison, judge);

    // Values of the type itself are judged by later calls.
    11 [K] (K, S, M) => comparison.succeeded_by(Box::new(own), Some(Box::new(twin)));
    // A model that gave items has described the result. Any other has changed in place to match it.
    12 ['m, K] (K, S, &'m mut M) => comparison.succeeded_by(Box::new(own), None);
    13 [K, B: Holder] (K, S, B) => comparison.succeeded_by(Box::new(own), None);
    14 [K, B: IntoIterator] (K, S, B) in (S::Item, B::Item) where [S: IntoIterator]
        => walk!(own.into_iter(), twin.into_iter(), comparison, judge, debug, None, false);
    15 [K, B: IntoIterator] (K, S, B) => comparison.unjudged();
    16 [K, B] (K, S, B) => comparison.succeeded_by(Box::new(own), None);
    17 [K, A, B] (K, A, B) where [P: Peel<A, Bare = S>, Q: Peel<B, Bare = M>] => comparison.referred_to_itself();
    18 [K, B] (K, Nothing, B) => ();
    19 [K, B] (K, (), B) => ();
    20 [K, A] (K, A, ()) => comparison.unanswered();

    21 [R, A: PartialEq + Debug + Clone + 'static] (fn(&()) -> R, A, A) => {
        comparison.compared(are_alike(&own, &twin));
        comparison.keep(own)
    };
    22 [R, A: PartialEq + Clone + 'static] (fn(&()) -> R, A, A) => {
        comparison.compared(are_equal(&own, &twin));
        comparison.keep(own)
    };
    23 [R, A: PartialEq + Debug + 'static] (fn(&()) -> R, A, A) => {
        comparison.compared(are_alike(&own, &twin));
        comparison.keep_unique(own, twin)
    };
    24 [R, A: PartialEq + 'static] (fn(&()) -> R, A, A) => {
        comparison.compared(are_equal(&own, &twin));
        comparison.keep_unique(own, twin)
    };
    25 [K, A, B] (K, A, B) where [P::Bare: PartialEq + Debug, Q: Peel<B, Bare = P::Bare>]
        => comparison.compared(bare::<A, B, P, Q>(&own, &twin, are_alike));
    26 [K, A, B] (K, A, B) where [P::Bare: PartialEq<Q::Bare> + PartialEq, Q::Bare: PartialEq]
        => comparison.compared(bare::<A, B, P, Q>(&own, &twin, are_equal));
    27 [K, A, B] (K, A, B) where [P::Bare: PartialEq<Q::Bare>]
        => comparison.compared(bare::<A, B, P, Q>(&own, &twin, |own, twin| own == twin));
    28 [K, A, B] (K, A, B) where [Q::Bare: PartialEq<P::Bare>]
        => comparison.compared(bare::<A, B, P, Q>(&own, &twin, |own, twin| twin == own));
    // Guards and smart pointers.
    29 [K, A, B] (K, A, B) where [P::Bare: Deref<Target: PartialEq<Q::Bare>>]
        => comparison.compared(bare::<A, B, P, Q>(&own, &twin, |own, twin| **own == *twin));
    30 [K, A, B] (K, A, B) where [Q::Bare: Deref<Target: PartialEq<P::Bare>>]
        => comparison.compared(bare::<A, B, P, Q>(&own, &twin, |own, twin| **twin == *own));
    31 [K, A, B] (K, A, B) where [Q::Bare: Deref, P::Bare: Deref<Target: PartialEq<<Q::Bare as Deref>::Target>>]
        => comparison.compared(bare::<A, B, P, Q>(&own, &twin, |own, twin| **own == **twin));
    32 [K, A: AnyInteger + 'static, B: AnyInteger + 'static] (K, A, B) as NumberOf<B> => if comparison.mints_numbers::<A, B>() {
        comparison.keep_ids(own, twin);
    } else {
        comparison.compared(own.exact() == twin.exact());
    };
    33 [K, A, B] (K, A, B) where [P::Bare: AnyInteger, Q::Bare: AnyInteger]
        => comparison.compared(bare::<A, B, P, Q>(&own, &twin, |own, twin| own.exact() == twin.exact()));

    34 [K, A: DoubleEndedIterator + FusedIterator, B: DoubleEndedIterator + FusedIterator] (K, A, B) in (A::Item, B::Item)
        => walk!(own, twin, comparison, judge, debug, back(), true);
    35 [K, A: DoubleEndedIterator, B: DoubleEndedIterator] (K, A, B) in (A::Item, B::Item)
        => walk!(own, twin, comparison, judge, debug, back(), false);
    36 [K, A: FusedIterator, B: FusedIterator] (K, A, B) in (A::Item, B::Item)
        => walk!(own, twin, comparison, judge, debug, None, true);
    37 [K, A: Iterator, B: Iterator] (K, A, B) in (A::Item, B::Item)
        => walk!(own, twin, comparison, judge, debug, None, false);
    38 [K, A: IntoIterator, B: IntoIterator] (K, A, B) in (A::Item, B::Item) => {
        comparison.walks(Default::default());
        walk!(own.into_iter(), twin.into_iter(), comparison, judge, debug, None, false)
    };

    // A borrow cannot be kept, and an `Option` beside a plain value is more likely a mismatch than an id.
    39 ['b, R, A: Clone + 'static, B: Clone + 'static] (fn(&()) -> R, A, &'b B) as IdOf<B>
        => if !comparison.keep_ids(own, twin.clone()) { comparison.unjudged() };
    40 [K, A, B: super::Reference] (K, A, B) => comparison.unjudged();
    41 [K, A, B: Holder] (K, A, B) => comparison.unjudged();
    42 [R, A: Clone + 'static, B: Clone + 'static] (fn(&()) -> R, A, B) as IdOf<B>
        => if !comparison.keep_ids(own, twin) { comparison.unjudged() };
    43 [R, A: 'static, B: 'static] (fn(&()) -> R, A, B) as IdOf<B>
        => if !comparison.keep_unique(own, twin) { comparison.unjudged() };
    44 [K, A, B] (K, A, B) => comparison.unjudged();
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
