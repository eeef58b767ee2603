//! A binary in which many imports and helpers serve the laws alone.

#![deny(warnings)]
#![forbid(unsafe_code)]

use autotest::{Generate, autotest, conserves, invariant, never_panics, property, transitions};
use std::cmp::Ordering::*;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

const LARGEST: i64 = 100;

fn amounts() -> RangeInclusive<i64> {
    0..=LARGEST
}

fn is_sane<T: Into<i64>>(balance: T, path: u8) -> bool {
    balance.into() >= path.into()
}

#[cfg(test)]
fn only_in_tests(ledger: &Ledger) -> bool {
    ledger.savings >= 0
}

#[derive(Debug, Clone, PartialEq, Generate)]
struct Ledger {
    #[with(amounts())]
    checking: i64,
    #[with(0..=0)]
    savings: i64,
}

impl Ledger {
    fn total(&self) -> i64 {
        self.checking + self.savings
    }
}

#[autotest]
#[invariant(|l| is_sane(l.checking, 0) && only_in_tests(l) && l.is_within(LARGEST))]
#[transitions(|l| l.savings.cmp(&0), Equal => Greater)]
impl Ledger {
    #[conserves(|l| l.total())]
    #[conserves(Self::total)]
    pub fn save(&mut self, #[with(amounts())] amount: i64) {
        let amount = amount.min(self.checking);
        (self.checking, self.savings) = (self.checking - amount, self.savings + amount);
    }

    fn is_within(&self, most: i64) -> bool {
        self.savings <= most
    }
}

#[never_panics]
fn halved(#[with(amounts())] amount: i64) -> i64 {
    amount / 2
}

#[property]
fn a_set_is_no_longer_than_its_list(path: Vec<u8>) -> bool {
    let deref = BTreeSet::from_iter(&path);
    deref.len() <= path.len()
}

fn main() {
    let mut ledger = Ledger { checking: 9, savings: 0 };
    ledger.save(halved(4));
    println!("the ledger holds {ledger:?}");
}
