//! A law among other tests, from which it has a process of its own.

use crate::harness::{Printed, planted};
use autotest::prelude::*;
use std::process::Command;

/// What runs together in the tests below.
mod suite {
    use super::*;
    use std::sync::OnceLock;
    use std::time::{Duration, SystemTime};

    static FIRST_READING: OnceLock<SystemTime> = OnceLock::new();

    #[property(cases = 10)]
    fn a_law(#[with(0..4)] number: u8) -> bool {
        FIRST_READING.get_or_init(SystemTime::now);
        println!("the code was given {number}");
        if number == 2 && planted("aborts") {
            std::process::abort();
        }
        if number == 2 && planted("exits") {
            std::process::exit(0);
        }
        !(number == 2 && planted("fails"))
    }

    #[property(should_fail)]
    fn b_broken_law(number: u8) -> bool {
        number < 3
    }

    #[test]
    fn c_plain_test_sees_the_real_time() {
        assert!(FIRST_READING.get_or_init(SystemTime::now).elapsed().unwrap() < Duration::from_secs(3600));
    }
}

fn run_suite(bug: &str, options: &[&str]) -> Printed {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["world::process::suite::", "--test-threads=1"]).args(options).env_remove("RUST_TEST_NOCAPTURE");
    let output =
        command.envs([("PLANTED_BUG", bug), ("AUTOTEST_SEED", "1"), ("AUTOTEST_CASES", "50")]).output().unwrap();
    Printed::new(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()))
}

#[test]
fn other_tests_see_nothing_of_its_time() {
    run_suite("", &[]).says("3 passed; 0 failed").lacks("the code was given").lacks("warning");
}

#[test]
fn what_it_prints_is_captured_as_any_tests_output_is() {
    run_suite("", &["--nocapture"]).says("the code was given 2").says("as `should_fail` expects");
    run_suite("fails", &[]).says("2 passed; 1 failed").says("the code was given 2").says("Property failed.");
}

#[test]
fn it_dies_alone() {
    for bug in ["aborts", "exits"] {
        run_suite(bug, &[]).says("2 passed; 1 failed").says("a_law(2)").token();
    }
}
