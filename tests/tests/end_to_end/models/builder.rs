use super::DISAGREES;
use crate::harness::Checked;
use autotest::prelude::*;
use std::collections::{BinaryHeap, VecDeque};
use std::hash::{Hash, Hasher};

fn queue(take: fn(&mut Vec<u8>) -> Option<u8>) -> AutoTest<VecDeque<u8>> {
    AutoTest::new(VecDeque::new)
        .cases(50)
        .operation("clear", (), |queue, ()| queue.clear())
        .mirrors("is a list", Vec::<u8>::new)
        .mirrored("put", 0..9_u8, VecDeque::push_back, Vec::<u8>::push)
        .mirrored("take", (), |queue, ()| queue.pop_back(), move |list, ()| take(list))
}

#[test]
fn only_mirrored_operations_run() {
    queue(Vec::pop).check().unwrap();
    let report = queue(|list| (!list.is_empty()).then(|| list.remove(0))).check().fails(DISAGREES);
    report.calls(&["put(0)", "put(1)", "take()"]).says("Result Some(1) Model gave Some(0)");
}

#[test]
fn other_laws_call_them_without_the_model() {
    queue(Vec::pop)
        .invariant("short", |queue| queue.len() < 2)
        .check()
        .fails("Invariant failed.")
        .calls(&["put(0)", "put(0)"]);
}

#[test]
fn a_mirrored_operation_needs_its_law_and_that_model() {
    let heap = || AutoTest::new(BinaryHeap::<u8>::new);
    let alone = heap().never_panics("calm").mirrored("put", 0..9_u8, BinaryHeap::push, Vec::<u8>::push);
    alone.check().fails("This law cannot run.").says("must come after `mirrors`");
    let other = heap().mirrors("is text", String::new).mirrored("put", 0..9_u8, BinaryHeap::push, Vec::<u8>::push);
    other.check().fails("This law cannot run.").says("another type than the law's model");
}

#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Window(VecDeque<u8>);

#[allow(clippy::derived_hash_with_manual_eq)]
impl Hash for Window {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let (front, back) = self.0.as_slices();
        hasher.write(front);
        hasher.write(back);
    }
}

#[test]
fn a_hash_must_not_depend_on_where_its_writes_are_split() {
    let window = || {
        AutoTest::new(Window::default)
            .cases(50)
            .cloneable()
            .operation("append", 0..2_u8, |window, item| window.0.push_back(item))
            .operation("prepend", 0..2_u8, |window, item| window.0.push_front(item))
    };
    window().lawful_eq("eq").lawful_partial_ord("partial").lawful_ord("ord").lawful_clone("clone").check().unwrap();
    window().lawful_hash("hash").check().fails(DISAGREES).says("their hashes differ");
}
