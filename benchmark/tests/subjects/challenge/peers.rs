//! Puts a property to each peer, and prints the case that it ends at in the form of autotest's report.

use crate::readings::verdict;
use crate::settings;
use autotest_benchmark::LAW_BROKE;
use chaos_theory::Source;
use proptest::strategy::Strategy;
use proptest::test_runner::{TestCaseError, TestError, TestRunner};
use quickcheck::Testable;
use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

/// quickcheck and chaos_theory do not return their final case, but it is the last that fails in both.
static LAST_FAILURE: Mutex<Option<String>> = Mutex::new(None);

/// Judges a tuple of arguments.
pub fn judge<T: Debug>(arguments: T, holds: impl Fn(&T) -> bool) -> bool {
    let holds = verdict(holds(&arguments));
    if !holds {
        *LAST_FAILURE.lock().unwrap() = Some(format!("{arguments:?}"));
    }
    holds
}

fn conclude(final_case: Option<String>) {
    if let Some(tuple) = final_case {
        panic!("{LAW_BROKE}\nOperation property{}", tuple.replace(",)", ")"));
    }
}

pub fn by_proptest<S: Strategy>(arguments: S, holds: impl Fn(&S::Value) -> bool) {
    settings::search(|seed| {
        let test = |arguments| if verdict(holds(&arguments)) { Ok(()) } else { Err(TestCaseError::fail("false")) };
        match TestRunner::new(settings::proptest(seed)).run(&arguments, test) {
            Err(TestError::Fail(_, case)) => conclude(Some(format!("{case:?}"))),
            outcome => outcome.unwrap(),
        }
    });
}

/// The property must give its verdict through [`judge`].
pub fn by_quickcheck(property: impl Testable + Copy) {
    settings::search(|seed| {
        let passed = settings::quickcheck(seed).quicktest(property).is_ok();
        conclude((!passed).then(last_failure));
    });
}

pub fn by_chaos_theory<T: Debug>(arguments: impl Fn(&mut Source) -> T, holds: impl Fn(&T) -> bool) {
    settings::search(|seed| {
        let check = || settings::chaos_theory(seed).build().check(|source| assert!(judge(arguments(source), &holds)));
        let passed = panic::catch_unwind(AssertUnwindSafe(check)).is_ok();
        conclude((!passed).then(last_failure));
    });
}

fn last_failure() -> String {
    LAST_FAILURE.lock().unwrap().take().expect("the tool failed, but the property never did")
}
