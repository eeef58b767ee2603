//! Puts the harnesses to proptest, quickcheck and chaos_theory.

pub mod domain;
mod macros;
pub mod search;
#[path = "../../../tests/subjects/settings.rs"]
mod settings;
mod sleep;

pub(crate) use macros::{draw, function, operations, tests};
pub use sleep::Sleep;
