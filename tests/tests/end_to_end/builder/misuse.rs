//! A builder that cannot test anything never passes.

use crate::harness::Checked;
use autotest::prelude::*;
use std::time::Duration;

fn counter() -> AutoTest<u32> {
    AutoTest::new(|| 0).operation("count", (), |count, ()| *count += 1)
}

#[test]
fn each_mistake_is_named() {
    let any = |_: &u8| Some(());
    let bytes = || AutoTest::new(Vec::<u8>::new).events(|log| log).operation("log", (), |log, ()| log.push(0));
    for (test, words) in [
        (counter(), "no law"),
        (counter().idempotent("once"), "comparable"),
        (counter().never_panics("calm").cases(0), "`cases`"),
        (counter().never_panics("calm").strict(), "`strict`"),
        (counter().when(|_| true).never_panics("calm"), "`when`"),
        (counter().never_panics("calm").only(["cuont"]), "`cuont`"),
        (counter().operation("count", (), |_, ()| ()).never_panics("calm"), "two operations"),
        (counter().eventually("answered", any, any), "events"),
        (counter().ensures_call("typed", "count", |_, _, _: &String, (): &()| true), "count"),
    ] {
        test.check().fails("This law cannot run.").says(words);
    }
    bytes().within("prompt", Duration::from_secs(1), any, any).check().fails("This law cannot run.").says("clock");
    bytes().never("other_type", |_: &char| true).check().fails("This law cannot run.").says("type");
}

#[test]
fn a_law_with_nothing_to_judge_is_no_pass() {
    assert!(AutoTest::new(|| 0).monotonic("up", |n| *n).check().is_err());
    assert!(counter().never_panics("calm").except(["count"]).check().is_err());
}
