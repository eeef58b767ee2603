//! A clone, a rerun or an `==` may be a poor stand-in for the state. None may decide a verdict.

use crate::harness::planted;
use autotest::prelude::*;
use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;
use tokio::time::Instant;

/// Its clones share the cell, and `Debug` does not show it.
#[derive(Clone, Default)]
struct Peak(Rc<Cell<u8>>, u32);

impl fmt::Debug for Peak {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} notes", self.1)
    }
}

#[autotest(cases = 50, steps = 6)]
impl Peak {
    #[confluent(|p| p.0.get())]
    #[ensures(|old, new| new.0.get() >= old.0.get())]
    fn note(&mut self, #[with(0..=9)] level: u8) {
        self.1 += 1;
        self.0.set(if planted("keeps the last") { level } else { level.max(self.0.get()) });
    }
}

#[test]
fn a_clone_that_shares_what_the_law_reads_hides_no_bug() {
    law!(peak_note_confluent).plant("keeps the last").fails("Confluence failed.");
    law!(peak_note_ensures).plant("keeps the last").fails("Invariant failed.").calls(&["note(1)", "note(0)"]);
}

/// Its clones lose the capacity.
#[derive(Debug, Clone, Default, PartialEq)]
struct Buffer(Vec<u8>);

#[autotest(cases = 50, steps = 6)]
impl Buffer {
    fn push(&mut self) {
        self.0.push(0);
    }

    #[ensures(|old, new| new.0.capacity() == old.0.capacity())]
    fn clear(&mut self) {
        if planted("frees") { self.0 = Vec::new() } else { self.0.clear() }
    }
}

#[test]
fn a_law_about_capacity_is_judged_on_the_real_value() {
    law!(buffer_clear_ensures).plant("frees").fails("Invariant failed.").calls(&["push()", "clear()"]);
}

#[derive(Debug, Clone, Default)]
struct Account {
    is_closed: bool,
}

impl PartialEq for Account {
    fn eq(&self, other: &Self) -> bool {
        planted("equal by id") || self.is_closed == other.is_closed
    }
}

#[autotest(cases = 50, steps = 4)]
impl Account {
    #[idempotent]
    fn close(&mut self) {
        self.is_closed = true;
    }
}

#[test]
fn an_equality_that_sees_no_change_is_a_vacancy() {
    law!(account_close_idempotent).plant("equal by id").is_vacuous().says("`==` never saw").says("view");
}

/// Not `Clone`, so it is compared with a rerun, whose table has another order.
#[derive(Debug, Default)]
struct Tags {
    text: PhantomData<fn(&str)>,
    all: HashSet<u8>,
    more: PhantomData<std::str::Chars<'static>>,
    is_sealed: bool,
}

#[autotest(cases = 50, steps = 8)]
impl Tags {
    fn add(&mut self, #[with(0..=9)] tag: u8) {
        self.all.insert(tag);
    }

    #[ensures(|old, new| new.all == old.all && new.is_sealed)]
    fn seal(&mut self) {
        self.all = self.all.drain().filter(|&tag| !(planted("drops one") && tag == 3)).collect();
        (self.is_sealed, self.text, self.more) = (true, PhantomData, PhantomData);
    }
}

#[test]
fn a_lifetime_in_debug_text_changes_no_verdict() {
    law!(tags_seal_ensures).plant("drops one").fails("Invariant failed.").calls(&["add(3)", "seal()"]);
}

macro_rules! leases {
    ($name:ident $(, $clone:ident)?) => {
        #[derive(Debug, Default, PartialEq $(, $clone)?)]
        struct $name(BTreeMap<u8, Instant>);

        #[autotest(runtime = tokio, cases = 30, steps = 6)]
        impl $name {
            #[confluent]
            #[idempotent]
            fn touch(&mut self, #[with(0..=3)] lease: u8) {
                if planted("keeps one") {
                    self.0.clear();
                }
                if !(planted("toggles") && self.0.remove(&lease).is_some()) {
                    self.0.entry(lease).or_insert_with(Instant::now);
                }
            }
        }
    };
}

leases!(Leases, Clone);
leases!(UniqueLeases);

#[test]
fn an_instant_in_the_state_hides_no_bug() {
    for law in [law!(leases_touch_confluent), law!(unique_leases_touch_confluent)] {
        law.plant("keeps one").fails("Confluence failed.");
    }
    for law in [law!(leases_touch_idempotent), law!(unique_leases_touch_idempotent)] {
        law.plant("toggles").fails("Idempotency failed.").calls(&["touch(0)"]);
    }
}
