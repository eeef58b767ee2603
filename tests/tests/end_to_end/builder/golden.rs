//! Tokens that a release printed for the builder. Never change one to make a test pass.
//!
//! A token also names its law, so the laws here keep their names and this file keeps its own.

use crate::harness::{Checked, planted};
use autotest::prelude::*;

/// An operation of each kind, which writes down what it was given.
fn journal(test: AutoTest<Vec<String>>) -> AutoTest<Vec<String>> {
    test.operation("none", (), |log, ()| log.push("none".into()))
        .operation("one", 10..99, |log, number| log.push(format!("one {number}")))
        .operation("two", (-99..-10, ["eur", "usd"]), |log, (number, unit)| log.push(format!("two {number} {unit}")))
        .operation_with("latest", |log| 0..log.len(), |log, at| log.push(format!("latest {at}")))
        .async_operation("later", 'a'..='z', async |log: &mut Vec<String>, letter| log.push(format!("later {letter}")))
        .clock(|log, by| log.push(format!("wait {by:?}")))
}

/// Asserts that the token leads to this journal, and that its case is still written as that token.
#[track_caller]
fn assert_golden(test: AutoTest<Vec<String>>, token: &str, entries: &'static [&str]) {
    let law = journal(test).invariant("short", move |log| log != entries).replay(token);
    assert_eq!(law.check().fails("Invariant failed.").lacks("Found in case").token(), token);
}

#[test]
fn operations_and_waits() {
    let empty = || AutoTest::new(Vec::new);
    assert_golden(empty(), "1hj36rxcw3dn9206rta11a312fbmys1q68g0sz8a", &["none", "one 40", "two -30 usd"]);
    assert_golden(empty(), "1hj36rxcw36nfhjy1mp7hvtyy4638c140q6mp", &["later q", "wait 3.007s", "latest 1"]);
}

#[test]
fn a_generated_start() {
    let starts = gens::of(100..999).map(|number| vec![format!("start {number}")]);
    assert_golden(AutoTest::generated(starts), "1hj36rxcyr9b23eg6rta1sg0ejkx", &["start 600", "one 70"]);
}

#[test]
fn orderings() {
    let setting = AutoTest::new(|| 0).comparable().operation("set", 10..99, |last, number| *last = number);
    let swap = setting.confluent("any_order").replay("10keyrxcw35hg0mn1jrr0bag0yg7f");
    swap.check().fails("Confluence failed.").calls(&["set(42)", "set(43)"]).says("set(43), then set(42)");

    let list = AutoTest::new(Vec::<i32>::new).comparable().operation("extend", gens::vec(10..99, 3..=3), Vec::extend);
    let shuffle = list.confluent_over("any_order", "extend", |items: &mut Vec<i32>| items);
    let report = shuffle.replay("10keyrxcw3dhfjjjmaahda00r56m").check().fails("Confluence failed.");
    report.calls(&["extend([42, 42, 43])"]).says("Other order [42, 43, 42]");
}

#[test]
fn a_sum_stays_small() {
    let sum = AutoTest::new(|| 0).operation("add", 10..99, |sum, number| *sum += number).cases(10);
    sum.invariant("small", |sum| !planted("any") || *sum < 150).run();
}

#[test]
fn a_token_in_the_variable_finds_its_law() {
    let law = law!(a_sum_stays_small).plant("any").replaying("1d315rxcw3cvegrp1pdq8ae00xmc2");
    law.fails("Invariant failed.").calls(&["add(52)", "add(98)"]);
}
