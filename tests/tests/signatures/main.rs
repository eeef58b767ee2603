//! Odd but valid code compiles without a warning, and its laws are tried.
//!
//! A method without a law is here to be compiled. A law with `should_fail` shows that a method is really called.

#![deny(warnings, clippy::pedantic, unused_qualifications, unused_results, trivial_casts, rust_2018_idioms)]
#![forbid(unsafe_code, missing_debug_implementations, clippy::unwrap_used)]
#![allow(dead_code, clippy::unused_self, clippy::needless_pass_by_value, clippy::needless_lifetimes)]
#![allow(clippy::elidable_lifetime_names, clippy::needless_arbitrary_self_type, clippy::type_complexity)]
#![allow(clippy::trivially_copy_pass_by_ref, reason = "the signatures are odd on purpose")]

mod bounds;
mod closures;
mod constants;
mod derives;
mod getters;
mod laws;
mod lifetimes;
mod macro_made;
mod models;
mod shadowed_names;
mod supplied;
mod traits;
