//! `#[interruptible]` and `#[may_fail]` act where they should, and leave a body's meaning as it was.

#![deny(warnings, unused_qualifications, rust_2018_idioms)]
#![forbid(unsafe_code)]

mod aliases;
mod combined;
mod failing;
mod failing_futures;
mod futures;
mod inference;
mod locks;
mod macros;
mod places;
#[path = "../setups/project.rs"]
mod project;
mod projects;
#[cfg_attr(clippy, allow(dead_code, reason = "Clippy is shown no points"))]
mod stage;
mod syntax;
mod temporaries;
