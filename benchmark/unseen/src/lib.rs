//! Published bugs and races that autotest was not tuned on. A test fails when its tool finds the bug.
//!
//! Whoever tunes the search should not read the harnesses. docs/benchmark.md gives the method.

#![cfg(test)]

#[cfg(feature = "bugs")]
mod bugs;
// It lies outside `src`, where autotest looks for constants.
#[cfg(feature = "known")]
#[path = "../known.rs"]
mod known;
mod peers;
#[cfg(feature = "races")]
mod races;
