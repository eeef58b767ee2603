//! Blocks that other crates' tests may use.
//!
//! An entry in the registry would be linked into every binary. So such a block is a trait impl that nothing refers to,
//! until a test that has a use for the type probes for it. A probe cannot list impls, so a type's blocks take the slots
//! from 0 on, and each leads to the next.

use crate::plan::registry::{self, Block, Exports};
use std::marker::PhantomData;

/// The macro numbers the blocks of all the types that share a name. This says which numbers are this type's.
pub trait Numbered<const NUMBER: usize> {}

/// A block's `SLOT` is the count of its type's blocks with a lower number.
pub trait Exported<const SLOT: usize> {
    fn block() -> Block;
}

pub struct Export<T: ?Sized, const N: usize>(PhantomData<T>);

impl<T: Numbered<NUMBER> + ?Sized, const NUMBER: usize> Export<T, NUMBER> {
    pub const COUNT: usize = 1;
}

impl<T: Exported<SLOT> + ?Sized, const SLOT: usize> Export<T, SLOT> {
    pub const BLOCK: Option<fn() -> Block> = Some(T::block);
}

pub trait NotExported {
    const COUNT: usize = 0;
    const BLOCK: Option<fn() -> Block> = None;
}

impl<T: ?Sized, const N: usize> NotExported for Export<T, N> {}

/// The [`Exports`] of a type, or those from a slot on.
#[doc(hidden)]
#[macro_export]
macro_rules! __exports {
    ($type:ty) => {
        $crate::__exports!($type; 0)
    };
    ($type:ty; $slot:expr) => {
        const { $crate::support::Exports::of($crate::support::Export::<$type, { $slot }>::BLOCK) }
    };
}

impl Exports {
    /// Lets the arguments that are drawn from now on be built by these blocks.
    pub fn import(self) {
        if !self.is_empty()
            && let Some(id) = registry::import(self)
        {
            crate::run::forget_plan(id);
        }
    }
}
