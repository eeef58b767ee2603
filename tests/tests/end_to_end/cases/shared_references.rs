//! Types without `&mut self`: some never change, and some change through a lock or a cell.
#![allow(unnameable_test_items, reason = "laws that never pass are kept from the test harness")]

use crate::harness::{failure_of, planted};
use autotest::prelude::*;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

#[derive(Debug, Clone, PartialEq)]
struct Grade(u8);

#[autotest(cases = 100, steps = 4)]
#[invariant(|g| g.0 <= 5)]
impl Grade {
    fn capped(points: u8) -> Self {
        Self(points.min(if planted("no cap") { 6 } else { 5 }))
    }

    fn exactly(points: u8) -> Option<Self> {
        (points <= 5 && !planted("refuses all")).then_some(Self(points))
    }

    #[ensures(|g, _, order| *order == other.0.cmp(&g.0).reverse())]
    fn rank(&self, other: &Self) -> std::cmp::Ordering {
        assert!(!planted("ranking panics"));
        self.0.cmp(&other.0)
    }
}

#[derive(Debug, Default)]
struct Report(Vec<Grade>);

#[autotest(cases = 100, steps = 4)]
impl Report {
    #[never_panics]
    fn add(&mut self, grade: Grade) {
        self.0.push(grade);
    }
}

#[test]
fn a_law_on_a_query_leaves_an_invariant_to_the_constructors() {
    law!(grade_invariant).plant("no cap").fails("Invariant failed.").says("Grade::capped(6)");
}

#[test]
fn each_of_those_constructors_must_give_a_value() {
    law!(grade_invariant).plant("refuses all").is_vacuous().says("`exactly`");
    law!(grade_rank_ensures).plant("refuses all").passes().says("`exactly` never gave a value");
}

#[test]
fn a_query_has_no_part_in_building_an_argument() {
    law!(report_add_never_panics).plant("ranking panics").passes();
}

#[test]
fn a_law_does_not_pass_on_the_constructors_while_methods_change_the_state() {
    #[derive(Debug, Default)]
    struct Gate {
        inside: Mutex<u8>,
        turns: [AtomicU8; 2],
        set: Vec<u8>,
    }

    #[autotest(cases = 10)]
    #[invariant(|g| *g.count() <= 3, name = "all")]
    #[invariant(|g| *g.count() <= 3, except(enter, turn), name = "none")]
    impl Gate {
        pub fn enter(&self) {
            *self.count() += 1;
        }

        pub fn turn(&self) -> u8 {
            self.turns[0].fetch_add(1, Relaxed)
        }

        pub fn knows(&self, badge: u8) -> bool {
            let copy = std::cell::Cell::new(0);
            copy.set(badge);
            self.set.contains(&copy.get())
        }

        fn count(&self) -> MutexGuard<'_, u8> {
            self.inside.lock().unwrap()
        }
    }

    failure_of(gate_all).headed("Vacancy failed.").says("#[autotest(operation)]").says("except(enter, turn)");
    gate_none();
    let gate = Gate::default();
    gate.enter();
    assert!(!gate.knows(gate.turn()));
}
