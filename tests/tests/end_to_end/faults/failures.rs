use crate::harness::planted;
use autotest::prelude::*;
use autotest::{choose, fault};

#[derive(Debug, Clone, Default, PartialEq)]
struct Disk {
    cells: [u32; 2],
}

#[may_fail("down", cleanly)]
impl Disk {
    fn read(&self, cell: usize) -> Result<u32, &'static str> {
        Ok(self.cells[cell])
    }

    fn write(&mut self, cells: &[(usize, u32)]) -> Result<(), &'static str> {
        cells.iter().for_each(|&(cell, value)| self.cells[cell] = value);
        Ok(())
    }
}

#[derive(Debug, Clone, PartialEq)]
struct Tanks {
    disk: Disk,
}

#[autotest(cases = 100, steps = 8)]
impl Tanks {
    fn new() -> Self {
        let mut disk = Disk::default();
        disk.write(&[(0, 500)]).expect("no fault reaches a start");
        Self { disk }
    }

    #[conserves(|t| t.disk.read(0).unwrap() + t.disk.read(1).unwrap())]
    #[conserves(|t| t.disk.cells[0] + t.disk.cells[1], faults = false, name = "in_fair_weather")]
    #[atomic]
    fn pump(&mut self) -> Result<(), &'static str> {
        if planted("reads more and writes twice") {
            self.disk.read(0)?;
        }
        let (from, to) = ((0, self.disk.read(0)?.checked_sub(1).ok_or("empty")?), (1, self.disk.read(1)? + 1));
        if planted("writes twice") || planted("reads more and writes twice") {
            self.disk.write(&[from])?;
            return self.disk.write(&[to]);
        }
        self.disk.write(&[from, to])
    }
}

#[test]
fn the_one_fault_that_matters_is_named_with_its_place() {
    for law in [law!(tanks_pump_conserves), law!(tanks_pump_atomic)] {
        let report = law.plant("writes twice").fails("Conservation failed.");
        report
            .calls(&["pump()"])
            .says("`write` failed before it ran (tests/tests/end_to_end/faults/failures.rs:")
            .lacks("`read` failed");
    }
}

#[test]
fn a_token_finds_its_fault_by_function_and_turn() {
    let report = law!(tanks_pump_conserves).plant("writes twice").fails("Conservation failed.");
    let replay = law!(tanks_pump_conserves).replaying(report.token());
    replay.clone().plant("reads more and writes twice").fails("Conservation failed.").says("`write` failed");
    replay.passes().says("a fault in it no longer comes about");
}

#[test]
fn a_pass_counts_the_faults_at_each_place() {
    law!(tanks_pump_conserves).passes().says("`read` failed before it ran,").says("`write` failed before it ran,");
}

#[test]
fn faults_can_be_switched_off_for_a_law() {
    law!(tanks_in_fair_weather).plant("writes twice").passes().lacks("failed before it ran");
}

#[test]
fn outside_a_case_nothing_goes_wrong() {
    assert!((0..1000).all(|_| Disk::default().read(0).is_ok() && !fault("anything") && choose(3..9) == 3));
}

#[test]
#[should_panic(expected = "`choose` was given an empty range")]
fn choosing_from_nothing_is_an_error() {
    choose(3..3);
}

#[derive(Debug, Default)]
struct Modem {
    sent: u32,
    wanted: u32,
}

#[autotest(cases = 200, steps = 6)]
#[invariant(|m| m.sent == m.wanted, name = "sends_all")]
impl Modem {
    fn send(&mut self, #[with(1..=4)] mut count: u32) {
        self.wanted += count;
        let mut tries = 0;
        while count > 0 && !(planted("gives up") && tries == 3) {
            if fault("line is busy") {
                tries += 1;
                continue;
            }
            let taken = count - choose(0..count);
            self.sent += taken;
            count = if planted("trusts a short write") { 0 } else { count - taken };
        }
    }
}

#[test]
fn faults_come_in_a_row_and_always_run_out() {
    let report = law!(modem_sends_all).plant("gives up").fails("Invariant failed.");
    assert_eq!(report.calls(&["send(1)"]).text().matches("`line is busy` failed before it ran").count(), 3);
}

#[test]
fn a_chosen_value_is_shrunk_and_replayed() {
    let law = law!(modem_sends_all).plant("trusts a short write");
    let report = law.fails("Invariant failed.");
    report.calls(&["send(2)"]).says("`choose` gave 1");
    law.replaying(report.token()).fails("Invariant failed.").says("`choose` gave 1");
}

#[property(cases = 100)]
fn a_backup_is_whole(value: u32) -> bool {
    let mut disk = Disk::default();
    while disk.write(&[(0, value)]).is_err() && !planted("ignores errors") {}
    disk.cells[0] == value
}

#[test]
fn a_property_meets_faults_too() {
    law!(a_backup_is_whole)
        .plant("ignores errors")
        .fails("Property failed.")
        .says("a_backup_is_whole(1) `write` failed");
}
