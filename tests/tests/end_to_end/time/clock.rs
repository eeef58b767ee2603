//! Deadlines under a clock method are exact.

use crate::harness::planted;
use Event::{Boiled, Filled, Whistled};
use autotest::prelude::*;
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Event {
    Filled(u32),
    Boiled(u32),
    Whistled(u32),
}

#[derive(Debug, Default)]
struct Kettle {
    now: Duration,
    fills: u32,
    due: Vec<(Duration, Event)>,
    log: Vec<Event>,
}

/// Every answer comes exactly at its deadline. `Boiled` is a trigger that appears in the middle of a wait.
#[autotest(events = |k| &k.log, cases = 60, steps = 6)]
#[within("7013ms", Filled(id) => Boiled(id), name = "boils_in_time")]
#[within("2s", Boiled(id) => Whistled(id), name = "whistles_in_time")]
#[eventually(Filled(id) => Whistled(id), name = "whistles")]
#[eventually(Filled(id) => Whistled(id), horizon = "3h", name = "whistles_some_day")]
#[never(Whistled(id) => Boiled(id), name = "boils_first")]
impl Kettle {
    fn fill(&mut self) {
        self.fills += 1;
        self.log.extend((!planted("fills silently")).then_some(Filled(self.fills)));
        let boils = self.now + Duration::from_millis(7013 + u64::from(planted("boils late")));
        let delay = if planted("whistles in two hours") { 7_200_000 } else { 2000 };
        let whistles = boils + Duration::from_millis(delay + u64::from(planted("whistles late")));
        self.due.extend([(boils, Boiled(self.fills)), (whistles, Whistled(self.fills))]);
        if planted("boils again") {
            self.due.push((whistles + Duration::from_secs(1800), Boiled(self.fills)));
        }
        self.due.sort_by_key(|(at, _)| *at);
    }

    #[autotest(clock)]
    fn advance(&mut self, by: Duration) {
        self.now += by;
        let ripe = self.due.partition_point(|(at, _)| *at <= self.now);
        self.log.extend(self.due.drain(..ripe).map(|(_, event)| event));
        if planted("forgets") && self.log.len() > 2 {
            self.log.truncate(1);
        }
    }
}

#[test]
fn a_millisecond_late_is_late() {
    law!(kettle_boils_in_time).plant("boils late").fails("Temporal failed.").calls(&["fill()"]).says("Events recorded");
}

#[test]
fn it_is_late_too_when_the_trigger_came_in_the_middle_of_a_wait() {
    law!(kettle_whistles_in_time).plant("whistles late").fails("Temporal failed.").calls(&["fill()"]);
}

#[test]
fn a_late_trigger_moves_its_deadline() {
    law!(kettle_whistles_in_time).plant("boils late").set("AUTOTEST_CASES", "100").passes();
}

#[test]
fn the_run_settles_for_as_long_as_the_horizon() {
    law!(kettle_whistles).plant("whistles in two hours").fails("Liveness failed.").calls(&["fill()"]);
    law!(kettle_whistles_some_day).plant("whistles in two hours").set("AUTOTEST_CASES", "60").passes();
}

#[test]
fn a_forbidden_event_is_seen_while_the_run_settles() {
    law!(kettle_boils_first).plant("boils again").fails("Absence failed.").calls(&["fill()"]);
}

#[test]
fn with_no_trigger_a_deadline_is_vacuous() {
    law!(kettle_boils_in_time).plant("fills silently").is_vacuous().says("Filled");
}

#[test]
fn a_log_that_shrinks_is_an_error() {
    law!(kettle_boils_in_time).plant("forgets").fails("This law cannot run.").says("events");
}

#[derive(Debug, Clone, Copy)]
enum Bell {
    Set,
    Rang,
    Cancelled,
}

#[derive(Debug, Default)]
struct Timer {
    left: Option<Duration>,
    log: Vec<Bell>,
}

#[autotest(events = |t| &t.log, cases = 100, steps = 6)]
#[within("10s", Bell::Set => Bell::Rang, unless = Bell::Cancelled)]
impl Timer {
    fn set(&mut self) {
        self.log.push(Bell::Set);
        self.left = self.left.filter(|_| !planted("restarts")).or(Some(Duration::from_secs(10)));
    }

    fn cancel(&mut self) {
        self.log.extend(self.left.take().filter(|_| !planted("cancels silently")).map(|_| Bell::Cancelled));
    }

    #[autotest(clock)]
    fn advance(&mut self, by: Duration) {
        if let Some(left) = self.left {
            self.left = left.checked_sub(by).filter(|left| !left.is_zero());
            self.log.extend(self.left.is_none().then_some(Bell::Rang));
        }
    }
}

#[test]
fn only_unless_lifts_a_deadline() {
    law!(timer_within).plant("cancels silently").fails("Temporal failed.").calls(&["set()", "cancel()"]);
}

#[test]
fn a_second_trigger_does_not_move_the_first_ones_deadline() {
    law!(timer_within).plant("restarts").fails("Temporal failed.").calls(&["set()", "wait 1ms", "set()"]);
}
