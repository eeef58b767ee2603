//! Runs proptest. Shrinking is off, as only finding is measured.

use super::settings;
use autotest_benchmark::LAW_BROKE;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};

pub fn search<S: Strategy>(cases: S, holds: impl Fn(S::Value) -> bool) {
    let mut runner = TestRunner::new(Config {
        cases: settings::tries(20_000),
        rng_seed: RngSeed::Fixed(settings::seed()),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    });
    // proptest takes a panic in the crate under test for a failure too.
    let outcome = runner.run(&cases, |case| if holds(case) { Ok(()) } else { Err(TestCaseError::fail("false")) });
    outcome.expect(LAW_BROKE);
}
