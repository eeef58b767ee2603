//! The tools that are compared.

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
pub const HAND_LOOP: Tool = Tool { name: "hand loop", test: "by_hand" };

/// The tools that have a harness for each published bug.
pub const SEARCHERS: [Tool; 4] = [AUTOTEST, PROPTEST, QUICKCHECK, CHAOS_THEORY];

/// The same law as `AUTOTEST`'s, with ten times the steps.
pub const AUTOTEST_IN_LONG_CASES: Tool = Tool { name: "autotest", test: "by_autotest_in_long_cases" };
