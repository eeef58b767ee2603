//! A closure that is kept answers in later calls, and on other threads.

use super::caught;
use crate::harness::planted;
use autotest::prelude::*;
use std::sync::Arc;

type Filter = Arc<dyn Fn(&u8) -> bool + Send + Sync>;

#[derive(Default, Clone)]
struct Inbox {
    filter: Option<Filter>,
    kept: Vec<u8>,
}

#[autotest(cases = 100, steps = 6, view = |inbox| inbox.kept.clone())]
#[invariant(|inbox| inbox.filter.iter().all(|filter| inbox.kept.iter().all(|it| filter(it))), name = "is_filtered")]
impl Inbox {
    fn set_filter(&mut self, filter: Arc<dyn Fn(&u8) -> bool + Send + Sync>) {
        self.kept.clear();
        self.filter = Some(filter);
    }

    fn receive(&mut self, #[with(0..4)] message: u8) {
        let asked = if planted("asks of the first") { self.kept.first().unwrap_or(&message) } else { &message };
        let accepts = || self.filter.as_ref().is_none_or(|filter| filter(asked));
        if std::thread::scope(|scope| scope.spawn(accepts).join().unwrap()) {
            self.kept.push(message);
        }
    }
}

#[test]
fn the_report_has_what_it_answered_later() {
    let report = caught(law!(inbox_is_filtered), "asks of the first", "Invariant failed.");
    report.says("2. set_filter(|_| <").says(" => true, ").says(" => false>)");
}

#[derive(Debug, Default)]
struct Editor(u8);

#[autotest(cases = 100, steps = 6)]
#[invariant(|editor| editor.0 != 77 || !planted("undoes"), name = "is_sound")]
impl Editor {
    fn undoer(&mut self) -> Box<dyn FnOnce() -> u8> {
        Box::new(|| 77)
    }

    fn apply(&mut self, step: Box<dyn FnOnce() -> u8>) {
        self.0 = step();
    }
}

#[test]
fn a_token_with_a_returned_closure_keeps_its_meaning() {
    let law = law!(editor_is_sound).plant("undoes").replaying("1gwqtrc6r341cgdp9gf20dc4r");
    law.fails("Invariant failed.").calls(&["undoer()", "apply(<step>)"]);
}
