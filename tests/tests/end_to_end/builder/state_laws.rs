//! Laws about states and steps, on types from the standard library.

use crate::harness::Checked;
use autotest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// A number that starts at zero, with one operation on a digit.
fn number(name: &str, step: fn(i32, i32) -> i32) -> AutoTest<i32> {
    let test = AutoTest::new(|| 0).comparable().cloneable().steps(6);
    test.operation(name, 0..=9, move |number, digit| *number = step(*number, digit))
}

fn adding() -> AutoTest<i32> {
    number("add", |sum, digit| sum + digit)
}

fn raising() -> AutoTest<i32> {
    number("raise", i32::max)
}

fn setting() -> AutoTest<i32> {
    number("set", |_, digit| digit)
}

fn idle() -> AutoTest<i32> {
    number("idle", |number, _| number).steps(2)
}

#[test]
fn invariant() {
    raising().invariant("digit", |n| *n <= 9).run();
    raising().invariant("small", |n| *n < 7).check().fails("Invariant failed.").calls(&["raise(7)"]);
    idle().invariant("digit", |n| *n <= 9).check().fails("Vacancy failed.");
}

#[test]
fn transitions() {
    let edges = [(false, true)];
    raising().transitions("once", |n| *n > 4, edges).run();
    setting().transitions("once", |n| *n > 4, edges).check().fails("Invariant failed.").calls(&["set(5)", "set(0)"]);
    idle().transitions("once", |n| *n > 4, edges).check().fails("Vacancy failed.").says("false => true");
}

#[test]
fn ensures() {
    raising().ensures("rises", |old, new| new >= old).run();
    setting().ensures("rises", |old, new| new >= old).check().fails("Invariant failed.").calls(&["set(1)", "set(0)"]);
}

#[test]
fn ensures_call() {
    let is_set = |_: &i32, new: &i32, digit: &i32, (): &()| new == digit;
    setting().ensures_call("is_set", "set", is_set).run();
    raising()
        .ensures_call("is_set", "raise", is_set)
        .check()
        .fails("Invariant failed.")
        .calls(&["raise(1)", "raise(0)"]);
}

#[test]
fn never_panics() {
    adding().never_panics("calm").run();
    number("divide", |n, digit| n / digit).never_panics("calm").check().fails("A call panicked.").calls(&["divide(0)"]);
}

#[test]
fn idempotent() {
    raising().idempotent("whole").run();
    adding().idempotent_on("part", |n| *n > 0).run();
    adding().idempotent("whole").check().fails("Idempotency failed.").calls(&["add(1)"]);
    adding().idempotent_on("part", |n| *n > 5).check().fails("Idempotency failed.").calls(&["add(3)"]);
    idle().idempotent("whole").check().fails("Vacancy failed.");
}

#[test]
fn monotonic() {
    raising().monotonic("up", |n| *n).monotonic("down", |n| -n).decreasing().run();
    number("grow", |n, digit| n + digit + 1).monotonic("up", |n| *n).strict().run();
    setting().monotonic("up", |n| *n).check().fails("Monotonicity failed.").calls(&["set(1)", "set(0)"]);
    raising().monotonic("down", |n| *n).decreasing().check().fails("Monotonicity failed.").calls(&["raise(1)"]);
    raising().monotonic("up", |n| *n).strict().check().fails("Monotonicity failed.").calls(&["raise(0)"]);
    idle().monotonic("up", |n| *n).check().fails("Vacancy failed.");
}

#[test]
fn monotonic_per_key() {
    let scores = |step: fn(u8, u8) -> u8| {
        let test = AutoTest::new(BTreeMap::<u8, u8>::new).steps(6);
        test.operation("score", (0..=2_u8, 0..=9_u8), move |scores, (player, points)| {
            let score = scores.entry(player).or_default();
            *score = step(*score, points);
        })
        .monotonic_per_key("best", BTreeMap::clone)
    };
    scores(u8::max).run();
    scores(|_, points| points).check().fails("Monotonicity failed.").calls(&["score(0, 1)", "score(0, 0)"]);
}

