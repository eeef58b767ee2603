//! Finds the parts of two results that can be written through. A rung's types are `(K, A, B)`, as in `agreement`.

use super::Rung;
use crate::gens::Generate;
use crate::laws::mirrors::Comparison;
use std::fmt::Debug;
use std::ops::DerefMut;

pub fn places<K, A, B>(_: &A, _: &B) -> Rung<120, (K, A, B)> {
    Rung::NEW
}

macro_rules! lenders {
    (
        |$own:ident, $twin:ident, $comparison:ident, $judge:ident|
        $($rung:literal [$($generics:tt)*] ($K:ty, $A:ty, $B:ty) lends ($X:ty, $Y:ty) => $body:expr;)*
    ) => {$(
        #[allow(unused_mut, reason = "all rungs are called alike")]
        impl<$($generics)*> Rung<$rung, ($K, $A, $B)> {
            /// Has the parts judged as they are, and then writes through them if it can.
            pub fn lend<Found>(
                &self,
                mut $own: $A,
                mut $twin: $B,
                $comparison: &mut Comparison<'_>,
                $judge: impl FnOnce($X, $Y, &mut Comparison<'_>) -> Found,
            ) -> Found {
                $body
            }
        }
    )*};
}

lenders! {
    |own, twin, comparison, judge|

    // What borrows nothing, such as a `Box`, leads back to neither side.
    120 [R, A, B] (fn(&()) -> R, A, B) lends (A, B) => judge(own, twin, comparison);
    121 [K, T: ?Sized, B] (K, Box<T>, B) lends (Box<T>, B) => judge(own, twin, comparison);
    122 [K, T, B] (K, Vec<T>, B) lends (Vec<T>, B) => judge(own, twin, comparison);
    123 [K, T: Generate + Debug, A: DerefMut<Target = T>, B: DerefMut<Target = T>] (K, A, B) lends (&T, &T) => {
        let found = judge(&own, &twin, comparison);
        comparison.write_to::<T>(&mut own, &mut twin);
        found
    };
    124 [K, T: Generate + Debug, A: DerefMut<Target = [T]>, B: DerefMut<Target = [T]>] (K, A, B) lends (&[T], &[T]) => {
        let found = judge(&own, &twin, comparison);
        comparison.write_to_an_item::<T>(&mut own, &mut twin);
        found
    };
    125 ['a, 'b, K, T] (K, &'a mut T, &'b mut T) lends (&'a mut T, &'b mut T) => {
        comparison.cannot_write();
        judge(own, twin, comparison)
    };
    126 [K, A, B] (K, A, B) lends (A, B) => judge(own, twin, comparison);
}
