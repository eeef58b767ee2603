use crate::harness::planted;
use autotest::prelude::*;

#[derive(Debug, Clone, PartialEq)]
struct Library {
    shelved: u32,
    lent: u32,
}

#[autotest(cases = 100, steps = 8)]
#[conserves(Self::books, except(buy), name = "keeps_its_books")]
#[conserves(Self::books, only(take_back), name = "returns_add_up")]
impl Library {
    fn new(#[with(0..=20)] shelved: u32) -> Self {
        Self { shelved, lent: 0 }
    }

    #[conserves(|l| l.shelved + l.lent)]
    fn lend(&mut self, #[with(1..=20)] count: u32) -> Result<(), ()> {
        if count > self.shelved || planted("lends nothing") {
            self.shelved = if planted("refusal empties") { 0 } else { self.shelved };
            return Err(());
        }
        self.shelved -= count;
        self.lent += count - u32::from(planted("loses one") && count > 5);
        Ok(())
    }

    fn take_back(&mut self, #[with(|l| 1..=l.lent)] count: u32) {
        self.lent -= count;
        self.shelved += count + u32::from(planted("gains one"));
    }

    fn buy(&mut self) {
        self.shelved += 1;
    }

    fn books(&self) -> u32 {
        self.shelved + self.lent
    }
}

#[test]
fn the_report_tells_the_whole_story() {
    let report = law!(library_lend_conserves).plant("loses one").fails("Conservation failed.");
    report
        .says("Rule broken library_lend_conserves: `l.shelved + l.lent` was 6 and became 5")
        .says(&format!("Declared at {}:", file!()))
        .says("Calls made 1. Library::new(6) 2. lend(6) -> Ok(())")
        .says("Operation lend(6)")
        .says("Started from Library { shelved: 6, lent: 0 }")
        .says("Produced Library { shelved: 0, lent: 5 }")
        .says(" Law ")
        .says(" Consequence ")
        .says("Smallest case found")
        .lacks("\u{1b}");
    assert!(report.token().len() <= 32, "{report}");
}

#[test]
fn it_is_checked_after_a_refusal() {
    let report = law!(library_keeps_its_books).plant("refusal empties").fails("Conservation failed.");
    report.starts("Library::new(1)").calls(&["lend(2)"]);
}

#[test]
fn only_judges_the_named_operations_and_the_others_lead_up() {
    law!(library_returns_add_up).plant("gains one").fails("Conservation failed.").calls(&["lend(1)", "take_back(1)"]);
    law!(library_returns_add_up).plant("loses one").passes();
}

#[test]
fn refusals_alone_are_vacuous() {
    law!(library_lend_conserves).plant("lends nothing").is_vacuous().says("lend");
}

#[derive(Debug, Clone, PartialEq)]
struct Tanks(f64, f64);

#[autotest(start = || Tanks(1.0, 0.0), cases = 100, steps = 8)]
impl Tanks {
    #[conserves(|t| t.0 + t.1, tolerance = 1e-9)]
    fn pour(&mut self) {
        let poured = self.0 / 3.0;
        self.0 -= poured + if planted("drips") { 1e-8 } else { 0.0 };
        self.1 += if planted("NaN") { f64::NAN } else { poured };
    }
}

#[test]
fn tolerance_forgives_rounding_and_no_more() {
    law!(tanks_pour_conserves).plant("drips").fails("Conservation failed.").calls(&["pour()"]);
}

#[test]
fn nan_is_within_no_tolerance() {
    law!(tanks_pour_conserves).plant("NaN").fails("Conservation failed.").calls(&["pour()"]).says("NaN");
}