#[test]
fn conserves() {
    number("add_twice", |n, digit| n + 2 * digit).conserves("parity", |n| n % 2).run();
    adding().conserves("parity", |n| n % 2).check().fails("Conservation failed.").calls(&["add(1)"]);
    adding().conserves_within("nearly", |n| *n, 9).run();
    adding().conserves_within("nearly", |n| *n, 8).check().fails("Conservation failed.").calls(&["add(9)"]);
    idle().conserves("parity", |n| n % 2).check().fails("Vacancy failed.");
}

#[test]
fn atomic() {
    let spending = |when_refused: fn(i32) -> i32| {
        let spend = move |n: &mut i32, cost: i32| {
            let is_covered = cost <= *n;
            *n = if is_covered { *n - cost } else { when_refused(*n) };
            if is_covered { Ok(()) } else { Err(()) }
        };
        adding().operation("spend", 1..=9, spend).atomic("whole")
    };
    spending(|n| n).run();
    spending(|_| 0).check().fails("Conservation failed.").calls(&["add(1)", "spend(2)"]);
    adding().atomic("whole").check().fails("Vacancy failed.");
}

#[test]
fn confluent() {
    adding().confluent("whole").run();
    number("append", |n, digit| n * 10 + digit).confluent_on("part", |n| n % 9).run();
    setting().confluent("whole").check().fails("Confluence failed.").calls(&["set(0)", "set(1)"]);
    setting().confluent_on("part", |n| *n > 4).check().fails("Confluence failed.").calls(&["set(0)", "set(5)"]);
    idle().confluent("whole").check().fails("Vacancy failed.");
}

#[test]
fn confluent_over() {
    fn extending<S: Default + Extend<u8> + PartialEq + std::fmt::Debug + 'static>() -> AutoTest<S> {
        let test = AutoTest::new(S::default).comparable().steps(3).cases(200);
        test.operation("extend", gens::vec(0..=9_u8, 0..=4), S::extend).confluent_over(
            "any_order",
            "extend",
            |items: &mut Vec<u8>| items,
        )
    }
    extending::<BTreeSet<u8>>().run();
    extending::<Vec<u8>>().check().fails("Confluence failed.").calls(&["extend([0, 1])"]);
}

#[test]
fn only_except_and_when_narrow_the_last_law() {
    let both = || raising().operation("reset", (), |n, ()| *n = 0).monotonic("up", |n| *n);
    both().only(["raise"]).run();
    both().except(["reset"]).run();
    both().except(["raise"]).check().fails("Monotonicity failed.").calls(&["raise(1)", "reset()"]);
    both().when(|n| *n > 4).check().fails("Monotonicity failed.").calls(&["raise(5)", "reset()"]);
    both().when(|n| *n > 9).check().fails("Vacancy failed.");
}

#[test]
fn every_law_is_checked() {
    let test = raising().invariant("digit", |n| *n <= 9).invariant("small", |n| *n < 7).never_panics("calm");
    test.check().fails("Invariant failed.").says("small");
}

#[test]
#[should_panic(expected = "Invariant failed.")]
fn run_fails_the_test_with_the_report() {
    raising().invariant("zero", |n| *n == 0).run();
}

#[test]
fn should_fail_and_replay() {
    let small = |limit| raising().invariant("small", move |n| *n < limit);
    small(7).should_fail().run();
    small(10).should_fail().check().fails("This law was expected to fail.");
    let report = small(7).check().unwrap_err();
    small(3).replay(report.token().unwrap()).check().fails("Invariant failed.").calls(&["raise(7)"]);
}

#[test]
fn generated_starts_views_and_other_kinds_of_operation() {
    let halving = AutoTest::generated(0..=99).operation("halve", (), |n: &mut i32, ()| *n /= 2);
    halving.invariant("even", |n| n % 2 == 0).check().fails("Invariant failed.").says("Started from 2");

    struct Hidden(u8);
    let hidden = AutoTest::viewed(|| Hidden(5), |hidden| hidden.0);
    let taking = hidden.operation_with("take", |hidden| 1..=hidden.0, |hidden, count| hidden.0 -= count);
    taking.idempotent("whole").check().fails("Idempotency failed.").calls(&["take(1)"]).says("Twice gave 3");

    let waiting = AutoTest::new(|| 0).async_operation("add", 0..=9, async |n: &mut i32, digit: i32| *n += digit);
    waiting.invariant("small", |n| *n < 7).check().fails("Invariant failed.").calls(&["add(7)"]);
}
