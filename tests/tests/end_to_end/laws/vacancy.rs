//! What all laws share: a green test means that the law was tried.

use crate::harness::planted;
use autotest::prelude::*;

#[derive(Debug, Clone, Default, PartialEq)]
struct Turnstile {
    coins: u32,
    passes: u32,
}

#[autotest(cases = 100, steps = 8)]
#[invariant(|t| t.passes <= t.coins)]
#[invariant(|t| t.passes < 2, should_fail, cases = 1000, name = "admits_one")]
#[invariant(|t| t.passes <= t.coins, when = |t| t.passes == 3, cases = 1, name = "holds_late")]
impl Turnstile {
    fn pay(&mut self) {
        assert!(!planted("panics"));
        self.coins += u32::from(!planted("inert"));
    }

    fn pass(&mut self) -> Result<(), ()> {
        if planted("jammed") || (planted("fixed") && self.passes == 1) {
            return Err(());
        }
        self.passes = self.coins.min(self.passes + 1);
        Ok(())
    }
}

#[test]
fn a_law_on_a_block_needs_every_operation_accepted() {
    law!(turnstile_invariant).plant("jammed").is_vacuous().says("`pass`");
}

#[test]
fn an_invariant_needs_a_change_of_state() {
    law!(turnstile_invariant).plant("inert").is_vacuous();
}

#[test]
fn the_search_goes_past_its_budget_for_a_rare_state() {
    law!(turnstile_holds_late).unset("AUTOTEST_CASES").passes();
}

#[test]
fn a_pass_prints_what_each_operation_did() {
    law!(turnstile_invariant).passes().says("exercised").says("pay").says("refused").says("changed");
}

#[test]
fn should_fail_prints_the_report() {
    law!(turnstile_admits_one).passes().says("Invariant failed.").calls(&["pay()", "pay()", "pass()", "pass()"]);
}

#[test]
fn should_fail_is_content_with_nothing_but_a_broken_law() {
    law!(turnstile_admits_one).plant("fixed").fails("This law was expected to fail.");
    law!(turnstile_admits_one).plant("panics").fails("A call panicked.");
    law!(turnstile_admits_one).plant("jammed").is_vacuous();
}

#[derive(Debug, Default)]
struct Shelf(Option<u8>);

#[autotest(cases = 100)]
impl Shelf {
    #[never_panics]
    fn swap(&mut self, item: u8) -> Option<u8> {
        self.0.replace(item)
    }

    fn load(&mut self, from: &std::path::Path) {
        self.0 = from.as_os_str().len().try_into().ok();
    }
}

#[test]
fn a_pass_explains_its_ranges_and_the_calls_that_it_lacks() {
    let output = law!(shelf_swap_never_panics).passes();
    output.says("`load` never ran: nothing makes an argument of type `std::path::Path`, which has no `#[with(…)]`");
    output.says("Refusals are a range where");
}
