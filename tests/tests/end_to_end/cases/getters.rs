//! `never_panics` calls getters and consuming methods, and reads iterators. No other law does.

use crate::harness::planted;
use autotest::prelude::*;
use std::cell::Cell;

#[derive(Debug, Default)]
struct Marks(Vec<u8>);

fn check(bug: &str, mark: u8) -> u8 {
    assert!(!planted(bug));
    mark
}

struct Unmade;

#[autotest(cases = 100, steps = 6)]
#[never_panics(name = "is_safe")]
#[never_panics(except(best), name = "mostly_safe")]
#[monotonic(|m| m.0.len(), only(add), name = "grow")]
impl Marks {
    fn add(&mut self, mark: u8) {
        self.0.push(mark);
    }

    fn best(&self) -> Option<u8> {
        self.0.iter().map(|&mark| check("getter", mark)).max()
    }

    fn into_total(self) -> u32 {
        self.0.into_iter().map(|mark| u32::from(check("consuming", mark))).sum()
    }

    fn each(&self) -> Result<impl IntoIterator<Item = u8>, ()> {
        Ok(self.0.iter().map(|&mark| check("opaque", mark)))
    }

    fn drain(&mut self) -> Option<Box<dyn Iterator<Item = u8> + '_>> {
        Some(Box::new(self.0.drain(..).map(|mark| check("operation", mark))))
    }

    fn for_ever(&self) -> impl Iterator<Item = &u8> {
        self.0.iter().cycle()
    }

    async fn serve(self) {
        self.0.iter().for_each(|&mark| _ = check("future", mark));
        std::future::pending::<()>().await;
    }

    fn visit(&self, visitor: impl Fn(u8)) {
        self.0.iter().copied().for_each(visitor);
    }
}

#[test]
fn getters_and_consuming_methods_are_called_and_iterators_are_read() {
    for (bug, call) in [
        ("getter", "best()"),
        ("consuming", "into_total()"),
        ("opaque", "each()"),
        ("operation", "drain()"),
        ("future", "serve()"),
    ] {
        law!(marks_is_safe).plant(bug).fails("A call panicked.").calls(&["add(0)", call]);
    }
}

#[test]
fn other_laws_and_exceptions_leave_them_alone() {
    law!(marks_mostly_safe).plant("getter").passes();
    for bug in ["getter", "consuming", "operation"] {
        law!(marks_grow).plant(bug).passes();
    }
}

#[derive(Debug, Default)]
struct Label;

#[autotest(cases = 100)]
#[never_panics]
impl Label {
    fn is_blank(&self) -> bool {
        true
    }

    fn fits(&self, _: Unmade) -> bool {
        true
    }

    #[allow(dead_code)]
    fn map<T>(&self, _: impl Fn(T)) {}
}

#[test]
fn a_getter_that_cannot_be_called_is_named_and_fails_nothing() {
    law!(label_never_panics).passes().says("`fits` never ran").says("`map` cannot be called");
}

#[never_panics(cases = 100)]
fn halves(marks: &[u8]) -> impl Iterator<Item = u8> {
    marks.iter().map(|&mark| check("function", mark) / 2)
}

#[test]
fn the_iterator_of_a_function_is_read() {
    law!(halves_never_panics).plant("function").fails("A call panicked.").says("halves([0])");
}

#[derive(Debug, Default)]
struct Latch(Cell<u8>);

#[autotest(cases = 100)]
#[never_panics]
impl Latch {
    fn exchange(&self, value: u8) -> u8 {
        assert!(!(planted("sticks") && self.0.get() > 0));
        self.0.replace(value)
    }
}

#[test]
#[allow(unnameable_test_items)]
fn a_change_through_a_cell_is_made_by_never_panics_and_is_a_vacancy_elsewhere() {
    #[derive(Debug, Default)]
    struct Unmarked(Cell<u8>);

    #[autotest(cases = 1)]
    #[invariant(|u| u.0.get() < 9, name = "is_low")]
    impl Unmarked {
        fn exchange(&self, value: u8) -> u8 {
            self.0.replace(value)
        }
    }

    crate::harness::failure_of(unmarked_is_low).says("`exchange`").says("#[autotest(operation)]");
    law!(latch_never_panics).plant("sticks").fails("A call panicked.").calls(&["exchange(1)", "exchange(0)"]);
}
