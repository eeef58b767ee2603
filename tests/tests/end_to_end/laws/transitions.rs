use crate::harness::planted;
use autotest::prelude::*;

#[derive(Debug, Clone, Default, PartialEq)]
enum Stage {
    #[default]
    Draft,
    Review(u8),
    Published,
    Withdrawn,
}

#[derive(Debug, Default)]
struct Article {
    stage: Stage,
}

#[autotest(cases = 100, steps = 8)]
#[transitions(
    |a| &a.stage,
    Stage::Draft => Stage::Review(_),
    Stage::Review(_) => Stage::Published | Stage::Withdrawn
)]
impl Article {
    fn submit(&mut self, #[with(0..=3)] editor: u8) {
        if self.stage == Stage::Draft || (planted("changes editor") && matches!(self.stage, Stage::Review(_))) {
            self.stage = Stage::Review(editor);
        }
    }

    fn publish(&mut self) {
        if matches!(self.stage, Stage::Review(_)) || (planted("revives") && self.stage == Stage::Withdrawn) {
            self.stage = Stage::Published;
        }
    }

    fn withdraw(&mut self) {
        if matches!(self.stage, Stage::Review(_)) && !planted("cannot withdraw") {
            self.stage = Stage::Withdrawn;
        }
    }
}

#[test]
fn an_unlisted_edge_is_caught() {
    let report = law!(article_transitions).plant("revives").fails("Invariant failed.");
    report.calls(&["submit(0)", "withdraw()", "publish()"]);
}

#[test]
fn a_move_within_one_pattern_needs_an_edge_too() {
    law!(article_transitions).plant("changes editor").fails("Invariant failed.").calls(&["submit(0)", "submit(1)"]);
}

#[test]
fn an_alternative_that_is_never_taken_is_named() {
    law!(article_transitions).plant("cannot withdraw").is_vacuous().says("=> Stage::Withdrawn");
}
