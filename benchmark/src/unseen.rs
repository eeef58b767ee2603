//! Builds the bugs that autotest was not tuned on, once for each tool.

use crate::Result;
use crate::cargo::{self, Profile, build_tests, executable_of};
use std::path::PathBuf;

/// The branch counters and traced comparisons that libFuzzer steers by, as stable rustc can make them.
const LIBFUZZER_FLAGS: &str = "-C passes=sancov-module \
    -C llvm-args=-sanitizer-coverage-level=3 \
    -C llvm-args=-sanitizer-coverage-inline-8bit-counters \
    -C llvm-args=-sanitizer-coverage-trace-compares \
    -C llvm-args=-sanitizer-coverage-pc-table";

pub fn package() -> PathBuf {
    cargo::package().join("unseen")
}

fn only(features: &str) -> [&str; 4] {
    ["--lib", "--no-default-features", "--features", features]
}

pub fn build_plain(features: &str) -> Result<PathBuf> {
    build_tests(&package(), &only(features), Profile::Release)
}

pub fn build_with_cargo_autotest(features: &str) -> Result<PathBuf> {
    cargo::build_instrumented(&package(), &only(features))
}

pub fn build_for_libfuzzer(features: &str) -> Result<PathBuf> {
    let mut build = cargo::command(&package());
    // With a target named, build scripts and procedural macros go without the flags.
    build.args(["test", "--no-run", "--release", "--target", &cargo::host()?]).args(only(features));
    build.env("RUSTFLAGS", LIBFUZZER_FLAGS).env_remove("CARGO_ENCODED_RUSTFLAGS");
    executable_of(&mut build, &package())
}
