//! Tries a generator against a predicate, through the public builder.
#![allow(dead_code, reason = "each test crate and feature uses a part")]

use autotest::{AutoTest, Generator};
use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, Once, mpsc};

/// What the builder asks of a generator, and the tests of its values.
pub trait Tested: Generator<Value: Debug + 'static> + Send + Sync + 'static {}
impl<G: Generator<Value: Debug + 'static> + Send + Sync + 'static> Tested for G {}

/// Fixes the seed, unless one was given.
pub fn seed() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        if std::env::var_os("AUTOTEST_SEED").is_none() {
            // SAFETY: these tests read the environment only through `std::env`, which takes a lock.
            unsafe { std::env::set_var("AUTOTEST_SEED", "1") };
        }
    });
}

/// A law that `holds` is true of every value. The state counts the calls and keeps the last verdict.
pub fn law<G: Tested>(generator: G, holds: impl Fn(G::Value) -> bool + Send + Sync + 'static) -> AutoTest<(u32, bool)> {
    seed();
    AutoTest::new(|| (0, true))
        .operation("take", generator, move |state, value| *state = (state.0 + 1, holds(value)))
        .steps(4)
        .invariant("holds", |state| state.1)
}

/// Asserts that `holds` is true of every value tried.
#[track_caller]
pub fn always<G: Tested>(generator: G, holds: impl Fn(G::Value) -> bool + Send + Sync + 'static) {
    if let Err(report) = law(generator, holds).check() {
        panic!("{report}");
    }
}

/// Every value that a search tries.
///
/// The state never changes. A search repeats the calls that led to a new state, so a few values would count hundreds of
/// times, and the seed would decide which.
#[track_caller]
pub fn tried<G: Tested<Value: Send>>(generator: G) -> Vec<G::Value> {
    seed();
    let (sender, values) = mpsc::channel();
    let test = AutoTest::new(|| ()).operation("take", generator, move |(), value| sender.send(value).unwrap());
    if let Err(report) = test.steps(4).never_panics("calm").check() {
        panic!("{report}");
    }
    values.try_iter().collect()
}

/// Asserts that the share of `values` that are `wanted` lies in `percent`, and is not none.
#[track_caller]
pub fn assert_share<T>(values: &[T], percent: RangeInclusive<usize>, wanted: impl Fn(&T) -> bool) {
    let (count, all) = (values.iter().filter(|value| wanted(value)).count(), values.len());
    assert!(count > 0 && percent.contains(&(100 * count / all)), "{count} of {all} values, and not {percent:?}%");
}

/// The token of the smallest value that `is_bad`.
#[track_caller]
pub fn token<G: Tested>(generator: G, is_bad: fn(&G::Value) -> bool) -> String {
    let report = law(generator, move |value| !is_bad(&value)).check().expect_err("no bad value was found");
    report.token().unwrap_or_else(|| panic!("there is no token in:\n{report}")).to_owned()
}

/// The value in a token, or the report that refuses it.
pub fn replayed<G: Tested<Value: Send>>(generator: G, token: &str) -> Result<G::Value, String> {
    let first = Arc::new(Mutex::new(None));
    let seen = Arc::clone(&first);
    let note = move |value| {
        seen.lock().unwrap().get_or_insert(value);
        false
    };
    let report = law(generator, note).replay(token).check().expect_err("the law is always broken").to_string();
    let value = first.lock().unwrap().take();
    value.filter(|_| report.starts_with("Invariant failed.")).ok_or(report)
}

/// The smallest value that `is_bad`, as its token gives it back.
#[track_caller]
pub fn smallest<G: Tested<Value: Send>>(generator: impl Fn() -> G, is_bad: fn(&G::Value) -> bool) -> G::Value {
    let token = token(generator(), is_bad);
    replayed(generator(), &token).unwrap_or_else(|report| panic!("{report}"))
}

/// Asserts that `generator` refuses the token.
#[track_caller]
pub fn assert_stale<G: Tested<Value: Send>>(generator: G, token: &str) {
    let report = replayed(generator, token).expect_err("the token was accepted");
    assert!(report.starts_with("Replay is stale."), "{report}");
}

/// The report of a law that fails although every value passes.
#[track_caller]
pub fn complaint<G: Tested>(generator: G) -> String {
    let report = law(generator, |_| true).cases(20).check().expect_err("the law passed");
    report.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Asserts that a token from a release still gives the value with this `Debug` text.
#[track_caller]
pub fn assert_golden<G: Tested>(generator: G, token: &str, expected: &str) {
    assert_eq!(golden(generator, token, |value| format!("{value:?}")), expected);
}

/// What `read` makes of the value in a token from a release. Its case must also still be written as that token.
#[track_caller]
pub fn golden<G: Tested, T: Send + 'static>(generator: G, token: &str, read: fn(G::Value) -> T) -> T {
    let (sender, values) = mpsc::channel();
    let note = move |value| {
        sender.send(read(value)).unwrap();
        false
    };
    let report = law(generator, note).replay(token).check().expect_err("the law is always broken");
    assert!(report.to_string().starts_with("Invariant failed."), "{report}");
    assert_eq!(report.token(), Some(token), "{report}");
    values.try_recv().expect("the token makes a call")
}
