//! Extreme numbers break laws, but their overflows do not bury the law under test.

use crate::harness::{Checked, planted};
use autotest::prelude::*;

fn add(total: i64, amount: i64) -> i64 {
    if planted("overflows") { total + amount } else { total.saturating_add(amount) }
}

#[derive(Debug, Default)]
struct Meter(i64);

#[autotest(cases = 100, steps = 8)]
impl Meter {
    #[monotonic(|m| m.0)]
    #[never_panics]
    #[requires(|_| amount >= 0)]
    fn feed(&mut self, amount: i64) {
        let is_huge = i32::try_from(amount / 4).is_err();
        assert!(!(planted("other panic") && is_huge), "too much");
        self.0 = if planted("wraps") { self.0.wrapping_add(amount) } else { add(self.0, amount) };
    }
}

#[test]
#[cfg(debug_assertions)]
fn an_overflow_that_needs_an_extreme_is_set_aside_with_a_warning() {
    law!(meter_feed_monotonic).plant("overflows").passes().says("warning").says("extremes = fail");
}

#[test]
#[cfg(debug_assertions)]
fn never_panics_counts_it() {
    law!(meter_feed_never_panics).plant("overflows").fails("A call panicked.").says("overflow");
}

#[test]
fn a_law_broken_at_an_extreme_is_a_failure() {
    law!(meter_feed_monotonic).plant("wraps").fails("Monotonicity failed.");
}

#[test]
fn any_other_panic_at_an_extreme_is_a_failure() {
    law!(meter_feed_monotonic).plant("other panic").fails("A call panicked.").says("too much");
}

#[derive(Debug, Default)]
struct StrictMeter(i64);

#[autotest(extremes = fail, cases = 100, steps = 8)]
impl StrictMeter {
    #[monotonic(|m| m.0)]
    #[requires(|_| amount >= 0)]
    fn feed(&mut self, amount: i64) {
        self.0 = add(self.0, amount);
    }
}

#[test]
#[cfg(debug_assertions)]
fn extremes_fail_counts_it() {
    law!(strict_meter_feed_monotonic).plant("overflows").fails("A call panicked.").says("overflow");
}

#[derive(Debug, Default)]
struct Till(u64);

#[autotest(cases = 100, steps = 8)]
impl Till {
    #[monotonic(|till| till.0)]
    fn take(&mut self, amount: u64) {
        self.0 = match planted("own words") {
            true => self.0.checked_add(amount).expect("Addition overflowed"),
            false => self.0.saturating_add(amount),
        };
    }
}

#[test]
fn a_panic_in_the_words_of_a_library_is_a_failure() {
    law!(till_take_monotonic).plant("own words").fails("A call panicked.").says("Addition overflowed");
}

#[derive(Debug, Default)]
struct Gauge(i64, u32);

#[autotest(cases = 100, steps = 8)]
#[invariant(|g| g.0 >= 0)]
impl Gauge {
    fn feed(&mut self, #[with(0..=i64::MAX)] amount: i64) {
        self.0 = add(self.0, amount);
    }

    fn drain(&mut self, amount: u32) {
        self.1 = if planted("underflows") { self.1 - amount } else { self.1.saturating_sub(amount) };
    }
}

#[test]
#[cfg(debug_assertions)]
fn a_number_in_a_written_range_is_ordinary() {
    law!(gauge_invariant).plant("overflows").fails("A call panicked.").says("overflow");
}

#[test]
#[cfg(debug_assertions)]
fn an_overflow_at_ordinary_numbers_is_a_failure() {
    law!(gauge_invariant).plant("underflows").fails("A call panicked.").calls(&["drain(1)"]);
}

fn is_modest(amount: i64) -> bool {
    amount.unsigned_abs().leading_zeros() > 3
}

#[property(extremes = off)]
fn none_is_drawn_when_they_are_off(amount: i64) -> bool {
    is_modest(amount)
}

#[test]
fn they_are_drawn_in_every_profile_unless_they_are_off() {
    let test = || {
        let test = AutoTest::new(|| 0).operation("set", gens::any::<i64>(), |last, amount| *last = amount);
        test.cases(100).steps(8).invariant("is_modest", |last| is_modest(*last))
    };
    test().check().fails("Invariant failed.");
    test().extremes_off().check().unwrap();
}

/// Stands for an allocation, which aborts and cannot be caught.
fn reserve(cells: usize) {
    if cells.ilog2() > 25 {
        std::process::abort();
    }
}

#[derive(Debug)]
struct Basket;

#[autotest(cases = 200, steps = 8)]
#[never_panics]
impl Basket {
    fn new(capacity: usize) -> Self {
        reserve(capacity.max(1));
        Self
    }

    fn grow(&mut self, more: usize) {
        reserve(more.max(1));
    }

    fn add(&mut self, price: u64, quantity: u64) {
        assert!(!planted("overflows") || price.checked_mul(quantity).is_some(), "too dear");
    }
}

#[test]
fn shrinking_moves_no_huge_number_into_a_size() {
    for law in law!(basket_never_panics).plant("overflows").under_seeds(10) {
        law.fails("A call panicked.").says("too dear").starts("Basket::new(0)");
    }
}

#[never_panics(cases = 200)]
fn canvas(width: usize, height: usize, layers: usize) {
    let is_wide = u16::try_from(width).is_err();
    if is_wide {
        reserve(width * height.max(layers).max(1));
    }
    assert!(!(planted("wide") && is_wide), "too wide");
}

#[test]
fn beside_a_large_size_the_others_stay_small() {
    for report in super::found(law!(canvas_never_panics), "wide", "A call panicked.") {
        report.says("too wide").says("canvas(65536, 0, 0)");
    }
}

#[derive(Debug, Default)]
struct Jar(u16);

#[autotest(extremes = off, cases = 100)]
#[invariant(|jar| !planted("spills") || jar.0.leading_zeros() > 6)]
impl Jar {
    fn pour(&mut self, amount: u16) {
        self.0 = self.0.saturating_add(amount);
    }
}

#[test]
fn shrinking_makes_no_extreme_where_they_are_off() {
    law!(jar_invariant).plant("spills").fails("Invariant failed.").calls(&["pour(2)", "pour(255)", "pour(255)"]);
}
