//! Runs sequences of calls under the tools that have no attributes to read.
//!
//! Shrinking is off: these subjects measure finding and speed.

use crate::settings;
use autotest_benchmark::LAW_BROKE;
use chaos_theory::{Effect, Source};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, TestRunner};
use quickcheck::{Arbitrary, Gen};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use std::fmt::Debug;
use std::hint::black_box;
use std::ops::Range;
use std::time::Duration;

/// The default length of a `Vec` in both proptest and quickcheck. Its mean is close to that of autotest's cases.
const CALLS: Range<usize> = 0..100;
const HAND_LOOP_CASES: usize = 1000;

pub trait Machine: Default + Clone + 'static {
    type Call: Debug + Clone;

    /// Makes the call, gives the law's verdict to [`check`], and says whether the call was accepted.
    fn apply(&mut self, call: Self::Call) -> bool;

    fn hand_call(rng: &mut SmallRng) -> Self::Call;
    fn proptest_call() -> impl Strategy<Value = Self::Call>;
    fn quickcheck_call(source: &mut Gen) -> Self::Call;
    fn chaos_theory_call(source: &mut Source) -> Self::Call;
}

#[inline(always)]
pub fn check(law_holds: bool) {
    assert!(law_holds, "{LAW_BROKE}");
}

fn apply_all<M: Machine>(calls: impl IntoIterator<Item = M::Call>) {
    let mut machine = M::default();
    for call in calls {
        machine.apply(call);
    }
    black_box(machine);
}

pub fn by_hand<M: Machine>() {
    settings::search(|seed| {
        let mut rng = SmallRng::seed_from_u64(seed);
        for _ in 0..HAND_LOOP_CASES {
            let mut machine = M::default();
            for _ in 0..rng.random_range(CALLS) {
                machine.apply(M::hand_call(&mut rng));
            }
            // Or the optimiser may prove the law and drop the loop.
            black_box(machine);
        }
    });
}

pub fn by_proptest<M: Machine>() {
    let calls = proptest::collection::vec(M::proptest_call(), CALLS);
    settings::search(|seed| {
        let mut runner = TestRunner::new(Config { max_shrink_iters: 0, ..settings::proptest(seed) });
        let outcome = runner.run(&calls, |calls| {
            apply_all::<M>(calls);
            Ok(())
        });
        outcome.unwrap();
    });
}

#[derive(Clone)]
struct Calls<M: Machine>(Vec<M::Call>);

impl<M: Machine> Debug for Calls<M> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<M: Machine> Arbitrary for Calls<M> {
    fn arbitrary(source: &mut Gen) -> Self {
        Self((0..usize::arbitrary(source) % CALLS.end).map(|_| M::quickcheck_call(source)).collect())
    }
}

pub fn by_quickcheck<M: Machine>() {
    let property: fn(Calls<M>) = |calls| apply_all::<M>(calls.0);
    settings::search(|seed| settings::quickcheck(seed).quickcheck(property));
}

pub fn by_chaos_theory<M: Machine>() {
    settings::search(|seed| {
        settings::chaos_theory(seed).with_reduce_time(Duration::ZERO).build().check(|source| {
            let mut machine = M::default();
            source.repeat("step", |source| {
                if machine.apply(M::chaos_theory_call(source)) { Effect::Success } else { Effect::Noop }
            });
            black_box(machine);
        });
    });
}

/// Declares the four tests that put a `Machine` to the other tools.
macro_rules! peer_tests {
    ($machine:ty) => {
        peer_tests!($machine: by_hand, by_proptest, by_quickcheck, by_chaos_theory);
    };
    ($machine:ty: $($test:ident),*) => {$(
        #[test]
        fn $test() {
            super::peers::$test::<$machine>();
        }
    )*};
}
pub(super) use peer_tests;
