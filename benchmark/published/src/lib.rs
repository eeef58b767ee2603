//! Bugs in published crates, under autotest and its peers. A test fails when its tool finds the bug.

#![cfg(test)]

mod bugs;
#[cfg(feature = "peers")]
mod peers;
mod time;
