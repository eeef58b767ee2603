use super::DISAGREES;
use crate::harness::planted;
use autotest::prelude::*;
use std::collections::{HashSet, VecDeque};

#[derive(Debug, Default)]
struct Line(Vec<u8>);

struct Cursor<'a> {
    items: &'a [u8],
    front: usize,
    back: usize,
}

impl<'a> Iterator for Cursor<'a> {
    type Item = &'a u8;

    fn next(&mut self) -> Option<&'a u8> {
        let end = if planted("ends cross") { self.items.len() } else { self.back };
        (self.front < end).then(|| {
            self.front += 1;
            &self.items[self.front - 1]
        })
    }

    fn nth(&mut self, skip: usize) -> Option<&'a u8> {
        self.front = (skip + if planted("nth is absolute") { 0 } else { self.front }).min(self.back);
        self.next()
    }

    fn last(mut self) -> Option<&'a u8> {
        if planted("last ignores the steps") { self.items.last() } else { self.next_back() }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self.back.saturating_sub(self.front) {
            _ if planted("ends cross") => (0, None),
            _ if planted("hint stays") => (self.items.len(), None),
            left if planted("hint is short") => (0, Some(left.saturating_sub(1))),
            left => (left, Some(left)),
        }
    }
}

impl DoubleEndedIterator for Cursor<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        (self.front < self.back).then(|| {
            self.back -= 1;
            &self.items[self.back]
        })
    }
}

/// It starts again after its `None`, as an iterator may.
struct Laps<'a>(&'a [u8], usize);

impl Iterator for Laps<'_> {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        let item = self.0.get(self.1).copied();
        self.1 = item.map_or(0, |_| self.1 + 1);
        item
    }
}

#[autotest(cases = 100, steps = 12)]
#[mirrors(VecDeque<u8>, name = "is a queue")]
impl Line {
    fn push_back(&mut self, item: u8) {
        self.0.push(item);
    }

    fn iter(&self) -> Cursor<'_> {
        Cursor { items: &self.0, front: 0, back: self.0.len() }
    }

    #[mirrors(|queue| queue.iter())]
    fn laps(&self) -> Laps<'_> {
        Laps(&self.0, 0)
    }

    #[mirrors(|queue| queue.iter().cycle())]
    fn for_ever(&self) -> impl Iterator<Item = u8> {
        self.0.iter().copied().cycle().take(if planted("tires") { 100 } else { usize::MAX })
    }

    #[mirrors(|queue| Some(queue.iter().enumerate()), unordered)]
    fn places(&self) -> Option<HashSet<(usize, u8)>> {
        Some(self.0.iter().copied().enumerate().collect())
    }

    #[mirrors(|queue| queue.iter(), unordered)]
    fn sorted(&self) -> Vec<u8> {
        let mut items = self.0.clone();
        items.sort();
        if planted("smallest twice") && items.len() == 3 {
            items[1] = items[0];
        }
        items
    }

    fn drain(&mut self, range: impl std::ops::RangeBounds<usize>) -> std::vec::Drain<'_, u8> {
        self.0.drain(range)
    }

    fn into_iter(self) -> impl Iterator<Item = u8> {
        self.0.into_iter().skip(planted("loses the first").into())
    }
}

#[test]
fn both_ends_are_walked_and_the_steps_are_shown() {
    let report = law!(line_is_a_queue).plant("ends cross").fails(DISAGREES);
    report.calls(&["push_back(0)", "iter()"]).says("Steps taken next_back() -> Some(0) next() -> Some(0)");
    report.says("Result Some(0) Model gave None");
    law!(line_is_a_queue).plant("ends cross").replaying(report.token()).fails(DISAGREES).says("next_back()");
}

#[test]
fn methods_that_iterators_override_are_called() {
    law!(line_is_a_queue).plant("nth is absolute").fails(DISAGREES).says("next() -> Some(0) nth(0) -> Some(0)");
    law!(line_is_a_queue).plant("last ignores the steps").fails(DISAGREES).says("last() -> Some(0)");
}

#[test]
fn each_hint_is_true_of_what_follows() {
    law!(line_is_a_queue).plant("hint stays").fails(DISAGREES).says("was (1, None) after 1 item, and 0 followed");
    law!(line_is_a_queue).plant("hint is short").fails(DISAGREES).says("was (0, Some(0)) after 0 items");
}

#[test]
fn an_endless_one_is_followed_some_way() {
    law!(line_is_a_queue).plant("tires").fails(DISAGREES).calls(&["push_back(0)", "for_ever()"]);
}

#[test]
fn in_any_order_each_item_still_counts() {
    law!(line_is_a_queue).plant("smallest twice").fails(DISAGREES).says("other items than the model, in any order");
}

#[test]
fn a_method_that_uses_the_value_up_is_judged() {
    law!(line_is_a_queue).plant("loses the first").fails(DISAGREES).calls(&["push_back(0)", "into_iter()"]);
}
