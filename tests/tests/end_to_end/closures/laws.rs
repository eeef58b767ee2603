//! The laws that make calls again give them the same closures.

use super::caught;
use crate::harness::planted;
use autotest::prelude::*;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// It has no `Clone`, so its past is rebuilt.
#[derive(Debug, Default, PartialEq)]
struct Shelf(Vec<u8>);

#[autotest(cases = 100, steps = 8)]
impl Shelf {
    fn put(&mut self, item: u8) {
        self.0.push(item);
    }

    #[idempotent]
    #[confluent]
    #[ensures(|_, shelf| shelf.0.iter().all(|item| keeps(item)))]
    fn retain(&mut self, mut keeps: impl FnMut(&u8) -> bool) {
        match self.0.iter().position(|item| !keeps(item)) {
            Some(at) if planted("drops one") => _ = self.0.remove(at),
            _ => self.0.retain(keeps),
        }
    }

    #[idempotent]
    fn sort_by(&mut self, mut order: impl FnMut(&u8, &u8) -> Ordering) {
        self.0.sort_by(&mut order);
        assert!(self.0.is_sorted_by(|a, b| order(a, b).is_le()));
        if planted("reverses") {
            self.0.reverse();
        }
    }

    #[idempotent]
    fn arrange(&mut self, is_less: impl Fn(&u8, &u8) -> bool, same: impl Fn(&u8, &u8) -> bool) {
        self.0.sort_by(|a, b| is_less(b, a).cmp(&is_less(a, b)));
        assert!(self.0.iter().all(|item| same(item, item) && !is_less(item, item)));
    }
}

#[test]
fn predicates_and_comparators_are_consistent() {
    caught(law!(shelf_retain_idempotent), "drops one", "Idempotency failed.").says("retain(|_| false)");
    caught(law!(shelf_retain_confluent), "drops one", "Confluence failed.");
    caught(law!(shelf_sort_by_idempotent), "reverses", "Idempotency failed.").says("sort_by(|_, _| Equal)");
}

#[derive(Debug, Default)]
struct Memo(Vec<(u8, u8)>);

#[autotest(cases = 100, steps = 8)]
#[mirrors(BTreeMap<u8, u8>, name = "is_a_map")]
impl Memo {
    #[mirrors(|map| *map.entry(key).or_insert_with(make))]
    fn get_or_insert_with(&mut self, #[with(0..3)] key: u8, make: impl FnOnce() -> u8) -> u8 {
        let at = self.0.partition_point(|entry| entry.0 < key);
        match self.0.get_mut(at).filter(|entry| entry.0 == key) {
            Some(entry) if planted("recomputes") => entry.1 = make(),
            Some(_) => {}
            None => self.0.insert(at, (key, make())),
        }
        self.0[at].1
    }

    #[mirrors(|map| map.keys().for_each(visit))]
    fn each_key(&self, visit: &mut dyn FnMut(&u8)) {
        self.0.iter().skip(planted("skips").into()).for_each(|entry| visit(&entry.0));
    }

    #[mirrors(|map| map.values().for_each(visit), unordered)]
    fn each_value(&self, mut visit: impl FnMut(&u8)) {
        self.0.iter().rev().for_each(|entry| visit(&entry.1));
    }
}

#[derive(Debug, Default)]
struct Row(Vec<u8>);

#[autotest(cases = 100, steps = 6)]
#[mirrors(Vec<u8>, name = "is_a_vec")]
#[allow(dead_code)]
impl Row {
    fn of(make: impl Fn() -> u8) -> Self {
        Self(vec![make()])
    }

    fn resize_with(&mut self, #[with(0..4)] length: usize, mut make: impl FnMut() -> u8) {
        if planted("asks once") { self.0.resize(length, make()) } else { self.0.resize_with(length, make) }
    }

    fn dedup_by_key(&mut self, key: &mut dyn FnMut(&mut u8) -> u8) {
        self.0.dedup_by_key(key);
    }

    fn sort_by<F: FnMut(&u8, &u8) -> Ordering>(&mut self, compare: F) {
        self.0.sort_by(compare);
    }

    fn pop(&mut self) -> Option<u8> {
        self.0.pop()
    }
}

#[test]
fn a_model_gets_the_same_closure() {
    caught(law!(memo_is_a_map), "recomputes", "Agreement failed.")
        .calls(&["get_or_insert_with(0, || 0)", "get_or_insert_with(0, || 1)"]);
    caught(law!(row_is_a_vec), "asks once", "Agreement failed.").says("resize_with(2, || <");
}

#[test]
fn a_visitor_must_see_what_the_model_shows_it() {
    caught(law!(memo_is_a_map), "skips", "Agreement failed.").says("calls with []").says("calls with [0]");
}

#[derive(Debug, Default)]
struct Register(Mutex<u8>);

#[autotest(cases = 100, steps = 4)]
#[linearizable(name = "loses_nothing")]
impl Register {
    fn update(&self, change: impl FnOnce(u8) -> u8) -> u8 {
        let mut value = self.0.lock().unwrap();
        let new = change(*value);
        if planted("unlocks") {
            drop(value);
            value = self.0.lock().unwrap();
        }
        *value = new;
        new
    }
}

#[test]
fn an_update_depends_on_the_old_value() {
    caught(law!(register_loses_nothing), "unlocks", "Linearizability failed.");
}
