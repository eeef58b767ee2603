use crate::harness::planted;
use autotest::prelude::*;
use std::sync::Mutex;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Stage {
    #[default]
    Open,
    Paid,
    Shipped,
    Void,
}

#[derive(Debug, Default)]
pub struct Order {
    stage: Mutex<Stage>,
    charges: Mutex<u32>,
}

#[autotest(concurrent, cases = 80, steps = 6, view = |o| (*o.stage.lock().unwrap(), *o.charges.lock().unwrap()))]
#[transitions(|o| *o.stage.lock().unwrap(), Stage::Open => Stage::Paid | Stage::Void, Stage::Paid => Stage::Shipped, name = "moves_on")]
#[invariant(|o| *o.charges.lock().unwrap() <= 1, name = "is_charged_once")]
impl Order {
    fn advance(&self, from: Stage, to: Stage) -> bool {
        if planted("checks then acts") {
            let is_due = *self.stage.lock().unwrap() == from;
            if is_due {
                *self.stage.lock().unwrap() = to;
            }
            return is_due;
        }
        let mut stage = self.stage.lock().unwrap();
        let is_due = *stage == from;
        if is_due {
            *stage = to;
        }
        is_due
    }

    #[idempotent]
    #[ensures(|old, new| *new.charges.lock().unwrap() <= *old.charges.lock().unwrap() + 1)]
    pub fn pay(&self) {
        if self.advance(Stage::Open, Stage::Paid) {
            *self.charges.lock().unwrap() += 1;
        }
    }

    pub fn ship(&self) {
        self.advance(Stage::Paid, Stage::Shipped);
    }

    pub fn void(&self) {
        self.advance(Stage::Open, Stage::Void);
    }
}

#[test]
fn a_law_judges_a_group_as_one_step() {
    law!(order_is_charged_once).plant("checks then acts").fails("Invariant failed.").calls(&["pay()", "pay()"]);
}

#[test]
fn idempotent_tries_the_double_click() {
    let report = law!(order_pay_idempotent).plant("checks then acts").fails("Idempotency failed.");
    report.calls(&["pay()", "pay()"]).says("Once gave (Paid, 1) At once gave (Paid, 2)");
}

#[test]
fn ensures_judges_lone_calls_only() {
    law!(order_pay_ensures).plant("checks then acts").passes();
}

#[derive(Debug, Default)]
pub struct Till {
    drawer: Mutex<i32>,
    safe: Mutex<i32>,
}

#[may_fail((), cleanly)]
fn open_the_safe() -> Result<(), ()> {
    Ok(())
}

#[autotest(concurrent, steps = 6, cases = 100)]
#[conserves(|t| *t.drawer.lock().unwrap() + *t.safe.lock().unwrap(), name = "keeps_its_money")]
impl Till {
    pub fn bank(&self) {
        let before = *self.drawer.lock().unwrap();
        *self.drawer.lock().unwrap() -= 1;
        if open_the_safe().is_ok() {
            *self.safe.lock().unwrap() += 1;
        } else if planted("restores a copy") {
            *self.drawer.lock().unwrap() = before;
        } else {
            *self.drawer.lock().unwrap() += 1;
        }
    }
}

#[test]
fn groups_and_faults_combine() {
    let report = law!(till_keeps_its_money).plant("restores a copy").fails("Conservation failed.");
    report.calls(&["bank()", "bank()"]).says("`open_the_safe` failed before it ran").says("Who ran when");
}
