//! An invariant also judges the other values of its type that a call returns or changes.

use crate::harness::planted;
use autotest::prelude::*;
use std::rc::Rc;

#[derive(Debug, Default)]
struct Deck {
    cards: Vec<u8>,
    count: usize,
}

#[autotest(cases = 100)]
#[invariant(|deck| deck.count == deck.cards.len(), name = "counted")]
#[invariant(|deck| deck.cards.is_empty(), only(take), name = "emptied")]
impl Deck {
    fn add(&mut self, card: u8) {
        self.cards.push(card);
        self.count += 1;
    }

    fn cut(&mut self, #[with(|deck| 0..=deck.cards.len())] at: usize) -> Self {
        let cards = self.cards.split_off(at);
        self.count = at;
        Self { count: if planted("cut miscounts") { at } else { cards.len() }, cards }
    }

    fn absorb(&mut self, other: &mut Self) {
        self.cards.append(&mut other.cards);
        self.count += if planted("other keeps its count") { other.count } else { std::mem::take(&mut other.count) };
    }

    #[invariant(|deck| deck.count == 0)]
    fn take(&mut self) -> Self {
        std::mem::take(self)
    }
}

#[test]
fn a_value_that_is_split_off_is_judged() {
    let report = law!(deck_counted).plant("cut miscounts").fails("Invariant failed.");
    report.says("of another value that the call returned or changed").says("That value Deck { cards: [0], count: 0 }");
    report.calls(&["add(0)", "cut(0)"]);
}

#[test]
fn a_law_about_one_method_leaves_its_result_alone() {
    law!(deck_emptied).passes();
    law!(deck_take_invariant).passes();
}

#[test]
fn a_value_that_a_call_changes_through_an_argument_is_judged() {
    let report = law!(deck_counted).plant("other keeps its count").fails("Invariant failed.");
    report.says("That value Deck { cards: [], count: 1 }").calls(&["absorb(Deck { cards: [0], count: 1 })"]);
}

#[derive(Debug, Default)]
struct Rope {
    knots: u8,
    is_frayed: bool,
}

fn piece(bug: &str) -> Rope {
    Rope { knots: 1, is_frayed: planted(bug) }
}

#[autotest(cases = 100, steps = 4)]
#[invariant(|rope| !rope.is_frayed, when = |rope| rope.knots > 0)]
impl Rope {
    fn knot(&mut self) {
        self.knots += 1;
    }

    fn all(&mut self) -> Self {
        self.knots = 0;
        piece("receiver misses when")
    }

    fn stub(&mut self) -> Self {
        Self { knots: 0, is_frayed: true }
    }

    fn boxed(&mut self) -> Option<Box<Self>> {
        Some(Box::new(piece("boxed")))
    }

    fn labelled(&mut self) -> Result<Vec<(u8, Self)>, ()> {
        Ok((0..20).map(|label| (label, piece(if label == 19 { "labelled" } else { "no bug" }))).collect())
    }

    fn optional(&mut self) -> (u8, Option<[Self; 1]>) {
        (0, Some([piece("optional")]))
    }
}

#[test]
fn such_values_are_found_in_any_wrapping_and_meet_when_for_themselves() {
    for bug in ["receiver misses when", "boxed", "labelled", "optional"] {
        law!(rope_invariant)
            .plant(bug)
            .fails("Invariant failed.")
            .says("That value Rope { knots: 1, is_frayed: true }");
    }
}

#[derive(Debug, Default)]
struct Shared {
    token: Rc<()>,
    was_shared: bool,
    is_broken: bool,
}

#[autotest(cases = 100)]
#[invariant(|shared| !shared.is_broken)]
impl Shared {
    fn share(&mut self) -> Self {
        self.was_shared = true;
        Self { token: self.token.clone(), ..Self::default() }
    }

    fn write(&mut self) {
        self.is_broken = planted("last holder") && self.was_shared && Rc::strong_count(&self.token) == 1;
    }
}

#[test]
fn a_judged_value_is_still_dropped_at_once() {
    law!(shared_invariant).plant("last holder").fails("Invariant failed.").calls(&["share()", "write()"]);
}

#[derive(Debug, Default)]
struct Draft(u8);

#[autotest(cases = 100)]
#[invariant(|draft| draft.0 < 10, except(scribble))]
impl Draft {
    fn scribble(&mut self) -> Self {
        Self(99)
    }

    fn swap(&mut self, other: &mut Self) {
        self.0 = other.0.wrapping_add(1) % 10;
    }
}

#[test]
fn a_law_with_exceptions_leaves_other_values_alone() {
    law!(draft_invariant).passes();
}
