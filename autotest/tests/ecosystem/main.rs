//! The generators for other crates. A test of a smallest value gets it from a token, so it covers replay too.

#[cfg(feature = "engine")]
#[path = "../support/mod.rs"]
mod support;

#[cfg(feature = "arbitrary")]
mod arbitrary;
#[cfg(feature = "bytes")]
mod bytes;
#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "indexmap")]
mod indexmap;
#[cfg(feature = "jiff")]
mod jiff;
#[cfg(feature = "proptest")]
mod proptest;
#[cfg(feature = "regex")]
mod regex;
#[cfg(feature = "rust_decimal")]
mod rust_decimal;
#[cfg(feature = "serde_json")]
mod serde_json;
#[cfg(feature = "time")]
mod time;
#[cfg(feature = "uuid")]
mod uuid;
