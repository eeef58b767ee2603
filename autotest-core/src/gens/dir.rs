//! A folder for the files of the value under test.

use super::combinators::tree;
use super::{Gen, Generator};
use crate::draw::Source;
use std::path::PathBuf;

/// An empty folder on the real file system, which is removed after the case. Reports call it `<dir>`.
///
/// Each argument gets its own, and a constructor that is the type's `restart` gets the same one again.
pub fn dir() -> Gen<impl Generator<Value = PathBuf>> {
    tree(|source| source.group(Source::folder))
}
