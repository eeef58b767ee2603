//! The code under test. It is a test target because autotest's attributes expand only there.
//!
//! The driver runs one subject to a process, which measures itself from its start to its end.

mod challenge;
mod faults;
mod journal;
mod machines;
mod readings;
#[cfg(feature = "tokio")]
mod service;
mod settings;
mod stack;
mod tickets;
