use crate::harness::planted;
use autotest::prelude::*;

#[derive(Debug, Clone, Default, PartialEq)]
struct Tray(Vec<u8>);

#[autotest(cases = 100, steps = 8)]
#[ensures(|old, new| old.0.len().abs_diff(new.0.len()) == 1, except(clear))]
impl Tray {
    #[ensures(|_, new| new.0.last() == Some(&sheet))]
    fn put(&mut self, sheet: u8) -> Result<(), ()> {
        if self.0.len() == 3 || planted("always full") {
            return Err(());
        }
        self.0.insert(if planted("puts underneath") { 0 } else { self.0.len() }, sheet);
        Ok(())
    }

    #[ensures(|old, _, result| *result == old.0.last().copied().ok_or("empty"))]
    fn take(&mut self) -> Result<u8, &'static str> {
        if planted("takes two") && self.0.len() > 1 {
            self.0.remove(0);
        }
        self.0.pop().ok_or(if planted("wrong excuse") { "jammed" } else { "empty" })
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

#[test]
fn it_sees_the_arguments() {
    law!(tray_put_ensures).plant("puts underneath").fails("Invariant failed.").calls(&["put(0)", "put(1)"]);
}

#[test]
fn with_a_result_it_judges_refusals() {
    law!(tray_take_ensures).plant("wrong excuse").fails("Invariant failed.").calls(&["take()"]).says("jammed");
}

#[test]
fn on_a_block_it_judges_each_operation() {
    law!(tray_ensures).plant("takes two").fails("Invariant failed.").calls(&["put(0)", "put(0)", "take()"]);
}

#[test]
fn with_no_accepted_call_it_is_vacuous() {
    law!(tray_put_ensures).plant("always full").is_vacuous().says("put");
    law!(tray_take_ensures).plant("always full").is_vacuous().says("take");
}

#[derive(Debug, Clone, Default)]
struct Ledger(Vec<String>);

#[autotest(cases = 100, steps = 8)]
impl Ledger {
    #[ensures(|old, new, entry| **entry == text && new.0.len() == old.0.len() + 1)]
    fn note(&mut self, text: &str) -> &mut String {
        self.0.push(text.to_owned());
        let at = if planted("lends the first") { 0 } else { self.0.len() - 1 };
        &mut self.0[at]
    }

    #[ensures(|_, new, longest| new.0.iter().all(|entry| Some(entry.len()) <= longest.map(str::len)))]
    fn longest(&self) -> Option<&str> {
        let key = |entry: &&String| if planted("takes the last") { 0 } else { entry.len() };
        self.0.iter().max_by_key(key).map(String::as_str)
    }
}

#[test]
fn it_sees_a_result_that_borrows() {
    let report = law!(ledger_note_ensures).plant("lends the first").fails("Invariant failed.");
    report.calls(&["note(\"\")", "note(\"a\")"]).says("is false of the result \"\"");
    law!(ledger_longest_ensures).plant("takes the last").fails("Invariant failed.").says("of the result Some(\"\")");
}
