#![doc = include_str!("manual/crate.md")]
#![no_std]

#[doc = include_str!("manual/atomic.md")]
#[doc(inline)]
pub use autotest_macros::atomic;

#[doc = include_str!("manual/autotest.md")]
#[doc(inline)]
pub use autotest_macros::autotest;

#[doc = include_str!("manual/confluent.md")]
#[doc(inline)]
pub use autotest_macros::confluent;

#[doc = include_str!("manual/conserves.md")]
#[doc(inline)]
pub use autotest_macros::conserves;

#[doc = include_str!("manual/ensures.md")]
#[doc(inline)]
pub use autotest_macros::ensures;

#[doc = include_str!("manual/eventually.md")]
#[doc(inline)]
pub use autotest_macros::eventually;

#[doc = include_str!("manual/idempotent.md")]
#[doc(inline)]
pub use autotest_macros::idempotent;

#[doc = include_str!("manual/interruptible.md")]
#[doc(inline)]
pub use autotest_macros::interruptible;

#[doc = include_str!("manual/invariant.md")]
#[doc(inline)]
pub use autotest_macros::invariant;

#[cfg(feature = "engine")]
#[doc = include_str!("manual/may_fail.md")]
#[doc(inline)]
pub use autotest_macros::may_fail;

#[cfg(not(feature = "engine"))]
#[doc = include_str!("manual/may_fail.md")]
#[doc(inline)]
pub use autotest_macros::may_fail_without_engine as may_fail;

#[doc = include_str!("manual/lawful.md")]
#[doc(inline)]
pub use autotest_macros::lawful;

#[doc = include_str!("manual/linearizable.md")]
#[doc(inline)]
pub use autotest_macros::linearizable;

#[doc = include_str!("manual/mirrors.md")]
#[doc(inline)]
pub use autotest_macros::mirrors;

#[doc = include_str!("manual/monotonic.md")]
#[doc(inline)]
pub use autotest_macros::monotonic;

#[doc = include_str!("manual/never.md")]
#[doc(inline)]
pub use autotest_macros::never;

#[doc = include_str!("manual/never_panics.md")]
#[doc(inline)]
pub use autotest_macros::never_panics;

#[doc = include_str!("manual/property.md")]
#[doc(inline)]
pub use autotest_macros::property;

#[doc = include_str!("manual/replay.md")]
#[doc(inline)]
pub use autotest_macros::replay;

#[doc = include_str!("manual/requires.md")]
#[doc(inline)]
pub use autotest_macros::requires;

#[doc = include_str!("manual/transitions.md")]
#[doc(inline)]
pub use autotest_macros::transitions;

#[doc = include_str!("manual/within.md")]
#[doc(inline)]
pub use autotest_macros::within;

#[doc = include_str!("manual/generate.md")]
#[doc(inline)]
pub use autotest_macros::Generate;

#[cfg(feature = "engine")]
pub use autotest_core::{AutoTest, Generate, Generator, Report, Returned, Source, assume, choose, fault, gens, label};

#[cfg(feature = "engine")]
#[doc(hidden)]
pub mod __support {
    pub use autotest_core::support::*;
    pub use autotest_macros::helper_constants;
}

/// The attributes, `Generate`, `gens`, `assume` and the builder: `use autotest::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "engine")]
    #[doc(no_inline)]
    pub use crate::{AutoTest, assume, gens};
    #[doc(no_inline)]
    pub use crate::{
        Generate, atomic, autotest, confluent, conserves, ensures, eventually, idempotent, interruptible, invariant,
        lawful, linearizable, may_fail, mirrors, monotonic, never, never_panics, property, replay, requires,
        transitions, within,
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
