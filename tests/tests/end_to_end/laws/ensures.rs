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

#[ensures(|_| items.is_sorted() && items.len() <= usize::from(most), cases = 100)]
fn keep_smallest(items: &mut Vec<u8>, most: u8) -> Option<&mut u8> {
    items.sort();
    items.truncate(most.into());
    items.extend(planted("adds one").then_some(u8::MAX));
    items.first_mut()
}

#[derive(Debug, Clone, Default)]
struct Printer(Vec<u8>);

#[autotest(cases = 100, steps = 8)]
impl Printer {
    #[ensures(|old, new| new.0.len() == old.0.len() + pages.len())]
    fn append(&mut self, pages: &mut Vec<u8>) {
        pages.truncate(if planted("drops some") { 1 } else { usize::MAX });
        self.0.append(pages);
    }

    #[ensures(|_, _| out.ends_with('\n'))]
    fn print(&mut self, out: &mut String) -> Result<(), &'static str> {
        let page = self.0.pop().ok_or("nothing to print")?;
        *out += &format!("{page}{}", if planted("no line break") { "" } else { "\n" });
        Ok(())
    }

    #[ensures(|_, _, text| *text == format!("{title:>width$}"))]
    fn heading(&self, title: char, #[with(0..4)] width: usize) -> String {
        if planted("to the left") { format!("{title:<width$}") } else { format!("{title:>width$}") }
    }
}

#[test]
fn a_promise_of_nothing_else_sees_what_is_left_in_an_argument() {
    law!(keep_smallest_ensures).plant("adds one").fails("Invariant failed.").says("(of `items` as the call left it)");
    law!(printer_print_ensures)
        .plant("no line break")
        .fails("Invariant failed.")
        .says("(of `out` as the call left it)");
}

#[test]
fn any_other_sees_an_argument_as_it_was_passed() {
    law!(printer_append_ensures).plant("drops some").fails("Invariant failed.").says("(of `pages` as it was passed)");
}

#[test]
fn a_format_string_can_name_an_argument() {
    law!(printer_heading_ensures).plant("to the left").fails("Invariant failed.").calls(&["heading('a', 2)"]);
}
