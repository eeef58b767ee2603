use crate::harness::planted;
use Event::{Cancelled, Printed, Spooled};
use autotest::prelude::*;

#[derive(Debug, Clone, PartialEq)]
enum Event {
    Spooled(u32),
    Printed(u32),
    Cancelled(u32),
}

#[derive(Debug, Default)]
struct Printer {
    jobs: u32,
    queue: Vec<u32>,
    log: Vec<Event>,
}

#[autotest(events = |p| p.log.iter(), cases = 100, steps = 8)]
#[eventually(Spooled(job) => Printed(job), unless = Cancelled(job), settle = |p| p.drain())]
impl Printer {
    pub fn spool(&mut self) {
        self.jobs += 1;
        self.queue.push(self.jobs);
        self.log.extend((!planted("spools silently")).then_some(Spooled(self.jobs)));
    }

    pub fn cancel_last(&mut self) {
        self.log.extend(self.queue.pop().map(Cancelled));
        if planted("cancels all") {
            self.queue.clear();
        }
    }

    fn drain(&mut self) {
        self.queue.truncate(if planted("prints two") { 2 } else { usize::MAX });
        self.log.extend(self.queue.drain(..).map(Printed));
    }
}

#[test]
fn work_left_after_settling_is_caught_and_settling_is_no_call() {
    law!(printer_eventually).plant("prints two").fails("Liveness failed.").calls(&["spool()"; 3]).says("Spooled(3)");
}

#[test]
fn unless_excuses_only_the_same_binding() {
    let report = law!(printer_eventually).plant("cancels all").fails("Liveness failed.");
    report.calls(&["spool()", "spool()", "cancel_last()"]);
}

#[test]
fn with_no_trigger_it_is_vacuous() {
    law!(printer_eventually).plant("spools silently").is_vacuous().says("Spooled");
}
