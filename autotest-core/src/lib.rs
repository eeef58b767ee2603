//! The engine behind [autotest](https://docs.rs/autotest). Depend on that crate, which re-exports what is for use.

// What is `pub` in a hidden module is there for the macros, which reach it through `support`.
mod builder;
mod debug_text;
#[doc(hidden)]
mod function;
pub mod gens;
mod hash;
#[doc(hidden)]
mod laws;
#[doc(hidden)]
mod machine;
mod panics;
mod registry;
mod report;
mod runtime;
mod search;
mod session;
mod shrink;
mod sorting;
mod source;
#[doc(hidden)]
pub mod support;
mod tape;
mod token;
mod trial;

pub use builder::{AutoTest, Returned};
pub use gens::{Generate, Generator};
pub use report::Report;
pub use source::Source;
pub use trial::assume;
