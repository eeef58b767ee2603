//! No bug. Each call opens a ticket and settling closes them all, so the event monitor tracks thousands at once.

use crate::readings::count;
use autotest::prelude::*;

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Opened(u32),
    Closed(u32),
}

#[derive(Default)]
pub struct Tickets {
    opened: u32,
    closed: u32,
    log: Vec<Event>,
}

// The view keeps the log out of what the search reads, so that what is timed is the monitor.
#[autotest(events = |t| &t.log, view = |t| (t.opened, t.closed))]
#[eventually(Event::Opened(id) => Event::Closed(id), settle = Self::close_all, name = "by_autotest", steps = 500)]
#[eventually(
    Event::Opened(id) => Event::Closed(id),
    settle = Self::close_all,
    name = "by_autotest_in_long_cases",
    steps = 5000
)]
impl Tickets {
    pub fn open(&mut self) {
        self.opened += 1;
        self.record(Event::Opened(self.opened));
    }

    fn close_all(&mut self) {
        while self.closed < self.opened {
            self.closed += 1;
            self.record(Event::Closed(self.closed));
        }
    }

    fn record(&mut self, event: Event) {
        count();
        self.log.push(event);
    }
}
