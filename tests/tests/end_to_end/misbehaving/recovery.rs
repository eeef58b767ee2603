//! The calls in the report of a crash or a flake are the ones that were made, whatever kind of case the search was in.
#![cfg(unix)]

use crate::harness::Printed;
use autotest::prelude::*;
use std::collections::BTreeSet;
use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

static FATAL_CALL: LazyLock<Option<usize>> = LazyLock::new(|| std::env::var("FATAL_CALL").ok()?.parse().ok());
static CALLS: AtomicUsize = AtomicUsize::new(0);

/// Its sizes, tables and results all feed the search.
#[derive(Debug, Default)]
struct Racks {
    queue: Vec<u16>,
    stored: BTreeSet<u16>,
}

fn make(call: std::fmt::Arguments<'_>) {
    if Some(CALLS.fetch_add(1, Relaxed)) == *FATAL_CALL {
        let _ = writeln!(std::io::stderr(), "died in {call}");
        assert!(std::env::var_os("SURVIVES").is_none(), "just this once");
        std::process::abort();
    }
}

#[autotest(cases = 100)]
#[never_panics(name = "never_die")]
impl Racks {
    fn receive(&mut self, #[with(0..5000)] parcel: u16) -> u8 {
        make(format_args!("receive({parcel}) on {self:?}"));
        self.queue.push(parcel);
        self.queue.len() as u8 + 100
    }

    fn store(&mut self, #[with(0..5000)] rack: u16) -> Option<u32> {
        make(format_args!("store({rack}) on {self:?}"));
        self.stored.insert(rack);
        self.queue.pop().map(|parcel| u32::from(parcel) / 3)
    }

    #[autotest(clock)]
    fn advance(&mut self, _by: Duration) {}
}

/// With no clock, most of its cases are sprints, which record less than other cases do.
#[derive(Debug, Default)]
struct Tills {
    open: BTreeSet<String>,
    taken: u32,
}

#[autotest(cases = 400)]
#[never_panics(name = "never_die")]
impl Tills {
    fn open(&mut self, #[with(gens::string('a'..='c', 0..3))] till: String) {
        make(format_args!("open({till:?}) on {self:?}"));
        self.open.insert(till);
    }

    #[requires(|tills| tills.open.contains(&till))]
    fn take(&mut self, #[with(0..5000)] amount: u32, #[with(gens::string('a'..='c', 0..3))] till: String) {
        make(format_args!("take({amount}, {till:?}) on {self:?}"));
        self.open.remove(&till);
        self.taken += amount;
    }
}

/// Counts its calls, and makes its own when it is dropped.
#[derive(Debug, Default)]
struct Meter(u32);

impl Drop for Meter {
    fn drop(&mut self) {
        make(format_args!("{}", self.0));
    }
}

#[autotest(cases = 400)]
#[never_panics(name = "never_die")]
impl Meter {
    fn tick(&mut self) {
        self.0 += 1;
    }
}

fn last_words(report: &Printed) -> &str {
    report.text().lines().find_map(|line| line.strip_prefix("died in ")).unwrap()
}

fn tells_the_fatal_call(report: &Printed) {
    let (call, state) = last_words(report).split_once(" on ").unwrap();
    report.says(&format!("Operation {call}"));
    if state.len() < 60 {
        report.says(&format!("Started from {state}"));
    }
}

#[test]
fn the_fatal_call_and_the_state_before_it_are_the_real_ones() {
    for fatal in (20..3000).step_by(149) {
        tells_the_fatal_call(&law!(racks_never_die).set("FATAL_CALL", &fatal.to_string()).fails("A call panicked."));
    }
    for fatal in (500..12_000).step_by(977) {
        tells_the_fatal_call(&law!(tills_never_die).set("FATAL_CALL", &fatal.to_string()).fails("A call panicked."));
    }
}

#[test]
fn a_flake_ends_with_the_call_that_failed() {
    for fatal in (500..12_000).step_by(977) {
        let law = law!(tills_never_die).set("FATAL_CALL", &fatal.to_string()).set("SURVIVES", "1");
        let report = law.fails("Not deterministic.");
        report.says(&format!("Operation {}", last_words(&report).split_once(" on ").unwrap().0));
        report.says("the same calls were made");
    }
}

#[test]
fn a_flake_in_a_drop_has_all_the_calls_before_it() {
    for fatal in (50..400).step_by(53) {
        let law = law!(meter_never_die).set("FATAL_CALL", &fatal.to_string()).set("SURVIVES", "1");
        let report = law.fails("Not deterministic.");
        let lines = report.text().lines().filter(|line| line.ends_with(". tick()"));
        assert_eq!(lines.count().to_string(), last_words(&report), "{}", report.text());
    }
}
