//! The `AUTOTEST_` variables, and `CI`.

use crate::harness::{Child, planted};
use autotest::prelude::*;
use std::collections::HashMap;

#[derive(Debug, Default)]
struct Odometer(u32);

#[autotest(cases = 30, steps = 8)]
impl Odometer {
    #[monotonic(|o| o.0)]
    #[never_panics(cases = 40, steps = 3)]
    fn drive(&mut self, #[with(1..=1000)] miles: u32) {
        if planted("traces") {
            println!("drove {miles}");
        }
        assert!(!planted("tires") || self.0 <= 2000);
        self.0 = if planted("rolls over") { (self.0 + miles) % 1500 } else { self.0 + miles };
    }
}

fn law() -> Child {
    law!(odometer_drive_monotonic).unset("AUTOTEST_CASES")
}

fn trace(law: Child) -> Vec<String> {
    law.plant("traces").passes().text().lines().filter(|line| line.starts_with("drove")).map(str::to_owned).collect()
}

#[test]
fn a_seed_fixes_the_run() {
    let seeded = |seed| trace(law().set("AUTOTEST_SEED", seed));
    assert_eq!(seeded("5"), seeded("5"));
    assert_ne!(seeded("5"), seeded("6"));
}

/// Its table has another order in each run, and after each `rebuild`.
#[derive(Debug, Default)]
struct Fleet(HashMap<Option<u8>, Vec<u32>>);

#[autotest(cases = 30)]
#[never_panics]
impl Fleet {
    fn drive(&mut self, #[with(0..4)] van: u8, #[with(1..=1000)] miles: u32) {
        if planted("traces") {
            println!("drove {van} {miles}");
        }
        self.0.entry(van.checked_sub(1)).or_insert(vec![miles]);
    }

    fn sell(&mut self, #[with(0..4)] van: u8) {
        self.0.remove(&van.checked_sub(1));
    }

    fn rebuild(&mut self) {
        self.0 = self.0.drain().collect();
    }
}

#[test]
fn a_seed_fixes_the_run_whatever_the_order_of_a_hash_table() {
    let first = trace(law!(fleet_never_panics));
    assert!(first.len() > 1000);
    assert!((0..3).all(|_| trace(law!(fleet_never_panics)) == first));
}

#[test]
fn without_one_each_run_is_fresh_except_on_ci() {
    let unseeded = || law().unset("AUTOTEST_SEED");
    assert_ne!(trace(unseeded()), trace(unseeded()));
    assert_eq!(trace(unseeded().set("CI", "true")), trace(unseeded().set("CI", "true")));
    assert_eq!(trace(law().set("CI", "true")), trace(law()));
    for no in ["false", "0"] {
        assert_ne!(trace(unseeded().set("CI", no)), trace(unseeded().set("CI", no)));
    }
}

#[test]
fn services_that_do_not_set_ci_are_known() {
    for variable in ["SYSTEM_TEAMFOUNDATIONCOLLECTIONURI", "TEAMCITY_VERSION", "CODEBUILD_SRC_DIR"] {
        let on_service = law().unset("AUTOTEST_SEED").set(variable, "1");
        on_service.clone().set("CI", "").passes().says("(AUTOTEST_SEED=0)");
        on_service.set("CI", "false").passes().lacks("(AUTOTEST_SEED=0)");
    }
}

#[test]
fn a_failure_is_placed_whatever_the_seed_and_the_cases() {
    let law = law().plant("rolls over").set("AUTOTEST_SEED", "1").set("AUTOTEST_CASES", "10000");
    law.fails("Monotonicity failed.").says("Found in case").says("with AUTOTEST_SEED=1.");
}

#[test]
fn cases_come_from_the_variable_then_the_law_then_the_block() {
    let own = || law!(odometer_drive_never_panics).unset("AUTOTEST_CASES");
    law().passes().says("30 cases");
    own().passes().says("40 cases");
    own().set("AUTOTEST_CASES", "55").passes().says("55 cases");
}

#[test]
fn steps_bound_a_case() {
    law!(odometer_drive_never_panics).plant("tires").passes();
    law!(odometer_drive_monotonic).plant("tires").fails("A call panicked.");
}

#[test]
fn zero_cases_search_nothing_and_give_no_vacancy_verdict() {
    assert_eq!(trace(law().set("AUTOTEST_CASES", "0")), [""; 0]);
}

#[test]
fn a_time_replaces_the_number_of_cases() {
    law().set("AUTOTEST_TIME", "500ms").passes().lacks(" 30 cases");
    law().plant("rolls over").set("AUTOTEST_CASES", "1").set("AUTOTEST_TIME", "1h").fails("Monotonicity failed.");
}

#[test]
fn a_token_runs_in_its_own_law_alone() {
    let report = law!(odometer_drive_monotonic).plant("rolls over").fails("Monotonicity failed.");
    let replaying = |law: Child| law.set("AUTOTEST_REPLAY", report.token()).set("AUTOTEST_CASES", "0");
    replaying(law()).plant("rolls over").fails("Monotonicity failed.").calls(&["drive(500)", "drive(1000)"]);
    let tries = trace(replaying(law()));
    assert!(!tries.is_empty() && tries.chunks(2).all(|calls| calls == ["drove 500", "drove 1000"]), "{tries:?}");
    assert_eq!(trace(replaying(law!(odometer_drive_never_panics))), [""; 0]);
}

#[test]
fn a_bad_value_is_an_error_that_names_the_variable() {
    for (variable, values) in [
        ("AUTOTEST_SEED", ["lucky", "-1", "18446744073709551616"]),
        ("AUTOTEST_CASES", ["many", "-1", "1.5"]),
        ("AUTOTEST_TIME", ["soon", "30", "0s"]),
    ] {
        for value in values {
            law().set(variable, value).fails("This law cannot run.").says(variable).says(value);
        }
    }
    law().set("AUTOTEST_REPLAY", "not a token").fails("Replay is stale.").says("AUTOTEST_REPLAY");
}
