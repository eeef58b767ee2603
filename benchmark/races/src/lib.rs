//! The races, and a way for each tool to look for them. docs/benchmark.md gives the method.

#![cfg(test)]

mod races;
#[cfg_attr(feature = "autotest", path = "tools/autotest.rs")]
#[cfg_attr(feature = "shuttle", path = "tools/shuttle.rs")]
#[cfg_attr(not(any(feature = "autotest", feature = "shuttle")), path = "tools/stress.rs")]
mod tool;

use std::sync::LazyLock;

/// Whether the bugs are mended. Reading it is no call, so it adds no point, and no tool switches there.
static FIXED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("BENCHMARK_FIXED").is_some());
