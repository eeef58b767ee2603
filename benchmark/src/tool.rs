//! The tools that are compared.

use std::path::Path;
use std::process::Command;

#[derive(Clone, Copy, PartialEq)]
pub struct Tool {
    pub name: &'static str,
    /// The name of its test in each subject's module.
    pub test: &'static str,
}

pub const AUTOTEST: Tool = Tool { name: "autotest", test: "by_autotest" };
pub const PROPTEST: Tool = Tool { name: "proptest", test: "by_proptest" };
pub const QUICKCHECK: Tool = Tool { name: "quickcheck", test: "by_quickcheck" };
pub const CHAOS_THEORY: Tool = Tool { name: "chaos_theory", test: "by_chaos_theory" };
pub const LIBFUZZER: Tool = Tool { name: "libFuzzer", test: "by_libfuzzer" };
pub const STRESS_LOOP: Tool = Tool { name: "stress loop", test: "by_stress" };
pub const HAND_LOOP: Tool = Tool { name: "hand loop", test: "by_hand" };

/// The tools that have a harness for each published bug.
pub const SEARCHERS: [Tool; 4] = [AUTOTEST, PROPTEST, QUICKCHECK, CHAOS_THEORY];

/// The same law as `AUTOTEST`'s, with ten times the steps.
pub const AUTOTEST_IN_LONG_CASES: Tool = Tool { name: "autotest", test: "by_autotest_in_long_cases" };

impl Tool {
    /// The full name of its test in a module. A law on a block has its type's name before its own.
    pub fn test_in(self, executable: &Path, module: &str) -> String {
        let listing = Command::new(executable).arg("--list").output().map(|listed| listed.stdout).unwrap_or_default();
        let (listing, prefix) = (String::from_utf8_lossy(&listing), format!("{module}::"));
        let mut names = listing.lines().filter_map(|line| line.strip_suffix(": test")?.strip_prefix(&prefix));
        let is_its = |name: &&str| name.strip_suffix(self.test).is_some_and(|it| it.is_empty() || it.ends_with('_'));
        format!("{prefix}{}", names.find(is_its).unwrap_or(self.test))
    }
}
