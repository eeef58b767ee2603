use crate::harness::planted;
use autotest::prelude::*;

#[derive(Debug)]
struct Lift {
    floor: u8,
    load: u8,
    moving: bool,
}

#[autotest(cases = 100, steps = 8)]
#[invariant(|l| l.floor <= 9, name = "stays_in_the_shaft")]
#[invariant(Self::is_safe, when = |l| l.moving, name = "moves_safely")]
impl Lift {
    fn new(#[with(0..=20)] floor: u8) -> Option<Self> {
        (floor <= 9 || planted("lax constructor")).then_some(Self { floor, load: 0, moving: false })
    }

    fn climb(&mut self, #[with(0..=9)] floors: u8) -> Result<(), ()> {
        let was = self.floor;
        self.floor += floors;
        if self.floor > 9 {
            self.floor = if planted("refusal keeps the climb") { self.floor } else { was };
            return Err(());
        }
        Ok(())
    }

    #[invariant(|l| l.load >= people)]
    fn board(&mut self, #[with(0..=8)] people: u8) {
        self.load = if planted("miscounts") { people.min(6) } else { people };
        self.moving = false;
    }

    fn depart(&mut self) {
        self.moving = (self.is_safe() || planted("departs overloaded")) && !planted("never moves");
    }

    fn is_safe(&self) -> bool {
        self.load <= 4
    }
}

#[test]
fn a_constructor_that_breaks_it_is_a_failure() {
    law!(lift_stays_in_the_shaft)
        .plant("lax constructor")
        .fails("Invariant failed.")
        .starts("Lift::new(10)")
        .calls(&[]);
}

#[test]
fn it_is_checked_after_a_refusal() {
    let report = law!(lift_stays_in_the_shaft).plant("refusal keeps the climb").fails("Invariant failed.");
    report.starts("Lift::new(1)").calls(&["climb(9)"]).says("-> Err(())");
}

#[test]
fn when_judges_the_state_that_a_call_enters() {
    law!(lift_moves_safely).plant("departs overloaded").fails("Invariant failed.").calls(&["board(5)", "depart()"]);
}

#[test]
fn a_when_that_never_holds_is_vacuous() {
    law!(lift_moves_safely).plant("never moves").is_vacuous().says("when");
}

#[test]
fn on_a_method_it_sees_the_arguments() {
    law!(lift_board_invariant).plant("miscounts").fails("Invariant failed.").calls(&["board(7)"]);
}

#[derive(Debug)]
struct Percent(u8);

#[autotest(cases = 100)]
#[invariant(|p| p.0 <= 100)]
impl Percent {
    fn parse(value: u8) -> Result<Self, u8> {
        let most = if planted("off by one") { 101 } else { 100 };
        if value > most || planted("refuses all") { Err(value) } else { Ok(Self(value)) }
    }
}

#[test]
fn a_type_with_only_constructors_is_judged_by_them() {
    law!(percent_invariant).plant("off by one").fails("Invariant failed.").starts("Percent::parse(101)");
}

#[test]
fn a_constructor_that_always_refuses_is_vacuous() {
    law!(percent_invariant).plant("refuses all").is_vacuous();
}

#[derive(Debug, Generate)]
struct Span {
    #[with(0..=9)]
    low: i32,
    #[with(0..=9)]
    high: i32,
}

#[autotest(cases = 100)]
#[invariant(|s| s.low <= s.high)]
impl Span {
    fn narrow(&mut self) {
        if self.high - self.low > 1 || (planted("crosses") && self.high > self.low) {
            (self.low, self.high) = (self.low + 1, self.high - 1);
        }
    }
}

#[test]
fn a_generated_start_that_breaks_it_is_drawn_again() {
    let report = law!(span_invariant).plant("crosses").fails("Invariant failed.");
    report.calls(&["narrow()"]).says("Started from Span { low: 0, high: 1 }");
}
