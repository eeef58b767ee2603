//! Corners where a verdict could quietly be wrong: laws that look exercised and are not, and correct code that looks broken.

use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[never_panics]
fn price(cents: u32) {
    assert!(!planted("limit") || cents / 1000 < 1000, "amount out of range");
}

#[derive(Debug, Default)]
struct Prices(u32);

#[autotest]
impl Prices {
    #[monotonic(|p| p.0)]
    fn quote(&mut self, cents: u32) {
        price(cents);
        self.0 += 1;
    }
}

#[test]
fn a_users_own_out_of_range_at_an_extreme_is_not_set_aside() {
    law!(prices_quote_monotonic).plant("limit").fails("A call panicked.").calls(&["quote(1000000)"]);
}

#[derive(Debug, Default)]
struct Versions(BTreeMap<usize, u32>);

#[autotest(cases = 50, steps = 4)]
impl Versions {
    #[monotonic(|v| &v.0, per_key)]
    fn publish(&mut self) {
        let key = if planted("always new") { self.0.len() } else { 0 };
        *self.0.entry(key).or_default() += 1;
    }
}

#[test]
fn keys_that_never_repeat_do_not_exercise_per_key() {
    law!(versions_publish_monotonic).plant("always new").is_vacuous();
}

#[derive(Debug, Clone, PartialEq)]
enum Event {
    Stored,
    Expired,
    Beat,
}

#[derive(Debug, Default)]
struct Entry {
    is_stored: bool,
    is_pinned: bool,
    log: Vec<Event>,
}

#[autotest(events = |e| &e.log, cases = 100, steps = 4)]
#[never(Event::Expired, when = |e| e.is_pinned, name = "stays_while_pinned")]
#[eventually(Event::Stored => Event::Expired, when = |e| !e.is_pinned, settle = |e| e.expire(), name = "expires")]
impl Entry {
    pub fn store(&mut self) {
        self.is_stored = true;
        self.log.push(Event::Stored);
    }

    pub fn pin(&mut self) {
        self.is_pinned = true;
    }

    #[autotest(clock)]
    pub fn advance(&mut self, by: Duration) {
        assume(!planted("short waits only") || by <= Duration::from_secs(10));
        if by >= Duration::from_secs(5) && (!self.is_pinned || planted("pin is ignored")) {
            self.expire();
        }
    }

    fn expire(&mut self) {
        self.log.extend(std::mem::take(&mut self.is_stored).then_some(Event::Expired));
    }
}

#[test]
fn settling_is_judged_where_when_holds() {
    law!(entry_stays_while_pinned).plant("pin is ignored").fails("Absence failed.").calls(&["store()", "pin()"]);
}

#[test]
fn cases_that_never_settle_do_not_exercise_eventually() {
    law!(entry_expires).plant("short waits only").is_vacuous();
}

#[derive(Debug, Default)]
struct Session(Arc<Mutex<Vec<Event>>>, bool);

#[autotest(runtime = tokio, events = |s| s.0.lock().unwrap().clone(), cases = 400, steps = 1)]
#[never(Event::Expired, horizon = "10m", name = "never_expires")]
impl Session {
    fn connect(&mut self) {
        let log = self.0.clone();
        self.1 = true;
        log.lock().unwrap().push(Event::Beat);
        tokio::spawn(async move {
            for beat in 0..6000 {
                tokio::time::sleep(Duration::from_millis(100)).await;
                log.lock().unwrap().extend((beat == 5000 && planted("expires late")).then_some(Event::Expired));
            }
        });
    }
}

#[test]
fn a_ticking_task_does_not_hide_what_comes_late() {
    law!(session_never_expires).plant("expires late").set("AUTOTEST_CASES", "2000").fails("Absence failed.");
}

#[derive(Debug, Clone, PartialEq, Default)]
struct Quota(u32);

#[autotest]
impl Quota {
    #[confluent(when = |q| q.0 < 10)]
    fn add(&mut self, #[with(0..=12)] amount: u32) {
        if self.0 < 10 {
            self.0 += amount;
        }
    }
}

#[derive(Debug, Generate)]
struct Ticket(#[with(0..=5)] u8);

#[derive(Debug, PartialEq, Default)]
struct Cloakroom(Vec<u8>);

#[autotest]
impl Cloakroom {
    fn hang(&mut self, #[with(0..=5)] peg: u8) -> Ticket {
        self.0.push(peg);
        Ticket(peg)
    }

    /// A ticket that was used up must not be replaced with another for the repeat, or for the law.
    #[idempotent]
    #[ensures(|_, new| !new.0.contains(&ticket.0))]
    fn collect(&mut self, ticket: Ticket) {
        self.0.retain(|&peg| peg != ticket.0);
    }
}

#[derive(Debug)]
struct Positive(u8);

#[autotest]
#[invariant(|p| { assume(p.0 > 0); p.0.checked_sub(1).is_some() }, name = "may_assume_without_operations")]
impl Positive {
    fn new(value: u8) -> Self {
        Self(value)
    }
}
