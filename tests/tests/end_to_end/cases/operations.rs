//! Which methods are operations, and how each shape is called.

use crate::harness::planted;
use autotest::prelude::*;
use std::cell::Cell;

/// Not `Clone`, so a refusal that consumed it has to be rebuilt.
#[derive(Debug, Default, PartialEq)]
struct Tower(u8);

#[autotest(cases = 100, steps = 8)]
#[invariant(|t| t.0 <= 3)]
impl Tower {
    fn grow(self) -> Self {
        Self((self.0 + 1).min(if planted("by value") { 4 } else { 3 }))
    }

    #[monotonic(|t| t.0, decreasing)]
    fn shrink(self) -> Result<Self, ()> {
        self.0.checked_sub(1).map(Self).ok_or(())
    }

    fn doubled(&self) -> Option<Self> {
        (self.0 < 2 || planted("by reference")).then_some(Self(self.0 * 2))
    }

    async fn rebuild(&mut self, #[with(0..=5)] height: u8) {
        std::future::ready(()).await;
        self.0 = if planted("async") { height } else { height.min(1) };
    }
}

#[test]
fn a_method_that_returns_the_next_value_is_an_operation() {
    law!(tower_invariant).plant("by value").fails("Invariant failed.").calls(&["grow()"; 4]);
    law!(tower_invariant).plant("by reference").fails("Invariant failed.").calls(&["grow()", "grow()", "doubled()"]);
}

#[test]
fn a_future_is_awaited() {
    law!(tower_invariant).plant("async").fails("Invariant failed.").calls(&["rebuild(4)"]);
}

#[derive(Debug, Default)]
struct Ratchet(u8);

#[autotest(cases = 100, steps = 8)]
impl Ratchet {
    #[ensures(|old, new| new.0 == old.0 + 1)]
    fn click(mut self, jams: bool) -> Result<Self, ()> {
        self.0 += if planted("skips a tooth") && self.0 == 2 { 2 } else { 1 };
        if jams { Err(()) } else { Ok(self) }
    }
}

#[test]
fn a_refusal_that_consumed_the_value_resumes_from_before_it() {
    law!(ratchet_click_ensures).plant("skips a tooth").fails("Invariant failed.").calls(&["click(false)"; 3]);
}

#[derive(Debug, Default)]
struct Safe {
    opened: Cell<u8>,
}

#[autotest(cases = 100, steps = 8)]
#[invariant(|s| s.opened.get() < 100)]
impl Safe {
    #[autotest(operation)]
    pub fn open(&self) {
        self.opened.set(if planted("marked") { 100 } else { 1 });
    }

    pub async fn knock(&self) {
        self.opened.set(if planted("async on a reference") { 100 } else { 2 });
    }

    #[autotest(skip)]
    pub fn drill(&mut self) {
        self.force();
    }

    fn force(&mut self) {
        self.opened.set(100);
    }
}

mod elsewhere {
    use super::*;

    #[autotest]
    impl std::ops::AddAssign<bool> for Safe {
        fn add_assign(&mut self, is_hard: bool) {
            if is_hard && planted("other module") {
                self.drill();
            }
        }
    }
}

#[test]
fn a_method_on_a_shared_reference_counts_if_it_is_marked_or_async() {
    law!(safe_invariant).plant("marked").fails("Invariant failed.").calls(&["open()"]);
    law!(safe_invariant).plant("async on a reference").fails("Invariant failed.").calls(&["knock()"]);
}

#[test]
fn operations_come_from_trait_impls_in_other_modules() {
    law!(safe_invariant).plant("other module").fails("Invariant failed.").calls(&["add_assign(true)"]);
}

#[derive(Debug, Default)]
struct Purse(u8);

#[autotest(cases = 100, steps = 8)]
#[never_panics]
impl Purse {
    fn fill(&mut self, #[with([5, 20])] coins: u8) {
        assert!(coins == 5 || coins == 20);
        self.0 = coins;
    }

    #[requires(|p| coins <= p.0 || planted("no precondition"))]
    fn pay(&mut self, coins: u8) {
        self.0 = self.0.checked_sub(coins).expect("overdrawn");
    }

    fn tip(&mut self, #[with(|p| 1..=p.0)] coins: u8) {
        assert!((1..=self.0).contains(&coins));
        self.0 -= coins;
    }
}

#[test]
fn only_requires_keeps_a_bad_call_from_being_made() {
    law!(purse_never_panics).plant("no precondition").fails("A call panicked.").calls(&["pay(1)"]);
}

/// Not `Clone`, and every method consumes it.
#[derive(Debug, Default, PartialEq)]
struct Flags(u8);

#[autotest(cases = 100, steps = 6)]
impl Flags {
    #[idempotent]
    #[confluent]
    fn with(self, #[with(1..=3)] mask: u8) -> Self {
        Self(if planted("flips") {
            self.0 ^ mask
        } else if planted("replaces") {
            mask
        } else {
            self.0 | mask
        })
    }
}

#[test]
fn a_call_that_consumes_the_value_can_be_repeated_and_reordered() {
    law!(flags_with_idempotent).plant("flips").fails("Idempotency failed.").calls(&["with(1)"]);
    law!(flags_with_confluent).plant("replaces").fails("Confluence failed.").calls(&["with(1)", "with(2)"]);
}
