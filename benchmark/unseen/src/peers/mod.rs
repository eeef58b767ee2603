//! Puts the harnesses to libFuzzer, proptest and a stress loop.

#[cfg(feature = "libfuzzer")]
pub mod libfuzzer;
#[cfg(feature = "bugs")]
mod macros;
#[cfg(feature = "proptest")]
pub mod proptest;
#[cfg(any(feature = "libfuzzer", feature = "proptest", feature = "stress"))]
mod settings;
#[cfg(feature = "stress")]
pub mod stress;

#[cfg(feature = "bugs")]
pub(crate) use macros::{function, operations};
