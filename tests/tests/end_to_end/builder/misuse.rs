//! A builder that cannot test anything never passes.

use crate::harness::Checked;
use autotest::prelude::*;
use std::time::Duration;

fn counter() -> AutoTest<u32> {
    AutoTest::new(|| 0).operation("count", (), |count, ()| *count += 1)
}

/// The report names the law and the cause, and offers no case.
#[track_caller]
fn assert_cannot_run<S>(test: AutoTest<S>, law: &str, cause: &str) {
    let report = test.check().fails("This law cannot run.");
    report.says(&format!("Rule {law} Declared at {}:", file!())).says(&format!("Because {cause}")).lacks("#[replay");
}

#[test]
fn a_mistake_in_the_plan_is_named() {
    assert_cannot_run(counter(), "(no law)", "no law was stated");
    for (test, cause) in [
        (counter().cases(0), "`cases` must be more than zero"),
        (counter().steps(0), "`steps` must be more than zero"),
        (counter().timeout(Duration::ZERO), "`timeout` must be more than zero"),
        (counter().operation("count", (), |_, ()| ()), "two operations are named `count`"),
        (counter().clock(|_, _| ()).clock(|_, _| ()), "`u32` has two clocks"),
    ] {
        assert_cannot_run(test.never_panics("calm"), "calm", cause);
    }
}

#[test]
fn an_option_in_the_wrong_place_says_what_it_must_follow() {
    let (calm, any) = (|| counter().never_panics("calm"), |_: &u8| Some(()));
    for (test, option, law) in [
        (counter().when(|_| true).never_panics("calm"), "when", "a law"),
        (counter().only(["count"]).never_panics("calm"), "only", "a law"),
        (counter().except(["count"]).never_panics("calm"), "except", "a law"),
        (counter().should_fail().never_panics("calm"), "should_fail", "a law"),
        (counter().replay("1").never_panics("calm"), "replay", "a law"),
        (calm().strict(), "strict", "`monotonic`"),
        (calm().decreasing(), "decreasing", "`monotonic`"),
        (calm().unless(any, any), "unless", "a law about events"),
        (calm().horizon(Duration::from_secs(1)), "horizon", "a law about events"),
        (calm().settle(|_| ()), "settle", "a law about events"),
    ] {
        assert_cannot_run(test, "calm", &format!("`{option}` refines the law before it, so it must come after {law}"));
    }
}

#[test]
fn a_misspelt_operation_is_shown_with_the_real_ones() {
    let cause = "`cuont` is not an operation of `u32`. Its operations are: count";
    assert_cannot_run(counter().never_panics("calm").only(["cuont"]), "calm", cause);
    assert_cannot_run(counter().never_panics("calm").except(["cuont"]), "calm", cause);
}

#[test]
fn a_law_says_what_it_lacks() {
    let any = |_: &u8| Some(());
    let incomparable = "this law compares states of `u32`. Give it `PartialEq` (and on the builder, call `comparable`)";
    assert_cannot_run(counter().idempotent("once"), "once", incomparable);
    assert_cannot_run(
        counter().eventually("answered", any, any),
        "answered",
        "this law is about events, and `u32` does not say where",
    );
    let typed = counter().ensures_call("typed", "count", |_, _, _: &String, (): &()| true);
    assert_cannot_run(typed, "typed", "`ensures` cannot see the result of `count`");

    let bytes = || AutoTest::new(Vec::<u8>::new).events(|log| log).operation("log", (), |log, ()| log.push(0));
    let prompt = bytes().within("prompt", Duration::from_secs(1), any, any);
    assert_cannot_run(prompt, "prompt", "this law is about time, and `Vec` has no clock");
    assert_cannot_run(
        bytes().never("no_char", |_: &char| true),
        "no_char",
        "the law's patterns are about another type",
    );
}

#[test]
fn should_fail_does_not_excuse_a_mistake() {
    assert_cannot_run(counter().idempotent("once").should_fail(), "once", "this law compares states");
}

#[test]
fn a_law_with_nothing_to_judge_is_no_pass() {
    let still = AutoTest::new(|| 0).monotonic("up", |n| *n);
    still.check().fails("Vacancy failed.").says("Not exercised because the value never moved");
    let excepted = counter().steps(2).never_panics("calm").except(["count"]);
    excepted.check().fails("Vacancy failed.").says("Not exercised because no call was judged").says("`except`");
}
