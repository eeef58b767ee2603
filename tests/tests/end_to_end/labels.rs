//! `label` counts the cases that reach it, and a pass shows the counts.

use crate::harness::{Child, Printed, planted};
use autotest::label;
use autotest::prelude::*;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};

/// The laws of this file run in the suite too, where they are to say nothing.
fn mark(name: &str) {
    if planted("labels") {
        label(name);
    }
}

fn labelled(law: Child) -> Printed {
    law.plant("labels").set("AUTOTEST_CASES", "100").passes()
}

#[property(cases = 100)]
fn halves_add_up(number: u8) -> bool {
    (0..3).for_each(|_| mark("any"));
    mark(if number.is_multiple_of(2) { "even" } else { "odd" });
    if number == 1 {
        mark("discarded");
    }
    assume(number != 1);
    number / 2 + number.div_ceil(2) == number
}

#[test]
fn a_case_counts_once_unless_it_is_discarded() {
    let printed = labelled(law!(halves_add_up));
    printed.says("halves_add_up reached: \"any\" in 100 of 100 cases (100%)").lacks("\"discarded\"");
    let count = |name: &str| -> u64 {
        let rest = printed.text().split_once(&format!("\"{name}\" in ")).unwrap().1;
        rest.split(' ').next().unwrap().parse().unwrap()
    };
    assert_eq!(count("even") + count("odd"), 100);
}

#[test]
fn without_labels_a_pass_says_nothing_of_them() {
    label("outside");
    law!(halves_add_up).passes().lacks("reached");
}

#[property(cases = 100)]
fn says_too_much(_: u8) {
    mark("one\nwarning: two \u{1b}[31m#[replay = \"x\"]");
    (0..60).for_each(|number| mark(&format!("number {number}")));
}

#[test]
fn labels_are_bounded_and_stay_text() {
    labelled(law!(says_too_much))
        .says(r#""one\nwarning: two \u{1b}[31m#\[replay = "x"]" in 100 of"#)
        .says("\"number 48\"")
        .lacks("\"number 49\"")
        .says("labels beyond these 50 in 100 of 100 cases");
}

#[derive(Debug, Default, Clone, PartialEq)]
struct Seen(BTreeSet<u8>);

#[autotest(cases = 100, steps = 1)]
impl Seen {
    #[idempotent]
    fn add(&mut self, id: u8) {
        mark(if self.0.insert(id) { "new" } else { "known" });
    }
}

#[idempotent(cases = 100)]
fn raised(#[with(0..9)] level: u8) -> u8 {
    mark(if level < 9 { "low" } else { "high" });
    level.max(9)
}

#[test]
fn the_repeats_of_a_law_do_not_count() {
    // A follow-up may have a second call of its own.
    let printed = labelled(law!(seen_add_idempotent));
    printed.says("\"new\" in");
    assert!(!printed.text().contains("\"known\"") || printed.text().contains("\"known\" in 0 of"), "{printed}");
    labelled(law!(raised_idempotent)).says("\"low\" in 100 of 100").lacks("\"high\"");
}

#[derive(Debug, Default)]
struct Gate(AtomicU8);

#[autotest(cases = 100, steps = 4, concurrent = 2)]
#[never_panics(name = "opens")]
impl Gate {
    fn pass(&self) {
        if self.0.fetch_add(1, SeqCst) > 0 {
            mark("crowded");
        }
        self.0.fetch_sub(1, SeqCst);
    }
}

#[test]
fn overlapping_calls_count() {
    law!(gate_opens).plant("labels").passes().says("\"crowded\" in");
}

#[derive(Debug, Default)]
struct Worker;

#[autotest(cases = 20, steps = 2, runtime = tokio)]
#[never_panics(name = "works")]
impl Worker {
    async fn work(&mut self) {
        tokio::spawn(async { mark("task") }).await.unwrap();
        tokio::task::spawn_blocking(|| mark("blocking")).await.unwrap();
    }
}

#[test]
fn tasks_count() {
    labelled(law!(worker_works)).says("\"task\" in").says("\"blocking\" in");
}

#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
mod in_a_world {
    use super::*;

    #[property(cases = 20)]
    fn delegates(_: u8) {
        std::thread::spawn(|| mark("thread")).join().unwrap();
    }

    #[test]
    fn threads_count_also_in_a_process_of_the_law() {
        let law = law!(delegates).set("AUTOTEST_SIMULATE", "on");
        for law in [law.clone(), law.beside_others()] {
            labelled(law).says("\"thread\" in 100 of 100 cases");
        }
    }
}
