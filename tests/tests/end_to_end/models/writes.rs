//! What is written through a returned borrow must reach the state.

use super::DISAGREES;
use crate::harness::planted;
use autotest::prelude::*;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::ops::{Deref, DerefMut, IndexMut};

/// The copy is made afresh for each borrow, so it reads right and loses what is written.
#[derive(Debug, Default)]
struct Row<T> {
    items: Vec<T>,
    copy: Vec<T>,
}

impl<T: Clone> Row<T> {
    fn lent(&mut self, bug: &str) -> &mut Vec<T> {
        self.copy = self.items.clone();
        if planted(bug) { &mut self.copy } else { &mut self.items }
    }
}

#[autotest(T = (u8, String), cases = 100, steps = 8)]
#[mirrors(Vec<T>, name = "is a vec")]
impl<T: Clone> Row<T> {
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub fn last_mut(&mut self) -> Option<&mut T> {
        self.lent("last_mut").last_mut()
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self.lent("as_mut_slice")
    }

    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.lent("iter_mut").iter_mut()
    }

    pub fn split_first_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        self.lent("split_first_mut").split_first_mut()
    }

    #[mirrors(|items| items.index_mut(at))]
    pub fn at(&mut self, at: usize) -> &mut T {
        &mut self.lent("at")[at]
    }
}

#[test]
fn a_lost_write_is_found_in_each_kind_of_borrow() {
    law!(row_tuple_u8_string_is_a_vec).passes().lacks("warning");
    for method in ["last_mut", "as_mut_slice", "iter_mut", "split_first_mut", "at"] {
        let report = law!(row_tuple_u8_string_is_a_vec).plant(method).fails(DISAGREES);
        report.says(&format!("3. {method}(")).says("through which").lacks("5. ");
        law!(row_tuple_u8_string_is_a_vec).plant(method).replaying(report.token()).fails(DISAGREES);
    }
}

#[derive(Debug, Default)]
struct Sorted(Vec<u8>);

struct Top<'a>(&'a mut Vec<u8>);

impl Deref for Top<'_> {
    type Target = u8;

    fn deref(&self) -> &u8 {
        self.0.last().unwrap()
    }
}

impl DerefMut for Top<'_> {
    fn deref_mut(&mut self) -> &mut u8 {
        self.0.last_mut().unwrap()
    }
}

impl Drop for Top<'_> {
    fn drop(&mut self) {
        if !planted("stays on top") {
            self.0.sort();
        }
    }
}

#[autotest(cases = 100, steps = 8)]
#[mirrors(BinaryHeap<u8>, name = "is a heap")]
impl Sorted {
    fn push(&mut self, item: u8) {
        self.0.push(item);
        self.0.sort();
    }

    fn peek_mut(&mut self) -> Option<Top<'_>> {
        (!self.0.is_empty()).then(|| Top(&mut self.0))
    }
}

#[test]
fn a_guard_is_written_through_before_it_is_dropped() {
    let report = law!(sorted_is_a_heap).plant("stays on top").fails(DISAGREES);
    report.calls(&["push(1)", "push(1)", "peek_mut()", "peek_mut()"]).says("through which 0 is written");
}

#[derive(Debug, Default, PartialEq)]
struct Note;

#[derive(Debug, Default)]
struct Scores {
    by_player: HashMap<u8, u8>,
    copy: HashMap<u8, u8>,
    note: Note,
}

#[autotest(cases = 100, steps = 8)]
#[mirrors(BTreeMap<u8, u8>, name = "is a map")]
impl Scores {
    fn insert(&mut self, player: u8, score: u8) -> Option<u8> {
        self.by_player.insert(player, score)
    }

    #[mirrors(unordered)]
    fn iter_mut(&mut self) -> impl Iterator<Item = (&u8, &mut u8)> {
        self.copy = self.by_player.clone();
        if planted("lends a copy") { self.copy.iter_mut() } else { self.by_player.iter_mut() }
    }

    #[mirrors(|_| Box::leak(Box::new(Note)))]
    fn note_mut(&mut self) -> &mut Note {
        &mut self.note
    }
}

#[test]
fn items_in_any_order_are_written_through() {
    law!(scores_is_a_map).plant("lends a copy").fails(DISAGREES).says("3. iter_mut()").says("through which");
}

#[test]
fn a_borrow_that_no_value_can_be_made_for_is_named() {
    law!(scores_is_a_map).passes().says("nothing is written through the result of `note_mut`").lacks("`iter_mut`");
}

#[derive(Debug, Default)]
struct Cells(Row<u8>);

#[autotest(cases = 100, steps = 8)]
#[mirrors(Vec<u8>, name = "are a vec")]
impl Cells {
    pub fn push(&mut self, item: u8) {
        self.0.push(item);
    }

    #[mirrors(|items| items.get_disjoint_mut([0, 1]).ok())]
    pub fn pair(&mut self) -> Option<[&mut u8; 2]> {
        self.0.lent("pair").get_disjoint_mut([0, 1]).ok()
    }

    #[mirrors(|items| Vec::from_iter(items.iter_mut()))]
    pub fn all(&mut self) -> Vec<&mut u8> {
        self.0.lent("all").iter_mut().collect()
    }
}

#[test]
fn a_list_of_borrows_is_written_through() {
    for bug in ["pair", "all"] {
        law!(cells_are_a_vec).plant(bug).fails(DISAGREES);
    }
}
