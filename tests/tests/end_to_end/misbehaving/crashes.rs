//! A case that hangs or kills the process is reported with its calls and a token that repeats it.
#![cfg(unix)]

use crate::harness::{Child, planted};
use autotest::prelude::*;
use std::hint::black_box;
use std::process;

fn descend(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { black_box(descend(depth + 1)) + 1 }
}

/// Takes at least a megabyte of stack for each level.
#[inline(never)]
fn dig(levels: u32) -> u8 {
    let room = [0_u8; 1 << 20];
    black_box(&room)[0] + if levels == 0 { 0 } else { black_box(dig(levels - 1)) } + black_box(&room)[1]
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
            () if planted("exits on a thread") => _ = std::thread::spawn(|| process::exit(0)).join(),
            () if planted("aborts on a thread") => _ = std::thread::spawn(|| process::abort()).join(),
            () if planted("exits on a detached thread") => _ = std::thread::spawn(|| process::exit(0)),
            // SAFETY: none. The first page of memory is never mapped, and the crash is the point.
            () if planted("faults") => unsafe { std::ptr::without_provenance_mut::<u8>(8).write_volatile(0) },
            () if planted("goes deep") => _ = dig(24),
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

#[test]
fn so_is_one_on_another_thread() {
    for bug in ["exits on a thread", "aborts on a thread"] {
        let law = law!(parser_feed_monotonic).plant(bug);
        law.fails("A call panicked.").says("another thread");
        is_reported_and_replays(law, "A call panicked.");
    }
}

#[test]
fn even_if_nobody_waits_for_it() {
    let law = law!(parser_feed_monotonic).plant("exits on a detached thread");
    law.fails("error: a thread called `exit` before the tests were over");
}

#[test]
fn a_segmentation_fault() {
    law!(parses).plant("faults").fails("A call panicked.").says("segmentation fault").says("(3)").says("#[replay");
}

#[test]
fn the_stack_is_as_large_as_was_asked() {
    let law = law!(parses).plant("goes deep").set("AUTOTEST_CASES", "100");
    law.clone().set("RUST_MIN_STACK", "").fails("A call panicked.").says("stack overflow");
    law.set("RUST_MIN_STACK", "100000000").passes();
}

#[derive(Default)]
struct Chatter(u32);

impl std::fmt::Debug for Chatter {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        while self.0 == 1 && planted("writes for ever") {
            let _ = out.write_str(&"on and ".repeat(1000));
        }
        while self.0 == 1 && planted("thinks for ever") {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        write!(out, "{}", self.0)
    }
}

#[autotest(timeout = "2s", cases = 20, steps = 4)]
impl Chatter {
    #[monotonic(|c| c.0)]
    fn talk(&mut self) {
        self.0 += 1;
    }
}

#[test]
fn a_debug_that_never_ends() {
    law!(chatter_talk_monotonic).plant("writes for ever").fails("This law cannot run.").says("may never end");
    law!(chatter_talk_monotonic).plant("thinks for ever").fails("A call timed out.").says("`Debug`").says("talk()");
}
