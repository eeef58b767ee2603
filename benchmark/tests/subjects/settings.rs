//! Each peer at its default settings, but for the seed and the budget that the driver gives.

use autotest_benchmark::{CASES_VARIABLE, MILLIS_VARIABLE, SEED_VARIABLE, usage};
use proptest::test_runner::{Config, RngSeed};
use quickcheck::{Gen, QuickCheck};
use std::time::Duration;

const QUICKCHECK_DEFAULT_SIZE: usize = 100;

fn variable(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

/// Runs a search once or, given a time, again and again with new seeds until that is used up.
pub fn search(mut with_seed: impl FnMut(u64)) {
    let deadline = usage::own_cpu_time() + Duration::from_millis(variable(MILLIS_VARIABLE).unwrap_or(0));
    // chaos_theory seeds its cases with consecutive 32-bit numbers, so the searches' seeds must lie far apart.
    for seed in ((variable(SEED_VARIABLE).unwrap_or(0) << 24)..).step_by(1 << 10) {
        with_seed(seed);
        if usage::own_cpu_time() >= deadline {
            break;
        }
    }
}

pub fn proptest(seed: u64) -> Config {
    let defaults = Config::default();
    let cases = variable(CASES_VARIABLE).map_or(defaults.cases, |cases| cases as u32);
    Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..defaults }
}

pub fn quickcheck(seed: u64) -> QuickCheck {
    let defaults = QuickCheck::new().rng(Gen::from_size_and_seed(QUICKCHECK_DEFAULT_SIZE, seed));
    match variable(CASES_VARIABLE) {
        Some(cases) => defaults.tests(cases).max_tests(cases),
        None => defaults,
    }
}

pub fn chaos_theory(seed: u64) -> chaos_theory::Config {
    let defaults = chaos_theory::Env::builder().with_rng_seed(seed as u32);
    match variable(CASES_VARIABLE) {
        Some(cases) => defaults.with_check_iters(cases as usize),
        None => defaults,
    }
}
