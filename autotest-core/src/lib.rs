//! The engine behind [autotest](https://docs.rs/autotest). Depend on that crate, which re-exports what is for use.

// Each layer imports only those above it, which `tests/layers.rs` checks. What is `pub` in a hidden module is there for
// the macros, which reach it through `support`.
mod world;

mod tape;

mod host;

#[doc(hidden)]
mod sketch;

mod draw;

pub mod gens;

mod engine;

#[doc(hidden)]
mod plan;

#[doc(hidden)]
mod run;

#[doc(hidden)]
mod laws;

mod report;

mod plain;

mod session;

mod api;

pub use api::builder::{AutoTest, Returned};
pub use api::faults::{choose, fault};
#[doc(hidden)]
pub use api::support;
pub use draw::Source;
pub use gens::{Generate, Generator};
pub use host::assume;
pub use host::labels::label;
pub use report::Report;
