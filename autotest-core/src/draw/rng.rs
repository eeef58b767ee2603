//! Randomness. A seed gives the same stream on every platform.

use rand::seq::IndexedRandom;
use rand::{Rng as _, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The generator, with short names for the few ways in which it is asked.
pub(crate) struct Rng(Xoshiro256PlusPlus);

impl Rng {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline(always)]
    pub(crate) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..count`, or zero if there is none.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count.max(1))
    }

    /// True `in_256` times out of 256.
    pub(crate) fn chance(&mut self, in_256: u8) -> bool {
        (self.word() as u8) < in_256
    }

    /// A number in `0..=most`.
    pub(crate) fn up_to(&mut self, most: u128) -> u128 {
        self.0.random_range(0..=most)
    }

    pub(crate) fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.choose(&mut self.0)
    }

    pub(crate) fn one_of<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.below(N)]
    }
}

/// The high bits of `word` as a number in `0..count`. It lets one word decide all about a number, which matters most in
/// a debug build.
#[inline(always)]
pub(super) fn scale(word: u64, count: usize) -> usize {
    ((word as u128).wrapping_mul(count as u128) >> 64) as usize
}
