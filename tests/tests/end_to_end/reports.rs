//! What stands in and around a report: advice, the code's own output, a backtrace and the command.

use crate::harness::planted;
use autotest::prelude::*;

#[derive(Debug, Default)]
struct Shelf(Vec<u8>);

#[inline(never)]
fn weigh(item: u8) {
    assert!(!(planted("in the call") && item >= 3), "too heavy");
}

#[autotest(cases = 30, steps = 8)]
#[invariant(|s| !planted("in the law") || s.0.is_empty() || s.0[1] < 10, name = "is_light")]
impl Shelf {
    fn put(&mut self, #[with(0..=9)] item: u8, #[with(0..=9)] _label: u8) {
        if planted("in the call") {
            println!("put {item} on {:?}", self.0);
        }
        weigh(item);
        self.0.push(item);
    }
}

impl Drop for Shelf {
    fn drop(&mut self) {
        assert!(!planted("in drop") || self.0.is_empty());
    }
}

#[test]
fn advice_fits_the_place_of_a_panic() {
    let report = |bug| law!(shelf_is_light).plant(bug).fails("A call panicked.");
    report("in the call").says("#[with(…)]");
    report("in the law").says("must give a value for every state").lacks("#[with");
    report("in drop").says("its `Drop` must accept").lacks("#[with");
}

#[test]
fn the_smallest_case_prints_last() {
    law!(shelf_is_light).plant("in the call").fails("A call panicked.").says("its own.) put 3 on [] A call panicked.");
}

#[test]
fn a_backtrace_is_given_when_asked_for() {
    let report = |wanted| law!(shelf_is_light).plant("in the call").set("RUST_BACKTRACE", wanted);
    report("1").fails("A call panicked.").says("Backtrace").says("reports::weigh").lacks("autotest_core::session");
    report("0").fails("A call panicked.").lacks("Backtrace");
}

#[test]
fn the_command_repeats_the_case() {
    let report = law!(shelf_is_light).plant("in the call").fails("A call panicked.");
    report.says(&format!("To repeat it now: AUTOTEST_REPLAY={} cargo test -p autotest-tests", report.token()));
    report.says("-- --exact reports::shelf_is_light");
}

#[test]
fn the_command_suits_powershell() {
    let report = law!(shelf_is_light).plant("in the call").set("PSModulePath", "modules").fails("A call panicked.");
    report.says(&format!("now: cargo test --config \"env.AUTOTEST_REPLAY='{}'\" -p autotest-tests", report.token()));
}

#[property(cases = 200)]
fn a_sum_is_no_less(a: u32, b: u32) -> bool {
    (if planted("wraps") { a.wrapping_add(b) } else { a.saturating_add(b) }) >= a
}

#[test]
fn wrapping_is_mentioned_only_in_a_build_that_allows_it() {
    let report = law!(a_sum_is_no_less).plant("wraps").fails("Property failed.");
    assert_eq!(report.text().contains("`extremes = off`"), !cfg!(debug_assertions), "{report}");
}
