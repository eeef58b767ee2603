//! Runs each peer's search. Shrinking is off, as only finding is measured.

use super::settings;
use autotest_benchmark::LAW_BROKE;
use chaos_theory::{Effect, Source};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, TestRunner};
use quickcheck::{Arbitrary, Gen};
use std::fmt::Debug;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

/// The default length of a `Vec` in both proptest and quickcheck.
const CALLS: Range<usize> = 0..100;

/// The arguments of a function, or of one of a type's operations.
pub trait Call: Debug + Clone + 'static {
    /// What the calls of a case work on: `()` for a function.
    type State: Default;
    /// Whether a case is a sequence of calls, as against a single one.
    const REPEATS: bool;

    /// Makes the call, and says whether the law holds.
    fn holds(self, state: &mut Self::State) -> bool;

    fn proptest() -> impl Strategy<Value = Self>;
    fn quickcheck(source: &mut Gen) -> Self;
    fn chaos_theory(source: &mut Source) -> Self;
}

/// A panic in the crate under test is a find, while one in the tool is not.
fn check<C: Call>(call: C, state: &mut C::State) {
    assert!(panic::catch_unwind(AssertUnwindSafe(|| call.holds(state))).unwrap_or(false), "{LAW_BROKE}");
}

fn check_all<C: Call>(calls: Vec<C>) {
    let mut state = C::State::default();
    calls.into_iter().for_each(|call| check(call, &mut state));
}

pub fn by_proptest<C: Call>() {
    if C::REPEATS {
        run_proptest(proptest::collection::vec(C::proptest(), CALLS), check_all);
    } else {
        run_proptest(C::proptest(), |call| check(call, &mut C::State::default()));
    }
}

fn run_proptest<S: Strategy>(cases: S, test: impl Fn(S::Value)) {
    settings::search(|seed| {
        let mut runner = TestRunner::new(Config { max_shrink_iters: 0, ..settings::proptest(seed) });
        let outcome = runner.run(&cases, |case| {
            test(case);
            Ok(())
        });
        outcome.unwrap();
    });
}

#[derive(Debug, Clone)]
struct Case<C>(Vec<C>);

impl<C: Call> Arbitrary for Case<C> {
    fn arbitrary(source: &mut Gen) -> Self {
        let length = if C::REPEATS { usize::arbitrary(source) % CALLS.end } else { 1 };
        Self((0..length).map(|_| C::quickcheck(source)).collect())
    }
}

pub fn by_quickcheck<C: Call>() {
    let property: fn(Case<C>) = |case| check_all(case.0);
    settings::search(|seed| settings::quickcheck(seed).quickcheck(property));
}

pub fn by_chaos_theory<C: Call>() {
    settings::search(|seed| {
        settings::chaos_theory(seed).with_reduce_time(Duration::ZERO).build().check(|source| {
            let mut state = C::State::default();
            if !C::REPEATS {
                return check(C::chaos_theory(source), &mut state);
            }
            source.repeat("step", |source| {
                check(C::chaos_theory(source), &mut state);
                Effect::Success
            });
        });
    });
}
