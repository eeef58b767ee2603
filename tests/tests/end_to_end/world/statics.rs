use crate::harness::planted;
use autotest::prelude::*;
use std::sync::Mutex;

static NAMES: Mutex<u32> = Mutex::new(0);
static PLACES: Mutex<u32> = Mutex::new(0);

#[derive(Debug, Default)]
pub struct Registry;

#[autotest(concurrent, cases = 60, steps = 12)]
#[never_panics(name = "is_shared")]
impl Registry {
    pub fn rename(&self) {
        let mut names = NAMES.lock().unwrap();
        *names = *PLACES.lock().unwrap();
    }

    pub fn relocate(&self) {
        let [first, second] = if planted("places first") { [&PLACES, &NAMES] } else { [&NAMES, &PLACES] };
        let mut first = first.lock().unwrap();
        *first = *second.lock().unwrap();
    }
}

#[test]
fn a_deadlock_on_static_locks_is_shown_with_both_of_its_calls_and_replays() {
    let law = law!(registry_is_shared).plant("places first");
    let report = law.fails("Calls deadlocked.");
    report.says("wait for each other").says("rename()").says("relocate()").lacks("5. ");
    law.replaying(report.token()).fails("Calls deadlocked.").says("wait for each other");
}
