//! Golden tokens for starts, names, handles, built arguments and waits. Never change one to make a test pass.
//!
//! A token also names its law, so the laws here keep their names and their module.
#![allow(dead_code, reason = "most fields are read only through `Debug`")]

use crate::harness::{Child, planted};
use autotest::prelude::*;
use std::time::Duration;

/// Asserts that the token gives this start and these calls, and that their case is still written as that token.
#[track_caller]
fn assert_golden(law: Child, token: &str, start: &str, calls: &[&str]) {
    let report = law.plant("any").replaying(token).fails("A call panicked.");
    assert_eq!(report.starts(start).calls(calls).token(), token);
}

#[derive(Debug, Clone, Copy)]
struct Peg(u8);

/// It has no `Clone`, so a call that takes one uses it up.
#[derive(Debug)]
struct Stub(u8);

#[derive(Debug, Generate)]
struct Claim {
    peg: Peg,
    #[with(10..99)]
    tip: u8,
}

#[derive(Debug, Default)]
struct Cloakroom {
    issued: u8,
}

#[autotest(cases = 10, steps = 8)]
impl Cloakroom {
    fn hang(&mut self) -> Result<Peg, ()> {
        self.issued += 1;
        Ok(Peg(self.issued))
    }

    fn stub(&mut self) -> Stub {
        self.issued += 1;
        Stub(self.issued)
    }

    fn number(&mut self) -> Option<u64> {
        self.issued += 1;
        Some(7919 * u64::from(self.issued))
    }

    fn show(&mut self, _stub: &Stub) {}

    fn tear(&mut self, _stub: Stub) {}

    fn call(&mut self, _number: u64) {}

    fn brush(&mut self, _pegs: Vec<Peg>, _claim: Option<Claim>) {}

    #[never_panics]
    fn close(&mut self) {
        assert!(!planted("any"));
    }
}

#[test]
fn handles() {
    assert_golden(
        law!(cloakroom_close_never_panics),
        "1e3serc6r31k40c6cg1j83sw86xnr7h0v31g0361w",
        "Cloakroom::default()",
        &["stub()", "stub()", "show(Stub(1))", "tear(Stub(1))", "close()"],
    );
    assert_golden(
        law!(cloakroom_close_never_panics),
        "1e3serc6r317ngc4yp1qbf367nqs3rgc4ks0th00v31g05qjw",
        "Cloakroom::default()",
        &["hang()", "hang()", "brush([Peg(2), Peg(1)], Some(Claim { peg: Peg(2), tip: 13 }))", "close()"],
    );
    assert_golden(
        law!(cloakroom_close_never_panics),
        "1e3serc6r39sagd75a1nm3gfeysgv31g0rwsh",
        "Cloakroom::default()",
        &["number()", "number()", "call(7919)", "close()"],
    );
}

#[derive(Debug, Clone)]
struct Even(u8);

#[autotest]
impl Even {
    fn new(#[with(10..99)] number: u8) -> Option<Self> {
        number.is_multiple_of(2).then_some(Self(number))
    }
}

#[derive(Debug, Clone)]
struct Row(Vec<u8>);

#[autotest]
impl Row {
    fn of(first: Even) -> Self {
        Self(vec![first.0])
    }

    fn push(&mut self, #[with(100..200)] number: u8) {
        self.0.push(number);
    }

    fn ended(mut self) -> Self {
        self.0.push(0);
        self
    }
}

#[derive(Debug, Default)]
struct Sheet;

#[autotest(cases = 10, steps = 4)]
impl Sheet {
    fn insert(&mut self, _row: &Row) {}

