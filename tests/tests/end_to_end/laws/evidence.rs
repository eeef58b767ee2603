//! What counts as having tried a law, and what a pass owns up to.

use crate::harness::{Checked, planted};
use autotest::prelude::*;
use std::env;
use std::process::Command;

#[derive(Debug, Default)]
struct Till(u32);

#[autotest(cases = 100, steps = 16)]
impl Till {
    #[monotonic(|t| t.0)]
    fn ring(&mut self) {
        assume(!planted("discards at the second call") || self.0 == 0);
        self.0 += 1;
    }
}

#[test]
fn discarded_cases_are_no_evidence() {
    law!(till_ring_monotonic).plant("discards at the second call").fails("Vacancy failed.").says("discarded");
}

#[test]
fn a_quantity_without_a_value_is_a_vacancy() {
    let counter = AutoTest::new(|| 0_u32).operation("count", (), |count, ()| *count += 1).cases(10).steps(2);
    counter.conserves("nothing", |_| ()).check().fails("Vacancy failed.").says("()");
}

/// Every other attempt is turned away, which is not part of its state.
#[derive(Debug, Default)]
struct Gateway {
    attempts: u32,
    charges: u32,
}

#[autotest(cases = 50, steps = 6, view = |g| g.charges)]
impl Gateway {
    #[idempotent]
    fn charge(&mut self) -> Result<(), &'static str> {
        self.attempts += 1;
        if self.attempts == 1 {
            return Err("busy");
        }
        self.charges = if planted("charges again") { self.charges + 1 } else { 1 };
        Ok(())
    }
}

#[test]
fn a_refusal_that_did_nothing_is_no_first_call() {
    law!(gateway_charge_idempotent).plant("charges again").fails("Idempotency failed.");
}

#[derive(Debug)]
struct Ticket(u32);

#[derive(Debug, Default)]
struct Cloakroom(u32);

#[autotest(cases = 50, steps = 8)]
impl Cloakroom {
    #[ensures(|_, _, ticket| ticket.0 > 0)]
    fn hand_in(&mut self) -> Ticket {
        self.0 += 1;
        Ticket(self.0)
    }

    fn collect(&mut self, ticket: Ticket) {
        assert!(!planted("loses the second") || ticket.0 != 2);
    }
}

#[test]
fn a_handle_that_a_law_has_read_still_reaches_its_method() {
    law!(cloakroom_hand_in_ensures).plant("loses the second").fails("A call panicked.").says("collect(Ticket(2))");
}

mod left_out {
    use autotest::prelude::*;

    #[derive(Debug)]
    struct Fee(u32);

    #[derive(Debug, Default)]
    struct Bank(u32);

    #[autotest(cases = 10, steps = 4)]
    impl Bank {
        fn set_fee(&mut self, fee: Fee) {
            self.0 = fee.0;
        }

        #[monotonic(|b| b.0)]
        #[never_panics]
        fn open(&mut self) {
            self.0 += 1;
        }
    }
}

#[test]
fn a_method_that_is_left_out_is_named_once_in_a_plain_run() {
    let mut laws = Command::new(env::current_exe().unwrap());
    let output = laws.arg("evidence::left_out::").env_remove("RUST_TEST_NOCAPTURE").output().unwrap();
    let [printed, warnings] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(printed.contains("2 passed"), "{printed}");
    assert_eq!(warnings.matches("`set_fee` never ran").count(), 1, "{warnings}");
}
