use crate::harness::{failure_of, planted};
use autotest::prelude::*;

#[derive(Debug, Clone, Default, PartialEq)]
struct Cinema {
    taken: [bool; 3],
}

#[autotest(cases = 100, steps = 8)]
#[atomic]
impl Cinema {
    #[atomic]
    fn book(&mut self, #[with(gens::vec(0..3_usize, 0..=3))] seats: Vec<usize>) -> Result<(), usize> {
        let before = self.taken;
        for seat in seats {
            if std::mem::replace(&mut self.taken[seat], true) && !planted("never refuses") {
                self.taken = if planted("no rollback") { self.taken } else { before };
                return Err(seat);
            }
        }
        Ok(())
    }

    #[atomic]
    fn release(&mut self, #[with(0..3)] seat: usize) -> Option<usize> {
        let was_taken = std::mem::replace(&mut self.taken[seat], false);
        if !was_taken && planted("none with a change") {
            self.taken = [false; 3];
        }
        was_taken.then_some(seat)
    }
}

#[test]
fn a_half_done_refusal_is_caught() {
    law!(cinema_book_atomic).plant("no rollback").fails("Conservation failed.").calls(&["book([0, 0])"]);
    law!(cinema_atomic).plant("no rollback").fails("Conservation failed.").calls(&["book([0, 0])"]);
}

#[test]
fn a_none_that_changed_the_state_is_caught() {
    let report = law!(cinema_release_atomic).plant("none with a change").fails("Conservation failed.");
    report.calls(&["book([0])", "release(1)"]);
}

#[test]
fn with_no_refusal_it_is_vacuous() {
    law!(cinema_book_atomic).plant("never refuses").is_vacuous().says("refused");
}

#[derive(Debug, Default, Clone, PartialEq)]
struct Tray {
    cups: u32,
}

#[autotest(cases = 50, steps = 8)]
impl Tray {
    #[atomic]
    fn add(mut self, cups: u8) -> Result<Self, (Self, &'static str)> {
        let fits = self.cups + u32::from(cups) < 10;
        if fits || planted("overfills") {
            self.cups += u32::from(cups);
        }
        if fits { Ok(self) } else { Err((self, "full")) }
    }
}

#[test]
fn a_value_that_a_refusal_hands_back_is_judged() {
    law!(tray_add_atomic).plant("overfills").fails("Conservation failed.").calls(&["add(10)"]);
}

#[test]
#[allow(unnameable_test_items, reason = "this law never passes, so it is kept from the test harness")]
fn one_that_it_keeps_in_an_error_of_its_own_is_no_evidence() {
    #[derive(Debug, Default, Clone, PartialEq)]
    struct Rack(bool);

    struct Full {
        _rack: Rack,
    }

    #[autotest(cases = 20, steps = 4)]
    impl Rack {
        #[atomic]
        fn fill(self) -> Result<Self, Full> {
            if self.0 { Err(Full { _rack: self }) } else { Ok(Self(true)) }
        }
    }

    failure_of(rack_fill_atomic).headed("Vacancy failed.").says("`fill` takes `self`").says("`Err((self, error))`");
}
