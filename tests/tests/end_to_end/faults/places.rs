//! Where crashes fall, and what a pass says where they could not fall inside.

use crate::harness::planted;
use autotest::prelude::*;

#[derive(Debug, Default)]
struct Table {
    rows: u32,
    indexed: u32,
    digest: u64,
}

#[autotest(cases = 150, steps = 6)]
#[invariant(|table| table.indexed <= table.rows, name = "indexes_only_rows")]
impl Table {
    #[autotest(restart)]
    pub fn reopen(&mut self) {}

    pub fn insert(&mut self) {
        for round in 0..2000 {
            self.digest = self.digest.rotate_left(5) ^ round;
        }
        self.indexed += u32::from(planted("indexes first"));
        self.rows += 1;
        self.indexed = self.rows;
    }
}

#[test]
fn a_loop_does_not_swallow_the_crashes() {
    for law in law!(table_indexes_only_rows).unset("AUTOTEST_CASES").plant("indexes first").under_seeds(3) {
        law.fails("Invariant failed.").calls(&["insert()"]);
    }
}

#[derive(Debug, Default)]
struct Inner(std::sync::atomic::AtomicU32);

impl Inner {
    fn count(&self) -> u32 {
        if planted("has points") {
            self.with_points()
        } else {
            self.0.fetch_add(1, std::sync::atomic::Ordering::SeqCst)
        }
    }

    #[interruptible]
    fn with_points(&self) -> u32 {
        self.0.fetch_add(1, std::sync::atomic::Ordering::SeqCst)
    }
}

#[derive(Debug, Default)]
struct Wrapper(Inner);

#[autotest(cases = 120, steps = 4)]
#[linearizable(name = "counts")]
impl Wrapper {
    pub fn count(&self) -> u32 {
        self.0.count()
    }
}

#[test]
fn a_pass_says_that_a_wrapper_showed_nothing_of_what_it_wraps() {
    let law = law!(wrapper_counts).unset("AUTOTEST_CASES");
    law.passes().says("hand their work to another function, such as `count`").says("cargo autotest");
    law.plant("has points").passes().lacks("warning");
}
