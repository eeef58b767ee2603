//! A block that asks for crashes or groups gives no points to the type's other blocks.
#![allow(unnameable_test_items, reason = "laws that never pass are kept from the test harness")]

use crate::harness::{failure_of, planted};
use autotest::prelude::*;
use std::sync::Mutex;

#[derive(Debug, Default)]
struct Invoices {
    last: Mutex<u32>,
}

#[autotest(cases = 100, steps = 8)]
#[linearizable(name = "are_numbered_once")]
impl Invoices {
    fn last(&self) -> u32 {
        *self.last.lock().unwrap()
    }
}

#[autotest]
#[interruptible]
impl Invoices {
    fn issue(&self) -> u32 {
        let mut last = self.last.lock().unwrap();
        let number = *last + 1;
        if planted("lets go midway") {
            drop(last);
            last = self.last.lock().unwrap();
        }
        *last = number;
        number
    }
}

#[test]
fn the_calls_of_an_interruptible_block_join_groups() {
    let report = law!(invoices_are_numbered_once).plant("lets go midway").fails("Linearizability failed.");
    report.calls(&["issue()", "issue()"]);
}

#[test]
fn one_without_points_is_a_vacancy_where_calls_overlap() {
    #[derive(Debug, Default)]
    struct Visits(Mutex<u32>);

    #[autotest(cases = 20, steps = 4)]
    #[linearizable(name = "add_up")]
    impl Visits {
        fn total(&self) -> u32 {
            *self.0.lock().unwrap()
        }
    }

    #[autotest]
    impl Visits {
        fn count(&self) {
            *self.0.lock().unwrap() += 1;
        }
    }

    let report = failure_of(visits_add_up).headed("Vacancy failed.");
    report.says("the law covers `count`, whose block has no points").says("`#[interruptible]`");
}

#[test]
fn and_where_they_crash_unless_the_law_is_about_other_calls() {
    #[derive(Debug, Default)]
    struct Stock(u32);

    #[autotest(cases = 20, steps = 4)]
    #[monotonic(|s| s.0, name = "grows")]
    #[monotonic(|s| s.0, except(deliver), name = "grows_otherwise")]
    #[monotonic(|s| s.0, faults = false, name = "grows_while_up")]
    impl Stock {
        #[autotest(restart)]
        fn reopen(&mut self) {}

        fn find(&mut self) {
            self.0 += 1;
        }
    }

    #[autotest]
    impl Stock {
        fn deliver(&mut self) {
            self.0 += 2;
        }
    }

    failure_of(stock_grows)
        .headed("Vacancy failed.")
        .says("`deliver`, whose block has no points, so no case could crash it");
    stock_grows_otherwise();
    stock_grows_while_up();
}
