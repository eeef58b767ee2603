//! The next value is found in a tuple and in the error.

use crate::harness::planted;
use autotest::prelude::*;
use std::sync::mpsc::{Receiver, Sender, channel};

/// Not `Clone`.
#[derive(Debug, PartialEq)]
struct Gauge(u8);

type Reading = Option<(bool, Gauge)>;

fn gauge(bug: &str) -> Gauge {
    Gauge(if planted(bug) { 9 } else { 1 })
}

#[autotest(cases = 100, steps = 6)]
#[invariant(|g| g.0 < 9)]
impl Gauge {
    fn fitted() -> Result<(u8, Self), Self> {
        Ok((0, Self(if planted("constructor") { 9 } else { 0 })))
    }

    fn rejected() -> Result<Self, Self> {
        Err(Self(9))
    }

    fn tap(self) -> (Self, bool) {
        (gauge("tuple"), true)
    }

    fn read(&self) -> Reading {
        Some((true, gauge("alias")))
    }

    fn peek(&self) -> Option<(&u8, Self)> {
        Some((&self.0, gauge("borrow")))
    }

    fn marks(self) -> (Self, impl Iterator<Item = u8>) {
        (gauge("opaque"), 0..3)
    }

    fn split(self) -> (Self, Self) {
        (Self(2), gauge("second half"))
    }

    fn calibrate(self, is_stuck: bool) -> Result<Self, (&'static str, Self)> {
        if is_stuck { Err(("stuck", gauge("error tuple"))) } else { Ok(self) }
    }

    fn remove(self, is_stuck: bool) -> Result<u8, Box<Self>> {
        if is_stuck { Err(Box::new(gauge("boxed error"))) } else { Ok(self.0) }
    }
}

#[test]
fn the_value_is_judged_wherever_it_comes_back() {
    law!(gauge_invariant).plant("constructor").fails("Invariant failed.").starts("Gauge::fitted()").calls(&[]);
    for (bug, call) in [
        ("tuple", "tap()"),
        ("alias", "read()"),
        ("borrow", "peek()"),
        ("opaque", "marks()"),
        ("second half", "split()"),
        ("error tuple", "calibrate(true)"),
        ("boxed error", "remove(true)"),
    ] {
        law!(gauge_invariant).plant(bug).fails("Invariant failed.").calls(&[call]);
    }
}

/// Not `Clone`, and neither is its stub.
#[derive(Debug, Default, PartialEq)]
struct Roll(u8);

#[derive(Debug)]
struct Stub;

#[autotest(cases = 100, steps = 6)]
#[monotonic(|r| r.0, strict)]
impl Roll {
    #[ensures(|old, new, (next, _)| new == next && new.0 == old.0 + 1)]
    fn tear(self) -> (Self, Stub) {
        (Self(self.0 + if planted("tears two") && self.0 == 2 { 2 } else { 1 }), Stub)
    }

    #[atomic]
    fn stamp(self, _stub: Stub) -> Result<Self, Self> {
        if self.0 > 1 { Ok(Self(self.0 + 1)) } else { Err(Self(self.0 + u8::from(planted("stamps anyway")))) }
    }

    fn finish(self) -> Result<u8, Self> {
        if self.0 > 1 { Ok(self.0) } else { Err(self) }
    }
}

#[test]
fn a_law_reads_a_result_that_holds_the_only_copy_of_the_value() {
    law!(roll_tear_ensures).plant("tears two").fails("Invariant failed.").calls(&["tear()"; 3]);
}

#[test]
fn a_refusal_is_judged_by_the_value_that_it_hands_back() {
    law!(roll_stamp_atomic).plant("stamps anyway").fails("Conservation failed.").calls(&["tear()", "stamp(Stub)"]);
}

#[derive(Debug)]
struct Pager(Sender<u8>);

#[autotest(cases = 100, steps = 4)]
#[never_panics]
impl Pager {
    fn new() -> (Self, Receiver<u8>) {
        let (sender, receiver) = channel();
        (Self(sender), if planted("wrong end") { channel().1 } else { receiver })
    }

    fn page_both(&mut self, other: &Self) {
        self.0.send(0).unwrap();
        other.0.send(0).unwrap();
    }
}

#[test]
fn what_comes_with_a_start_lives_as_long_as_the_case() {
    law!(pager_never_panics).passes();
    law!(pager_never_panics).plant("wrong end").fails("A call panicked.").says("SendError");
}
