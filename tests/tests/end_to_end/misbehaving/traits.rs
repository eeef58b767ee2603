//! Traits that panic, locks that are poisoned, NaN, and generators that give nothing.

use crate::harness::planted;
use autotest::prelude::*;
use std::fmt;
use std::sync::Mutex;

#[derive(Default)]
struct Vase(u8);

impl Vase {
    fn crack(&self, bug: &str) {
        assert!(self.0 != 2 || !(planted(bug) || planted("everything")), "cracked in {bug}");
    }
}

impl fmt::Debug for Vase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.crack("Debug");
        write!(out, "Vase({})", self.0)
    }
}

impl Clone for Vase {
    fn clone(&self) -> Self {
        self.crack("Clone");
        Self(self.0)
    }
}

impl PartialEq for Vase {
    fn eq(&self, other: &Self) -> bool {
        self.crack("PartialEq");
        self.0 == other.0
    }
}

impl Drop for Vase {
    fn drop(&mut self) {
        self.crack("Drop");
    }
}

#[autotest(cases = 100, steps = 8)]
impl Vase {
    #[idempotent]
    fn fill(&mut self, #[with(gens::of(0..=3_u8).filter(|_| !planted("filter")))] level: u8) {
        self.0 = level;
    }
}

#[test]
fn a_panicking_trait_is_reported_with_its_case() {
    for bug in ["Debug", "Clone", "PartialEq", "Drop"] {
        law!(vase_fill_idempotent)
            .plant(bug)
            .fails("A call panicked.")
            .says("fill(2)")
            .says(&format!("cracked in {bug}"));
    }
}

#[test]
fn a_drop_that_panics_during_another_panic_is_still_reported() {
    law!(vase_fill_idempotent).plant("everything").fails("A call panicked.").says("fill(2)");
}

#[test]
fn a_filter_that_rejects_everything_is_vacuous() {
    law!(vase_fill_idempotent).plant("filter").is_vacuous().says("filter");
}

#[derive(Default)]
struct Vault(Mutex<u8>);

#[autotest(view = |v| *v.0.lock().unwrap(), cases = 100, steps = 8)]
impl Vault {
    #[idempotent]
    fn set(&self, #[with(0..=3)] code: u8) {
        let mut guard = self.0.lock().unwrap();
        assert!(!(planted("panics with the lock") && code == 2), "bad code");
        *guard = code;
    }
}

#[test]
fn a_poisoned_lock_does_not_hide_the_panic_that_poisoned_it() {
    let report = law!(vault_set_idempotent).plant("panics with the lock").fails("A call panicked.");
    report.calls(&["set(2)"]).says("bad code");
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Peak(f64);

#[autotest(cases = 100, steps = 8)]
impl Peak {
    #[monotonic(|p| p.0)]
    #[idempotent]
    fn observe(&mut self, #[with(0..=3)] reading: u8) {
        let is_repeat = planted("NaN the second time") && self.0 == 2.0;
        self.0 = if (planted("NaN") || is_repeat) && reading == 2 { f64::NAN } else { self.0.max(reading.into()) };
    }
}

#[test]
fn nan_is_no_pass_and_is_named() {
    law!(peak_observe_monotonic).plant("NaN").fails("Monotonicity failed.").calls(&["observe(2)"]).says("NaN");
}

#[test]
fn a_state_with_a_nan_is_compared_by_its_text() {
    law!(peak_observe_idempotent).plant("NaN").passes();
    law!(peak_observe_idempotent).plant("NaN the second time").fails("Idempotency failed.").says("NaN");
}
