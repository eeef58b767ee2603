use crate::harness::planted;
use autotest::prelude::*;

#[derive(Debug, Clone, PartialEq)]
struct Disk {
    blocks: Vec<u64>,
}

#[autotest(start = || Disk { blocks: vec![0; if planted("bumps") { 1 << 17 } else { 4 }] }, cases = 20, steps = 2)]
impl Disk {
    #[idempotent]
    fn mark(&mut self) {
        let middle = self.blocks.len() / 2;
        self.blocks[middle] = 4321 + if planted("bumps") { self.blocks[middle] } else { 0 };
    }
}

#[test]
fn a_megabyte_of_state_gives_a_short_report_that_shows_the_difference() {
    let report = law!(disk_mark_idempotent).plant("bumps").fails("Idempotency failed.");
    assert!(report.text().len() < 5000, "the report has {} bytes", report.text().len());
    report.calls(&["mark()"]).says("4321").says("8642");
}
