use crate::harness::planted;
use autotest::choose;
use autotest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Default, PartialEq)]
struct Carrier {
    parcels: BTreeMap<(u8, u32), u32>,
}

#[may_fail(())]
impl Carrier {
    fn ship(&mut self, key: (u8, u32), price: u32) -> Result<(), ()> {
        self.parcels.entry(key).or_insert(price);
        Ok(())
    }
}

#[derive(Debug, Default)]
struct Dispatch {
    carrier: Carrier,
    shipped: BTreeSet<u8>,
    tries: BTreeMap<u8, u32>,
}

#[autotest(cases = 200, steps = 8)]
impl Dispatch {
    #[idempotent(|d| d.carrier.parcels.values().sum::<u32>())]
    fn send(&mut self, order: u8) -> Result<(), ()> {
        if self.shipped.contains(&order) {
            return Ok(());
        }
        if planted("marks first") {
            self.shipped.insert(order);
        }
        let tries = self.tries.entry(order).or_default();
        *tries += 1;
        let is_new_key = planted("new key") || (planted("new key at the third try") && *tries == 3);
        self.carrier.ship((order, if is_new_key { *tries } else { 0 }), choose(1..=9))?;
        self.shipped.insert(order);
        Ok(())
    }
}

#[test]
fn a_retry_after_a_lost_reply_must_not_act_again() {
    let report = law!(dispatch_send_idempotent).plant("new key").fails("Idempotency failed.");
    report.calls(&["send(0)"]).says("`ship` ran, and its reply was lost").says("One call gave 1 Retry gave 2");
}

#[test]
fn a_retry_after_a_failure_must_still_act() {
    let report = law!(dispatch_send_idempotent).plant("marks first").fails("Idempotency failed.");
    report.says("`ship` failed before it ran").says("One call gave 1 Retry gave 0");
}

#[test]
fn several_attempts_may_fail_first() {
    law!(dispatch_send_idempotent)
        .plant("new key at the third try")
        .fails("Idempotency failed.")
        .calls(&["send(0)", "send(0)"]);
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Inbox {
    durable: BTreeSet<u8>,
    seen: BTreeSet<u8>,
    applied: u32,
}

#[autotest(cases = 100, steps = 8)]
impl Inbox {
    #[autotest(restart)]
    fn reopen(&mut self) {
        self.seen = if planted("forgets") { BTreeSet::new() } else { self.durable.clone() };
    }

    #[idempotent(|i| i.applied, redelivered)]
    fn deliver(&mut self, message: u8) {
        if self.seen.insert(message) {
            commit(self, message);
        }
    }
}

/// It has no points, so it is done whole or not at all.
fn commit(inbox: &mut Inbox, message: u8) {
    inbox.durable.insert(message);
    inbox.applied += 1;
}

#[test]
fn a_message_may_come_again_after_a_restart() {
    let report = law!(inbox_deliver_idempotent).plant("forgets").fails("Idempotency failed.");
    report.calls(&["deliver(0)"]).says("crashed");
}

#[derive(Debug, Default, PartialEq)]
struct Mirror {
    versions: BTreeMap<u8, u8>,
}

#[autotest(cases = 100, steps = 8)]
impl Mirror {
    #[idempotent(|m| m.versions.get(&key).copied(), redelivered)]
    fn update(&mut self, key: u8, version: u8) {
        let known = self.versions.entry(key).or_default();
        *known = if planted("takes the last") { version } else { version.max(*known) };
    }
}

#[test]
fn a_redelivery_is_judged_with_its_own_arguments() {
    let report = law!(mirror_update_idempotent).plant("takes the last").fails("Idempotency failed.");
    report.calls(&["update(0, 0)", "update(0, 1)"]).says("call 2, delivered again at the end");
}
