//! State a law next to the code. `cargo test` tries to break it, and shows the smallest calls that do.

#![no_std]

pub use autotest_macros::{
    Generate, atomic, autotest, confluent, conserves, ensures, eventually, idempotent, invariant, monotonic, never,
    never_panics, property, replay, requires, transitions, within,
};

#[cfg(feature = "engine")]
pub use autotest_core::{AutoTest, Generate, Generator, Report, Returned, Source, assume, gens};

#[cfg(feature = "engine")]
#[doc(hidden)]
pub use autotest_core::support as __support;

/// The attributes, `Generate`, `gens`, `assume` and the builder: `use autotest::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "engine")]
    #[doc(no_inline)]
    pub use crate::{AutoTest, assume, gens};
    #[doc(no_inline)]
    pub use crate::{
        Generate, atomic, autotest, confluent, conserves, ensures, eventually, idempotent, invariant, monotonic, never,
        never_panics, property, replay, requires, transitions, within,
    };
}

/// Keeps its input only where the engine is built, so that a lean production build gets no derived `Generate`.
#[cfg(feature = "engine")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_engine {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "engine"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_engine {
    ($($item:tt)*) => {};
}
