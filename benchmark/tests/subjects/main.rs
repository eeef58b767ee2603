//! The code under test. It is a test target because autotest's attributes expand only there.
//!
//! The driver runs three tests to a process: `a_start`, one subject, `z_finish`. On one thread, the harness runs them
//! in the order of their names.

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

#[test]
fn a_start() {
    readings::start();
}

#[test]
fn z_finish() {
    readings::print();
}
