//! A library that is valid in every edition before 2024, with each kind of declaration.

#![deny(warnings)]

#[macro_use]
extern crate autotest;

use std::collections::BTreeSet;

mod words;

const LIMIT: u8 = 9;

fn gen(level: u8) -> bool {
    level <= LIMIT
}

#[derive(Debug, Clone, PartialEq, Generate)]
pub enum Event {
    Raised(#[with(0..=LIMIT)] u8),
    Lowered(u8),
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Dial {
    gen: u32,
    level: u8,
}

#[autotest(export)]
#[invariant(|dial| gen(dial.level), name = "gen")]
#[monotonic(|dial| dial.gen)]
#[lawful(Eq, Clone)]
impl Dial {
    #[idempotent(|dial| dial.level)]
    #[ensures(|_, new| new.level == gen)]
    pub fn set(&mut self, #[with(0..=LIMIT)] gen: u8) {
        self.level = gen;
        self.gen += 1;
    }

    #[atomic]
    #[conserves(|dial| dial.gen)]
    pub fn gen(&mut self, by: u8) -> Result<(), ()> {
        self.level = self.level.checked_sub(by).ok_or(())?;
        Ok(())
    }
}

#[derive(Debug, Default)]
pub struct Safe(bool);

/// Only the constants of the helper lead to the word.
#[autotest]
#[invariant(|safe| !safe.0, should_fail)]
impl Safe {
    pub fn say(&mut self, word: &str) {
        self.0 |= words::is_the_word(word);
    }
}

#[derive(Debug, Default)]
pub struct Log(Vec<Event>);

#[autotest(events = |log| log.0.iter())]
#[never(Event::Lowered(_) => Event::Raised(9), should_fail)]
impl Log {
    pub fn note(&mut self, event: Event) {
        self.0.push(event)
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Bag(BTreeSet<u8>);

#[autotest]
#[mirrors(BTreeSet<u8>)]
impl Bag {
    #[confluent]
    pub fn insert(&mut self, item: u8) -> bool {
        self.0.insert(item)
    }

    #[mirrors(|set| set.iter().cloned(), unordered)]
    pub fn items(&self) -> Vec<u8> {
        self.0.iter().rev().cloned().collect()
    }
}

#[derive(Debug, Default)]
pub struct Counter(::std::sync::Mutex<u32>);

#[autotest]
#[linearizable]
impl Counter {
    pub fn next(&self) -> u32 {
        let mut count = self.0.lock().unwrap();
        assert!(*count < u32::MAX);
        *count += 1;
        *count
    }
}

#[may_fail(())]
pub fn fetch(key: u8) -> Result<u8, ()> {
    Ok(key)
}

#[idempotent]
pub fn clamped(level: u8) -> u8 {
    level.min(LIMIT)
}

#[property]
fn halving_never_grows(gen: u8) -> bool {
    gen / 2 <= gen
}
