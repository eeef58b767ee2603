use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeMap;

#[derive(Debug, Default)]
struct Rally {
    laps: BTreeMap<u8, u32>,
    revision: u32,
    burnt: i32,
}

#[autotest(cases = 100, steps = 8)]
#[monotonic(|r| r.revision, name = "revision_rises")]
#[monotonic(|r| r.revision, strict, name = "every_call_revises")]
#[monotonic(|r| 100 - r.burnt, decreasing, name = "fuel_falls")]
#[monotonic(|r| r.laps.clone(), per_key, name = "laps_rise")]
impl Rally {
    fn lap(&mut self, #[with(0..=3)] car: u8) {
        if planted("resets a rival") && car > 0 {
            self.laps.entry(0).and_modify(|laps| *laps = 0);
        }
        *self.laps.entry(car).or_default() += 1;
        self.revision += 1;
        self.burnt += i32::from(!planted("burns nothing"));
    }

    fn pit(&mut self, #[with(0..=3)] car: u8) -> Result<(), ()> {
        if !self.laps.contains_key(&car) {
            self.revision = if planted("refusal rewinds") { 0 } else { self.revision };
            return Err(());
        }
        self.revision += u32::from(!planted("silent stop"));
        self.burnt -= i32::from(planted("refuels"));
        Ok(())
    }
}

#[test]
fn a_fall_is_caught_in_a_refusal_too() {
    law!(rally_revision_rises).plant("refusal rewinds").fails("Monotonicity failed.").calls(&["lap(0)", "pit(1)"]);
    law!(rally_every_call_revises).plant("refusal rewinds").fails("Monotonicity failed.").calls(&["lap(0)", "pit(1)"]);
}

#[test]
fn only_strict_minds_an_accepted_call_that_stands_still() {
    law!(rally_every_call_revises).plant("silent stop").fails("Monotonicity failed.").calls(&["lap(0)", "pit(0)"]);
    law!(rally_revision_rises).plant("silent stop").passes();
}

#[test]
fn decreasing_catches_a_rise() {
    law!(rally_fuel_falls).plant("refuels").fails("Monotonicity failed.").calls(&["lap(0)", "pit(0)"]);
}

#[test]
fn per_key_follows_each_key() {
    law!(rally_laps_rise).plant("resets a rival").fails("Monotonicity failed.").calls(&["lap(0)", "lap(1)"]);
}

#[test]
fn a_value_that_never_moves_is_vacuous() {
    law!(rally_fuel_falls).plant("burns nothing").is_vacuous();
}

#[derive(Debug, Default)]
struct Leases(BTreeMap<u8, u8>);

#[autotest(cases = 100, steps = 8)]
impl Leases {
    #[monotonic(|l| &l.0, per_key)]
    fn renew(&mut self, #[with(0..=1)] holder: u8) {
        *self.0.entry(holder).or_default() += 1;
        if planted("shared counter") {
            self.0.entry(1).and_modify(|term| *term -= u8::from(holder == 0));
        }
    }
}

#[test]
fn per_key_takes_a_borrowed_map_and_one_rise_hides_no_fall() {
    let report = law!(leases_renew_monotonic).plant("shared counter").fails("Monotonicity failed.");
    report.calls(&["renew(1)", "renew(0)"]);
}
