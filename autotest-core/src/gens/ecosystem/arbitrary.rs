//! Values of `Arbitrary` types, made from recorded bytes.

use super::aim;
use crate::draw::Source;
use crate::draw::UNBOUNDED;
use crate::gens::combinators::tree;
use crate::gens::{Gen, Generator};
use crate::host::discard;
use ::arbitrary::{Arbitrary, Unstructured};

/// The most bytes that a type's size hint is granted.
const LARGEST_HINT: usize = 4096;

/// A value of a type that implements [`Arbitrary`]. Needs the cargo feature `arbitrary`.
///
/// What shrinks is the bytes that the value is made from, so the result is small but not always the smallest. Where
/// the type rejects its bytes, the call is skipped.
pub fn arbitrary<T: for<'a> Arbitrary<'a>>() -> Gen<impl Generator<Value = T>> {
    let bytes = tree(|source| aim::items(source, UNBOUNDED, fresh_length::<T>, aim::byte));
    bytes.map(|bytes| {
        T::arbitrary(&mut Unstructured::new(&bytes))
            .unwrap_or_else(|_| discard("the `Arbitrary` type rejected its bytes"))
    })
}

fn fresh_length<T: for<'a> Arbitrary<'a>>(source: &mut Source) -> usize {
    let (least, most) = T::size_hint(0);
    match most {
        Some(most) if most <= LARGEST_HINT => most,
        _ => least.min(LARGEST_HINT) + source.chooser.rng.below(8 * source.chooser.style.length as usize + 1),
    }
}
