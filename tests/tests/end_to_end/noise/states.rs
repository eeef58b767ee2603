use super::{Id, fresh_id};
use crate::harness::planted;
use autotest::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Instant, SystemTime};

#[derive(Debug)]
struct Timeout;

#[may_fail(Timeout, cleanly)]
fn charge() -> Result<(), Timeout> {
    Ok(())
}

#[derive(Debug, Clone, PartialEq)]
struct Booking {
    seat: u8,
    made: SystemTime,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Bookings {
    by_id: HashMap<Id, Booking>,
    charges: u32,
}

#[autotest(cases = 100, steps = 8)]
impl Bookings {
    #[idempotent]
    #[confluent]
    fn book(&mut self, #[with(0..4)] seat: u8) -> Result<(), Timeout> {
        if let Some(booking) = self.by_id.values_mut().find(|booking| booking.seat == seat) {
            booking.made += std::time::Duration::from_nanos(planted("touches").into());
            return Ok(());
        }
        self.charges += u32::from(planted("counts a failed charge"));
        charge()?;
        self.charges += 1;
        let seat = if planted("seats the first in front") && self.by_id.is_empty() { 9 } else { seat };
        self.by_id.insert(fresh_id(), Booking { seat, made: SystemTime::now() });
        Ok(())
    }
}

#[test]
fn what_is_beside_the_noise_is_judged() {
    let report = law!(bookings_book_idempotent).plant("counts a failed charge").fails("Idempotency failed.");
    report.calls(&["book(0)"]).says("{Id(<noise>): Booking { seat: 0, made: <noise> }}, charges: 3");
    law!(bookings_book_confluent).plant("seats the first in front").fails("Confluence failed.");
}

#[test]
fn a_value_is_compared_exactly_with_its_earlier_self() {
    law!(bookings_book_idempotent).plant("touches").fails("Idempotency failed.").calls(&["book(0)"]);
    law!(desk_close_idempotent).plant("closes again").fails("Idempotency failed.");
}

/// Not `Clone`, so each earlier state is rebuilt, with other ids.
#[derive(Debug, Default, PartialEq)]
struct Desk {
    tickets: BTreeMap<Id, Option<Instant>>,
}

#[autotest(cases = 100, steps = 8)]
impl Desk {
    #[ensures(name = "grows", |old, new| new.tickets.len() == old.tickets.len() + 1)]
    #[ensures(name = "keeps", |old, new| !planted("asks for ids") || old.tickets.keys().all(|id| new.tickets.contains_key(id)))]
    fn open(&mut self) {
        if planted("forgets") && self.tickets.len() == 2 {
            self.tickets.clear();
        }
        self.tickets.insert(fresh_id(), None);
    }

    #[idempotent]
    #[confluent]
    #[atomic]
    fn close(
        &mut self,
        #[with(|desk| Vec::from_iter(desk.tickets.keys().copied()))] id: Id,
    ) -> Result<(), &'static str> {
        let closed = self.tickets.get_mut(&id).ok_or("unknown")?;
        if closed.is_some() {
            *closed = closed.map(|at| at + std::time::Duration::from_nanos(planted("closes again").into()));
            return Err("closed");
        }
        *closed = Some(Instant::now());
        Ok(())
    }
}

/// The same, where calls take their ids from the state.
#[derive(Debug, Default, PartialEq)]
struct Shelf {
    weights: Vec<(Id, u8)>,
}

#[autotest(cases = 100, steps = 8)]
impl Shelf {
    fn add(&mut self) {
        self.weights.push((fresh_id(), 0));
    }

    #[confluent]
    fn raise(&mut self, #[with(|shelf| Vec::from_iter(shelf.weights.iter().map(|it| it.0)))] id: Id, to: u8) {
        for (_, weight) in self.weights.iter_mut().filter(|it| it.0 == id) {
            *weight = if planted("overwrites") { to } else { to.max(*weight) };
        }
    }
}

