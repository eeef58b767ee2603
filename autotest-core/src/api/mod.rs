//! The builder and the macros' support, which fill in the same plans and declarations.

pub(crate) mod builder;
#[doc(hidden)]
pub mod support;
