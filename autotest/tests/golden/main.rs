//! Tokens that a release printed for each generator. Never change one to make a test pass.
//!
//! Each starts with the names of the law and the operation in `support::law`, so those and their file keep their names.
#![cfg(feature = "engine")]

#[path = "../support/mod.rs"]
mod support;

mod ecosystem;
mod standard;
