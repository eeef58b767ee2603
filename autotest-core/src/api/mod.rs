//! The builder and the macros' support, which fill in the same plans and declarations.

pub(crate) mod builder;
pub(crate) mod faults;
#[doc(hidden)]
pub mod support;

#[cfg(test)]
mod tests;
