use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeSet;

#[derive(Debug, Clone, Default, PartialEq)]
struct Forum {
    members: BTreeSet<u8>,
    welcomes: u32,
    locked: bool,
    lock_requests: u32,
}

#[autotest(cases = 100, steps = 8)]
#[idempotent(except(lock))]
impl Forum {
    /// The second call returns another value, which the law does not compare.
    #[idempotent]
    fn join(&mut self, member: u8) -> bool {
        let is_new = !planted("nobody joins") && self.members.insert(member);
        self.welcomes += u32::from(is_new || (planted("welcomes again") && self.locked));
        is_new
    }

    fn leave(&mut self, member: u8) -> Result<(), ()> {
        if self.members.remove(&member) {
            return Ok(());
        }
        if planted("refusal evicts") {
            self.members.pop_first();
        }
        Err(())
    }

    #[idempotent(|f| f.locked)]
    #[idempotent(|f| f.locked, when = |f| f.members.is_empty(), name = "locks_while_empty")]
    fn lock(&mut self) {
        self.lock_requests += 1;
        self.locked = !(planted("toggles with members") && self.locked && !self.members.is_empty());
    }
}

#[test]
fn the_repeated_call_is_listed_once() {
    let report = law!(forum_join_idempotent).plant("welcomes again").fails("Idempotency failed.");
    report.calls(&["lock()", "join(0)"]).says("Once gave").says("Twice gave").lacks("Produced");
}

#[test]
fn a_refused_repeat_must_change_nothing_either() {
    let report = law!(forum_idempotent).plant("refusal evicts").fails("Idempotency failed.");
    report.calls(&["join(0)", "join(1)", "leave(0)"]);
}

#[test]
fn a_part_is_compared_alone() {
    let report = law!(forum_lock_idempotent).plant("toggles with members").fails("Idempotency failed.");
    report.calls(&["join(0)", "lock()"]);
}

#[test]
fn when_leaves_other_states_unjudged() {
    law!(forum_locks_while_empty).plant("toggles with members").passes();
}

#[test]
fn a_call_that_never_changes_the_state_is_vacuous() {
    law!(forum_join_idempotent).plant("nobody joins").is_vacuous();
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Dial(u8);

#[autotest(cases = 100, steps = 8)]
impl Dial {
    /// The list depends on the state, and the first call moves it: the repeat must not draw anew.
    #[idempotent]
    fn turn_to(&mut self, #[with(|d| [d.0 + 1, d.0])] mark: u8) {
        self.0 = if planted("slips") && self.0 == mark { 0 } else { mark };
    }
}

#[test]
fn the_repeat_keeps_arguments_that_were_drawn_from_the_state() {
    law!(dial_turn_to_idempotent).plant("slips").fails("Idempotency failed.").calls(&["turn_to(1)"]);
}

#[derive(Debug, Clone, PartialEq)]
struct Diary(Vec<u8>);

#[autotest(start = || Diary(vec![0, 1]), cases = 100, steps = 4)]
impl Diary {
    #[idempotent]
    fn cancel(&mut self, #[with(|d| d.0.clone())] day: u8) {
        if planted("cancels another") && !self.0.contains(&day) {
            self.0.pop();
        }
        self.0.retain(|booked| *booked != day);
    }
}

#[test]
fn an_argument_that_the_first_call_used_up_is_still_repeated() {
    law!(diary_cancel_idempotent).plant("cancels another").fails("Idempotency failed.").calls(&["cancel(0)"]);
}
