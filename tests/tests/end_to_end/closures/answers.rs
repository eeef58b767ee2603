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

#[derive(Debug, Default, Clone, PartialEq)]
struct Shelf(Vec<u8>);

#[autotest(cases = 100, steps = 4)]
#[invariant(|shelf| shelf.0.is_sorted(), name = "in order")]
impl Shelf {
    fn add(&mut self, book: u8) {
        self.0.push(book);
        self.0.sort();
    }

    fn edit(&mut self, change: impl FnOnce(&mut [u8])) {
        change(&mut self.0);
        if !planted("unsorted") {
            self.0.sort();
        }
    }
}

#[derive(Debug, Default, Clone, PartialEq)]
struct Tab(u8);

#[autotest(cases = 100, steps = 4)]
impl Tab {
    fn set(&mut self, owed: u8) {
        self.0 = owed;
    }

    #[atomic]
    fn transaction(&mut self, work: impl FnOnce(&mut Self) -> Result<(), ()>) -> Result<(), ()> {
        let old = self.clone();
        work(self).inspect_err(|()| _ = (!planted("no rollback")).then(|| *self = old))
    }
}

#[test]
fn a_closure_writes_to_a_slice_and_to_the_value_itself() {
    caught(law!(shelf_in_order), "unsorted", "Invariant failed.").says("edit(|a| { *a = [1]; })");
    caught(law!(tab_transaction_atomic), "no rollback", "Conservation failed.").says("*a = Tab(1); Err(())");
}

#[never_panics(cases = 20)]
fn lend_a_socket(change: impl FnOnce(&mut Socket), _: impl FnOnce(&mut std::fmt::Formatter)) {
    change(&mut Socket);
}

#[test]
fn a_pass_names_what_no_closure_could_change() {
    law!(lend_a_socket_never_panics).passes().says("no made-up closure changed its `&mut").says("Socket`, as nothing");
}

#[property(cases = 100)]
fn searches_end(
    used: Vec<u32>,
    mut id: impl FnMut() -> u32,
    mut attempt: impl FnMut(u32) -> Result<u8, String>,
    is_taken: impl Fn(&str) -> bool,
) -> bool {
    while used.contains(&id()) {}
    let name = (0..).map(|number| format!("file {number}")).find(|name| !is_taken(name));
    (0..).any(|nth| attempt(nth).is_ok()) && name.is_some_and(|name| !is_taken(&name))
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
