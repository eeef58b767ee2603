use crate::harness::planted;
use Event::{Alarm, Entered, Issued, Restored, Revoked};
use autotest::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Event {
    Issued(u8),
    Revoked(u8),
    Restored(u8),
    Entered { badge: u8 },
    Alarm,
}

#[derive(Debug, Default)]
struct Gate {
    log: Vec<Event>,
}

#[autotest(events = |g| &g.log, cases = 100, steps = 8)]
#[never(Alarm, name = "stays_quiet")]
#[never(Revoked(badge) => Entered { badge }, unless = Restored(badge), name = "bars_the_revoked")]
#[never(Entered { badge }, before = Issued(badge), name = "bars_strangers")]
#[never(Issued(badge) => Issued(badge), name = "issues_once")]
impl Gate {
    pub fn issue(&mut self, #[with(0..=2)] badge: u8) {
        if !self.log.contains(&Issued(badge)) || planted("issues twice") {
            self.record(Issued(badge));
        }
    }

    pub fn revoke(&mut self, #[with(0..=2)] badge: u8) {
        self.record(Revoked(badge));
    }

    pub fn restore(&mut self, #[with(0..=2)] badge: u8) {
        self.record(Restored(badge));
    }

    pub fn enter(&mut self, #[with(0..=2)] badge: u8) {
        let is_known = |event: &Event| matches!(*event, Issued(id) if id == badge || planted("any badge will do"));
        let standing = self.log.iter().rev().find_map(|event| match *event {
            Revoked(id) if id == badge => Some(false),
            Restored(id) if id == badge || planted("restores all") => Some(true),
            _ => None,
        });
        if self.log.iter().any(is_known) && standing != Some(false) && !planted("stuck") {
            self.record(Entered { badge });
        } else if planted("nervous") {
            self.record(Alarm);
        }
    }

    fn record(&mut self, event: Event) {
        if !planted("records nothing") {
            self.log.push(event);
        }
    }
}

#[test]
fn a_forbidden_event_is_caught() {
    law!(gate_stays_quiet).plant("nervous").fails("Absence failed.").calls(&["enter(0)"]).says("Events recorded");
}

#[test]
fn unless_cancels_only_for_the_same_binding() {
    let report = law!(gate_bars_the_revoked).plant("restores all").fails("Absence failed.");
    report.calls(&["issue(0)", "revoke(0)", "restore(1)", "enter(0)"]);
}

#[test]
fn before_needs_an_earlier_event_with_the_same_binding() {
    law!(gate_bars_strangers).plant("any badge will do").fails("Absence failed.").calls(&["issue(0)", "enter(1)"]);
}

#[test]
fn an_event_follows_its_twin_but_not_itself() {
    law!(gate_issues_once).plant("issues twice").fails("Absence failed.").calls(&["issue(0)", "issue(0)"]);
}

#[test]
fn with_no_events_it_is_vacuous() {
    law!(gate_stays_quiet).plant("records nothing").is_vacuous();
}

#[test]
fn a_pattern_that_never_matches_is_named() {
    law!(gate_bars_the_revoked).plant("stuck").is_vacuous().says("Entered");
    law!(gate_bars_strangers).plant("stuck").is_vacuous().says("Entered");
}
