//! A case that hangs or kills the process is reported with its calls and a token that repeats it.
#![cfg(unix)]

use crate::harness::{Child, planted};
use autotest::prelude::*;
use std::hint::black_box;
use std::process;

fn descend(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { black_box(descend(depth + 1)) + 1 }
}

fn misbehave(input: u8) {
    if input == 3 {
        while planted("loops") {
            std::thread::yield_now();
        }
        match () {
            () if planted("recurses") => _ = descend(0),
            () if planted("aborts") => process::abort(),
            () if planted("exits") => process::exit(0),
            () => {}
        }
    }
}

#[derive(Debug, Default)]
struct Parser(u32);

#[autotest(timeout = "2s", cases = 100, steps = 8)]
impl Parser {
    #[monotonic(|p| p.0)]
    fn feed(&mut self, #[with(0..=9)] byte: u8) {
        misbehave(byte);
        self.0 += 1;
    }
}

#[property(cases = 100)]
fn parses(#[with(0..=9)] byte: u8) {
    misbehave(byte);
}

#[track_caller]
fn is_reported_and_replays(law: Child, headline: &str) {
    let report = law.fails(headline);
    report.says("(3)").lacks("Smallest case found");
    law.set("AUTOTEST_REPLAY", report.token()).set("AUTOTEST_CASES", "0").fails(headline).says("(3)");
}

#[test]
fn an_endless_loop() {
    law!(parser_feed_monotonic).plant("loops").fails("A call timed out.").says("Operation feed(3)").says("#[replay");
}

#[test]
fn a_stack_overflow() {
    is_reported_and_replays(law!(parser_feed_monotonic).plant("recurses"), "A call panicked.");
}

#[test]
fn an_abort() {
    is_reported_and_replays(law!(parser_feed_monotonic).plant("aborts"), "A call panicked.");
    is_reported_and_replays(law!(parses).plant("aborts"), "A call panicked.");
}

#[test]
fn an_exit_with_success_is_no_pass() {
    is_reported_and_replays(law!(parser_feed_monotonic).plant("exits"), "A call panicked.");
}
