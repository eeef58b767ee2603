//! What a closure answers, and how a report shows that.

use super::caught;
use crate::harness::planted;
use autotest::prelude::*;
use std::io::{self, ErrorKind};

#[derive(Debug, Default, Clone)]
struct Fuse {
    strikes: u8,
}

#[autotest(cases = 100, steps = 8)]
impl Fuse {
    #[ensures(|_, fuse, is_ok| !is_ok || fuse.strikes == 0)]
    fn guard<T, E>(&mut self, work: impl FnOnce() -> Result<T, E>) -> bool {
        let is_ok = self.strikes < 3 && work().is_ok();
        match is_ok {
            true if planted("remembers") => {}
            true => self.strikes = 0,
            false => self.strikes = self.strikes.max(1),
        }
        is_ok
    }
}

#[test]
fn answers_are_shrunk_and_shown() {
    caught(law!(fuse_guard_ensures), "remembers", "Invariant failed.").calls(&["guard(|| Err(0))", "guard(|| Ok(0))"]);
}

#[ensures(|(result, tries)| result.is_ok() || *tries == 4, cases = 100)]
fn retry<T, E>(mut work: impl FnMut() -> Result<T, E>) -> (Result<T, E>, u8) {
    let mut tries = 1;
    loop {
        match work() {
            Err(_) if tries < 4 => tries += 1,
            Ok(_) if tries == 3 && planted("asks again") => return (work(), tries),
            result => return (result, tries),
        }
    }
}

#[test]
fn an_fn_mut_answers_in_turn() {
    caught(law!(retry_ensures), "asks again", "Invariant failed.")
        .says("retry(|| <Err(0) 2 times, then Ok(0), then Err(0)>)");
}

#[property(cases = 100)]
fn loops_end(
    mut next: impl FnMut() -> Option<u8>,
    mut connect: impl FnMut(&str) -> io::Result<()>,
    mut is_done: impl FnMut() -> bool,
) {
    while next().is_some() {}
    while next().is_none() {}
    while !is_done() {}
    while let Err(error) = connect("host") {
        assert!(!(planted("gives up") && error.kind() == ErrorKind::TimedOut));
    }
}

#[test]
fn an_io_error_has_kinds() {
    caught(law!(loops_end), "gives up", "Property failed.").says("|_| Err(Kind(TimedOut))");
}

#[derive(Debug, PartialEq, Generate)]
struct Receipt(u8);

#[property(cases = 100)]
fn answers_are_steady(words: Vec<String>, price: &dyn Fn(&str, u8) -> Receipt) -> bool {
    let all = |count| Vec::from_iter(words.iter().map(|word| price(&word.clone(), count)));
    all(0) == all(u8::from(planted("recounts")))
}

#[test]
fn an_fn_goes_by_its_arguments() {
    caught(law!(answers_are_steady), "recounts", "Property failed.").says("|_, _| <(\"").says("\", 1) => Receipt(");
}

#[derive(Debug, Default, Clone)]
struct Tank(u8);

#[autotest(cases = 100, steps = 4)]
#[invariant(|tank| tank.0 <= 9, name = "holds")]
impl Tank {
    fn update(&mut self, change: impl FnOnce(&mut u8)) {
        change(&mut self.0);
        if !planted("spills") {
            self.0 = self.0.min(9);
        }
    }

    fn refill(&mut self, #[with(|tank| 0..=9 - tank.0)] amount: impl Fn() -> u8) {
        self.0 += amount();
    }
}

#[test]
fn a_closure_writes_through_a_mutable_borrow() {
    caught(law!(tank_holds), "spills", "Invariant failed.").calls(&["update(|a| { *a = 10; })"]);
}

struct Socket;

#[derive(Debug, Default)]
struct Pool(u8);

#[autotest(cases = 20, steps = 4)]
#[allow(dead_code)]
impl Pool {
    #[monotonic(|pool| pool.0)]
    fn grow(&mut self) {
        self.0 += 1;
    }

    fn open(&mut self, _: impl FnOnce() -> Result<u8, Socket>) {
        self.0 = 0;
    }

    fn trim(&mut self, _: impl Fn(&str) -> &str) {}
}

#[test]
fn a_closure_that_cannot_be_made_is_explained() {
    let printed = law!(pool_grow_monotonic).set("AUTOTEST_CASES", "50").passes();
    printed.says("`open` never ran: nothing makes the").says("Socket` that its closure returns");
    printed.says("`trim` cannot be called: its closure returns a borrow");
}
