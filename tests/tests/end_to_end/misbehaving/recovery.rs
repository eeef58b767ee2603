//! The calls in the report of a crash are the ones that were made, whatever kind of case the search was in.
#![cfg(unix)]

use autotest::prelude::*;
use std::collections::BTreeSet;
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
        eprintln!("died in {call}");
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

#[test]
fn the_fatal_call_and_the_state_before_it_are_the_real_ones() {
    for fatal in (20..3000).step_by(149) {
        let report = law!(racks_never_die).set("FATAL_CALL", &fatal.to_string()).fails("A call panicked.");
        let last_words = report.text().lines().find_map(|line| line.strip_prefix("died in ")).unwrap();
        let (call, state) = last_words.split_once(" on ").unwrap();
        report.says(&format!("Operation {call}"));
        if state.len() < 60 {
            report.says(&format!("Started from {state}"));
        }
    }
}
