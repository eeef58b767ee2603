//! The programs of the documentation. Many have a bug on purpose, so only `check.rs` runs these tests.

#![allow(dead_code, unused_imports, clippy::all)]

include!(concat!(env!("OUT_DIR"), "/blocks.rs"));
