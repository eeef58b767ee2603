use crate::harness::{failure_of, planted};
use autotest::prelude::*;
use std::sync::Mutex;

#[derive(Debug, Clone, Default, PartialEq)]
struct Files {
    names: Vec<u8>,
    bodies: Vec<u8>,
}

#[may_fail((), cleanly)]
fn roll_back(files: &mut Files) -> Result<(), ()> {
    files.names.truncate(files.bodies.len());
    Ok(())
}

/// Undoes half a save, as long as the process lives.
struct Undo<'a>(&'a mut Files);

impl Drop for Undo<'_> {
    fn drop(&mut self) {
        if self.0.names.len() > self.0.bodies.len() {
            let _ = roll_back(self.0);
        }
    }
}

#[derive(Debug, Default)]
struct Archive {
    files: Mutex<Files>,
    saved_since_start: u32,
}

#[autotest(cases = 100, steps = 8, view = |a| a.files.lock().unwrap().clone())]
#[invariant(|a| { let files = a.files.lock().unwrap(); files.names == files.bodies }, name = "is_whole")]
impl Archive {
    #[autotest(restart)]
    fn reopen(self) -> Result<Self, &'static str> {
        let mut files = self.files.into_inner().expect("a crash poisons no lock");
        if planted("refuses to open") && files.names != files.bodies {
            return Err("corrupt");
        }
        if !planted("trusts a destructor") {
            roll_back(&mut files).expect("no fault reaches a restart");
        }
        Ok(Self { files: Mutex::new(files), saved_since_start: 0 })
    }

    #[atomic]
    #[monotonic(|a| a.files.lock().unwrap().bodies.len(), strict)]
    fn save(&mut self, name: u8) {
        let mut files = self.files.lock().unwrap();
        let undo = Undo(&mut files);
        undo.0.names.push(name);
        undo.0.bodies.push(name);
        self.saved_since_start += 1;
    }
}

#[test]
fn a_crash_stops_a_call_between_statements_and_no_destructor_mends_it() {
    let law = law!(archive_is_whole).plant("trusts a destructor");
    let report = law.fails("Invariant failed.");
    report.calls(&["save(0)"]).says("crashed in `save` (").says("restarted by `reopen`");
    law.replaying(report.token()).fails("Invariant failed.").says("crashed in `save`");
}

#[test]
fn atomic_compares_restarted_values() {
    law!(archive_save_atomic).plant("trusts a destructor").fails("Conservation failed.").says("`save` was crashed");
}

#[test]
fn a_restart_that_refuses_is_a_failure() {
    law!(archive_is_whole).plant("refuses to open").fails("Invariant failed.").says("`reopen` was refused");
}

#[derive(Debug, Clone, Default)]
struct Sequence {
    durable: u32,
    next: u32,
}

#[autotest(cases = 100, steps = 8)]
#[monotonic(|s| s.next, name = "never_goes_back")]
#[monotonic(|s| s.next, faults = false, name = "never_goes_back_while_up")]
impl Sequence {
    #[autotest(restart)]
    async fn boot(&mut self) {
        self.next = self.durable;
    }

    fn take(&mut self) {
        if !planted("saves nothing") {
            self.durable = self.next + 1;
        }
        self.next += 1;
    }
}

#[test]
fn a_restart_also_comes_between_calls() {
    let report = law!(sequence_never_goes_back).plant("saves nothing").fails("Monotonicity failed.");
    report.calls(&["take()", "boot()"]);
    law!(sequence_never_goes_back_while_up).plant("saves nothing").passes();
}

#[test]
#[allow(unnameable_test_items, reason = "this law never passes, so it is kept from the test harness")]
fn restarts_in_two_blocks_are_an_error() {
    #[derive(Debug, Default)]
    struct Twice;

    #[autotest]
    impl Twice {
        #[autotest(restart)]
        fn one(&mut self) {}
    }

    #[autotest]
    #[never_panics(name = "runs")]
    impl Twice {
        #[autotest(restart)]
        fn other(&mut self) {}
    }

    failure_of(twice_runs).says("`Twice` has two ways to restart");
}
