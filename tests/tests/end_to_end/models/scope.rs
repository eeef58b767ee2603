use super::DISAGREES;
use crate::harness::{failure_of, planted};
use autotest::prelude::*;

#[derive(Debug)]
struct Pile(Vec<u8>);

trait Stack {
    fn pop(&mut self) -> Option<u8>;
}

#[autotest(cases = 100, steps = 12)]
impl Pile {
    fn new() -> Self {
        Self(Vec::new())
    }

    /// The sides would drift apart if it ran.
    fn topple(&mut self) {
        self.0.clear();
    }
}

#[autotest]
#[mirrors(Vec<u8>, except(shuffle), name = "is a vec")]
#[mirrors(Vec<u8>, except(shuffle), when = |pile| pile.0.len() < 3, name = "is one while low")]
impl Pile {
    #[requires(|_| !planted("never pushes"))]
    fn push(&mut self, item: u8) {
        if !autotest::fault("drops it") && !planted("ignores all") {
            self.0.push(item);
        }
    }

    fn shuffle(&mut self) {
        self.0.reverse();
    }

    async fn len(&self) -> usize {
        self.0.len().min(if planted("counts to three") { 3 } else { 99 })
    }
}

#[autotest]
#[mirrors(Vec<u8>, name = "pops")]
impl Stack for Pile {
    fn pop(&mut self) -> Option<u8> {
        if planted("pops the bottom") && !self.0.is_empty() { Some(self.0.remove(0)) } else { self.0.pop() }
    }
}

#[test]
fn other_blocks_with_the_model_take_part() {
    law!(pile_is_a_vec).plant("pops the bottom").fails(DISAGREES).calls(&["push(0)", "push(1)", "pop()"]);
    law!(pile_is_a_vec).passes().says("pop ran").lacks("topple").lacks("shuffle");
}

#[test]
fn when_narrows_what_is_judged() {
    law!(pile_is_a_vec).plant("counts to three").fails(DISAGREES).says("Result 3 Model gave 4");
    law!(pile_is_one_while_low).plant("counts to three").passes();
}

#[test]
fn a_method_that_never_ran_is_a_vacancy() {
    law!(pile_is_a_vec).plant("never pushes").is_vacuous().says("`push` never ran");
}

#[test]
#[allow(unnameable_test_items, dead_code)]
fn a_state_that_never_changes_is_a_vacancy() {
    #[derive(Debug, Default)]
    struct Tray(Vec<u8>);

    #[autotest(cases = 10, steps = 4)]
    #[mirrors(Vec<u8>, only(len), name = "idle")]
    #[mirrors(String, only(len), except(psuh), name = "misspelt")]
    impl Tray {
        fn push(&mut self, item: u8) {
            self.0.push(item);
        }

        fn len(&self) -> usize {
            self.0.len()
        }
    }
    failure_of(tray_idle).headed("Vacancy failed.").says("no mirrored call ever changed the state");
    failure_of(tray_misspelt).headed("This law cannot run.").says("`psuh` is not an operation of `Tray`");
}

#[test]
#[allow(unnameable_test_items, dead_code)]
fn a_method_that_cannot_be_called_is_a_vacancy() {
    #[derive(Debug, Default)]
    struct Mould(Vec<u8>);

    #[autotest(cases = 10, steps = 4)]
    #[mirrors(Vec<u8>, name = "fills")]
    impl Mould {
        fn push(&mut self, item: u8) {
            self.0.push(item);
        }

        fn fill_with(&mut self, number: impl TryInto<u8>) {
            self.0.fill(number.try_into().unwrap_or(0));
        }
    }
    failure_of(mould_fills).headed("Vacancy failed.").says("Write `except(fill_with)`");
}
