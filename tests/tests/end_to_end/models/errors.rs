//! Results that can fail, beside those of another shape or with an error that has no `==`.

use super::DISAGREES;
use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

#[derive(Debug, Default)]
struct Table(BTreeMap<u8, u8>);

#[autotest(cases = 100, steps = 12)]
#[mirrors(BTreeMap<u8, u8>, name = "is a map")]
impl Table {
    pub fn insert(&mut self, key: u8, value: u8) -> io::Result<()> {
        let old = self.0.insert(key, value);
        if planted("refuses to replace") && old.is_some() { Err(ErrorKind::AlreadyExists.into()) } else { Ok(()) }
    }

    pub fn remove(&mut self, key: &u8) -> io::Result<()> {
        let is_forgiven = planted("misses unnoticed") && self.0.len() == 1;
        if self.0.remove(key).is_some() || is_forgiven { Ok(()) } else { Err(ErrorKind::NotFound.into()) }
    }

    #[mirrors(|map| map.remove(&key))]
    pub fn discard(&mut self, key: u8) -> io::Result<()> {
        self.0.remove(&key);
        Ok(())
    }

    #[mirrors(|map| map.contains_key(&key).then_some(()))]
    pub fn check(&self, key: u8) -> io::Result<()> {
        if self.0.contains_key(&key) || planted("has every key") { Ok(()) } else { Err(ErrorKind::NotFound.into()) }
    }

    #[mirrors(|map| io::Result::Ok(map.get(&key).copied()))]
    pub fn find(&self, key: u8) -> Option<u8> {
        self.0.get(&key).map(|value| value ^ u8::from(planted("finds another")))
    }

    #[mirrors(|map| io::Result::Ok(map.get(&key).map(|value| value.checked_sub(1))))]
    pub fn less_one(&self, key: u8) -> Option<Option<u8>> {
        self.0.get(&key).map(|value| value.checked_sub(1).or(planted("saturates").then_some(0)))
    }

    #[mirrors(|map| map.get(&key).map(|value| value.checked_sub(2)))]
    pub fn less_two(&self, key: u8) -> io::Result<Option<Option<u8>>> {
        Ok(self.0.get(&key).map(|value| value.checked_sub(2)))
    }

    #[mirrors(|map| map.get(&key).copied().ok_or(io::Error::from(ErrorKind::NotFound)))]
    pub fn read(&self, key: u8) -> io::Result<u8> {
        let kind = if planted("other kind") { ErrorKind::InvalidInput } else { ErrorKind::NotFound };
        self.0.get(&key).copied().ok_or(io::Error::new(kind, "no such key"))
    }
}

#[test]
fn a_bare_success_may_stand_beside_none() {
    law!(table_is_a_map).passes().says("the result of `insert` is not judged").lacks("`remove`");
    law!(table_is_a_map).plant("refuses to replace").fails(DISAGREES).says("Model gave Some(0)");
    law!(table_is_a_map).plant("has every key").fails(DISAGREES).says("Result Ok(()) Model gave None");
}

#[test]
fn a_method_that_refuses_at_none_must_always_do_so() {
    let report = law!(table_is_a_map).plant("misses unnoticed").fails(DISAGREES);
    report.says("`remove` gave `Ok` for one `None`, and `Err` for another");
    law!(table_is_a_map).plant("misses unnoticed").replaying(report.token()).fails(DISAGREES);
}

#[test]
fn a_result_is_opened_where_only_the_model_can_fail() {
    law!(table_is_a_map).plant("finds another").fails(DISAGREES).says("Result Some(1) Model gave Ok(Some(0))");
    law!(table_is_a_map).plant("saturates").fails(DISAGREES).says("Result Some(Some(0)) Model gave Ok(Some(None))");
}

#[test]
fn errors_of_io_go_by_their_kind() {
    law!(table_is_a_map).plant("other kind").fails(DISAGREES).says("`read` gave another result");
}

#[derive(Debug)]
enum Cause {
    Frozen,
    Poor,
}

#[derive(Debug)]
#[allow(dead_code, reason = "only its text is read")]
enum Refusal {
    Nothing,
    Declined { note: &'static str, cause: Cause },
}

fn pay(cents: u8, note: &'static str, (other_variant, other_cause): (bool, bool)) -> Result<(), Refusal> {
    match cents {
        0 if !other_variant => Err(Refusal::Nothing),
        1..10 => Ok(()),
        _ => Err(Refusal::Declined { note, cause: if other_cause { Cause::Frozen } else { Cause::Poor } }),
    }
}

enum Silent {
    Empty,
    Full,
}

#[derive(Debug, Default)]
struct Card(u8);

#[autotest(cases = 100, steps = 4)]
#[mirrors(u8, name = "is a number")]
impl Card {
    #[mirrors(|last| { *last = cents; pay(cents, "the model's words", (false, false)) })]
    pub fn pay(&mut self, cents: u8) -> Result<(), Refusal> {
        self.0 = cents;
        pay(cents, "its own words", (planted("other variant"), planted("other cause")))
    }

    #[mirrors(|last| pay(*last, "", (false, false)).map_err(Box::new))]
    pub fn pay_again(&self) -> Result<(), Box<Refusal>> {
        pay(self.0, "boxed", (planted("other variant in a box"), false)).map_err(Box::new)
    }

    #[mirrors(|last| if *last == 0 { Err(Silent::Empty) } else { Ok(*last) })]
    pub fn last(&self) -> Result<u8, Silent> {
        let error = if planted("other variant without Debug") { Silent::Full } else { Silent::Empty };
        if self.0 == 0 { Err(error) } else { Ok(self.0) }
    }
}

#[test]
fn errors_without_eq_go_by_their_variants() {
    law!(card_is_a_number).passes().lacks("warning");
    for (bug, method) in [
        ("other variant", "`pay`"),
        ("other cause", "`pay`"),
        ("other variant in a box", "`pay_again`"),
        ("other variant without Debug", "`last`"),
    ] {
        law!(card_is_a_number).plant(bug).fails(DISAGREES).says(&format!("{method} gave another result"));
    }
}

#[derive(Debug)]
enum Flaw {
    Zero,
    Odd,
}

#[derive(Debug)]
struct Flaws(#[expect(dead_code, reason = "only shown")] Vec<Flaw>);

#[derive(Debug, Default)]
struct Form(Vec<u8>);

fn check(fields: &[u8], zero: fn() -> Flaw) -> Result<(), Flaws> {
    let flaw = |&field: &u8| if field == 0 { Some(zero()) } else { (field % 2 == 1).then_some(Flaw::Odd) };
    let flaws = Vec::from_iter(fields.iter().filter_map(flaw).take(1));
    if flaws.is_empty() { Ok(()) } else { Err(Flaws(flaws)) }
}

#[autotest(cases = 50, steps = 4)]
#[mirrors(Vec<u8>, name = "is a list")]
impl Form {
    pub fn push(&mut self, field: u8) {
        self.0.push(field);
    }

    #[mirrors(|fields| check(fields, || Flaw::Zero))]
    pub fn check(&self) -> Result<(), Flaws> {
        check(&self.0, || if planted("takes zero for odd") { Flaw::Odd } else { Flaw::Zero })
    }
}

#[test]
fn a_variant_in_a_list_tells_two_errors_apart() {
    law!(form_is_a_list).plant("takes zero for odd").fails(DISAGREES).says("Model gave Err(Flaws([Zero]))");
}
