//! Blocks that other crates' tests may use.
//!
//! An entry in the registry would be linked into every binary. So such a block is a trait impl that nothing refers to,
//! until a test that has a use for the type probes for it.

use crate::plan::registry::{self, Block, Exports};
use std::marker::PhantomData;

/// Each exported block of a type takes another `SLOT`.
pub trait Exported<const SLOT: usize> {
    fn block() -> Block;
}

pub struct Export<T: ?Sized, const SLOT: usize>(PhantomData<T>);

impl<T: Exported<SLOT>, const SLOT: usize> Export<T, SLOT> {
    pub const BLOCK: Option<fn() -> Block> = Some(T::block);
}

pub trait NotExported {
    const BLOCK: Option<fn() -> Block> = None;
}

impl<T: ?Sized, const SLOT: usize> NotExported for Export<T, SLOT> {}

/// The [`Exports`] of a type.
#[doc(hidden)]
#[macro_export]
macro_rules! __exports {
    ($type:ty) => {
        $crate::__exports!($type; 0 1 2 3 4 5 6 7)
    };
    ($type:ty; $($slot:literal)*) => {
        const { $crate::support::Exports::of(&[$($crate::support::Export::<$type, $slot>::BLOCK),*]) }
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