#[test]
fn calls_that_take_ids_from_the_state_are_swapped() {
    let report = law!(shelf_raise_confluent).plant("overwrites").fails("Confluence failed.");
    report.says("4. raise(").lacks("5. ");
}

#[test]
fn a_refusal_that_changes_only_a_time_is_a_change() {
    law!(desk_close_atomic).plant("closes again").fails("Conservation failed.");
}

#[test]
fn a_promise_is_blamed_unless_it_reads_the_noise_of_a_rebuilt_state() {
    law!(desk_grows).plant("forgets").fails("Invariant failed.").calls(&["open()", "open()", "open()"]);
    law!(desk_keeps).plant("asks for ids").is_vacuous().says("{Id(<noise>): None").says("Derive `Clone`");
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Roster {
    members: HashSet<u8>,
    listed: Vec<u8>,
    leader: Option<Id>,
}

#[autotest(cases = 100, steps = 8)]
impl Roster {
    #[confluent]
    #[confluent(name = "has_a_leader", |roster| if planted("compares the id") { roster.leader.unwrap_or(Id(0)) } else { Id(roster.members.len() as u64) })]
    fn join(&mut self, member: u8) {
        self.members.insert(member);
        self.listed = self.members.iter().copied().collect();
        if planted("lists the last twice") {
            self.listed.push(member);
        }
        self.leader = Some(fresh_id());
    }
}

#[test]
fn a_list_from_a_hash_table_is_compared_in_any_order() {
    law!(roster_join_confluent)
        .plant("lists the last twice")
        .fails("Confluence failed.")
        .calls(&["join(0)", "join(1)"]);
}

#[test]
fn nothing_but_noise_is_a_vacancy() {
    law!(roster_has_a_leader)
        .plant("compares the id")
        .is_vacuous()
        .says("all that it compares is noise")
        .says("Id(<noise>)");
}

/// Keeps each order as one string, with an id in it.
#[derive(Debug, Clone, Default, PartialEq)]
struct Rows {
    rows: BTreeMap<u8, String>,
}

#[autotest(cases = 100, steps = 6)]
impl Rows {
    #[confluent]
    fn raise(&mut self, #[with(0..2)] order: u8, #[with(0..9)] level: u8) {
        let mark = [("json", ","), ("path", "/"), ("key", ":")].iter().find(|it| planted(it.0)).map(|it| it.1);
        let old = self.rows.get(&order).and_then(|row| row[row.len() - 1..].parse().ok()).unwrap_or(0);
        let level = if mark.is_some() { level } else { level.max(old) };
        self.rows.insert(order, format!("{:x}{}{level}", fresh_id().0, mark.unwrap_or("/")));
    }
}

#[test]
fn the_other_fields_of_a_string_with_an_id_are_judged() {
    for format in ["json", "path", "key"] {
        law!(rows_raise_confluent).plant(format).fails("Confluence failed.");
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Payments {
    sent: BTreeMap<u8, (Id, u128)>,
    paid: BTreeMap<u8, (Id, u128)>,
}

#[autotest(cases = 100, steps = 6)]
impl Payments {
    /// One call puts the same time in both maps and a retry does not, which is no bug.
    #[idempotent]
    fn pay(&mut self, #[with(0..3)] order: u8) -> Result<(), Timeout> {
        if !self.paid.contains_key(&order) {
            let (id, now) = (fresh_id(), SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos());
            let sent = self.sent.entry(order).or_insert((id, now)).0;
            charge()?;
            self.paid.insert(order, (if planted("keeps the new id") { id } else { sent }, now));
        }
        Ok(())
    }
}

#[test]
fn an_id_that_leads_nowhere_after_a_retry_is_no_noise() {
    law!(payments_pay_idempotent).plant("keeps the new id").fails("Idempotency failed.").calls(&["pay(0)"]);
}