    fn fill(&mut self, #[with(gens::vec(gens::built::<Even>(), 2..=2))] _cells: Vec<Even>) {}

    #[never_panics]
    fn close(&mut self) {
        assert!(!planted("any"));
    }
}

#[test]
fn built_arguments() {
    assert_golden(
        law!(sheet_close_never_panics),
        "1qz64rc6r325wjfvwrrky08919e2g0qy58v1xf23ycjy0zha6rfc8g01p6300nvpj",
        "Sheet::default()",
        &["insert(Row([58, 191, 0, 199]))", "close()"],
    );
    assert_golden(
        law!(sheet_close_never_panics),
        "1qz64rc6r3dsmjsz044gwh182fr11454ra00dhgr079m6",
        "Sheet::default()",
        &["fill([Even(14), Even(26)])", "close()"],
    );
}

trait Tune {
    fn set(&mut self, level: u8);
}

#[derive(Debug)]
struct Radio(u8);

#[autotest(cases = 10, steps = 6)]
impl Radio {
    fn tuned(#[with(100..200)] band: u8) -> Self {
        Self(band)
    }

    fn set(&mut self, #[with(10..99)] level: u8) {
        self.0 = level;
    }

    // The hashes of these two names end in the same 15 bits, so a token holds all 30.
    fn dial_85(&mut self) {}

    fn dial_302(&mut self) {}

    #[never_panics]
    fn close(&mut self) {
        assert!(!planted("any"));
    }
}

#[autotest]
impl Tune for Radio {
    fn set(&mut self, #[with(100..200)] level: u8) {
        self.0 = level;
    }
}

#[test]
fn a_constructor_and_names_that_clash() {
    // The calls read alike, but each level fits the range of one `set` only.
    assert_golden(
        law!(radio_close_never_panics),
        "1n8cnrwgc7qrda282tm61xx19w3cc60047z4",
        "Radio::tuned(127)",
        &["set(43)", "set(114)", "close()"],
    );
    assert_golden(
        law!(radio_close_never_panics),
        "1n8cnrwgc7q0eg4txyr1vbzvqv06rrc00hhe1",
        "Radio::tuned(103)",
        &["dial_302()", "dial_85()", "close()"],
    );
}

#[derive(Debug, Generate)]
struct Drawn {
    width: u8,
    height: i8,
}

#[autotest(cases = 10, steps = 1)]
impl Drawn {
    #[never_panics]
    fn close(&mut self) {
        assert!(!planted("any"));
    }
}

#[derive(Debug)]
struct Given(u16);

#[autotest(start = gens::of(100..999).map(Given), cases = 10, steps = 1)]
impl Given {
    #[never_panics]
    fn close(&mut self) {
        assert!(!planted("any"));
    }
}

#[test]
fn generated_starts() {
    assert_golden(
        law!(drawn_close_never_panics),
        "1rnscvkqdafdrffhz60dhgr0540q",
        "Drawn { width: 127, height: -32 }",
        &["close()"],
    );
    assert_golden(law!(given_close_never_panics), "1c0asrxcyw4p3jjm6rrc00wy99", "Given(678)", &["close()"]);
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Meter {
    now: Duration,
    paid_at: Option<Duration>,
    payments: u8,
}

#[autotest(cases = 10, steps = 4)]
impl Meter {
    #[idempotent(|meter| meter.payments)]
    fn pay(&mut self) {
        let is_forgotten = |paid_at| planted("forgets") && self.now - paid_at > Duration::from_millis(4321);
        self.payments += u8::from(self.paid_at.is_none_or(is_forgotten));
        self.paid_at = Some(self.now);
    }

    #[autotest(clock)]
    fn advance(&mut self, by: Duration) {
        self.now += by;
    }
}

#[test]
fn the_delay_before_a_repeat() {
    let law = law!(meter_pay_idempotent).plant("forgets").replaying("189xxrc6r30b1kn74cg0xh5t");
    law.fails("Idempotency failed.").calls(&["pay()"]).says("a second `pay`, 4s 322ms later");
}

#[derive(Debug, Default)]
struct Kettle;

#[autotest(runtime = tokio, cases = 10, steps = 6)]
impl Kettle {
    async fn boil(&mut self) {}

    #[never_panics]
    fn close(&mut self) {
        assert!(!planted("any"));
    }
}

#[test]
fn waits_on_tokio() {
    assert_golden(
        law!(kettle_close_never_panics),
        "14t3krc6r3bq3gd5hwejs1nvhr6jry798cb0v31g0t1bd",
        "Kettle::default()",
        &["boil()", "wait 73ms", "boil()", "wait 13s 313ms", "close()"],
    );
}
