//! The values that later ones are often made from: those in the state, and those drawn earlier in the case.

use super::Chooser;
use crate::draw::siblings::Sibling;
use crate::host::scan::{Listener, Quoted};
use crate::tape::hash::{combine, of_bytes};
use std::any::TypeId;

/// How many of a case's numbers are kept, and how many of its strings.
const NUMBERS: usize = 64;
const STRINGS: usize = 24;

/// What was last seen in the state or in a result.
#[derive(Default)]
pub(in crate::draw) struct Seen {
    pub numbers: Vec<i128>,
    pub floats: Vec<f64>,
    /// The strings lie end to end in one buffer, as most are never asked for.
    text: String,
    ends: Vec<usize>,
}

impl Seen {
    pub(in crate::draw) fn clear(&mut self) {
        self.numbers.clear();
        self.floats.clear();
        self.text.clear();
        self.ends.clear();
    }

    /// One of the strings, which depends on `salt` and not on their order: a hash table shows them in none.
    pub(super) fn string(&self, salt: u64) -> Option<&str> {
        let mut start = 0;
        let strings = self.ends.iter().map(|&end| &self.text[std::mem::replace(&mut start, end)..end]);
        strings.max_by_key(|string| combine(of_bytes(string.as_bytes()), salt))
    }
}

impl Listener for Seen {
    fn integer(&mut self, number: i128) {
        self.numbers.push(number);
    }

    fn float(&mut self, float: f64) {
        if float.is_finite() {
            self.floats.push(float);
        }
    }

    fn quoted(&mut self, quoted: Quoted<'_>) {
        if !quoted.has_escapes {
            self.text.push_str(quoted.text);
            self.ends.push(self.text.len());
        }
    }
}

/// What the case has drawn so far.
#[derive(Default)]
pub(in crate::draw) struct SoFar {
    numbers: Vec<i128>,
    pub floats: Vec<f64>,
    pub waits: Vec<i128>,
    pub strings: Vec<String>,
    /// Whole values by their type and their place on the tape.
    pub values: Vec<(TypeId, usize)>,
    pub siblings: Vec<Sibling>,
    /// How many sets of siblings have been begun.
    pub families: usize,
}

impl SoFar {
    pub(super) fn clear(&mut self) {
        self.numbers.clear();
        self.floats.clear();
        self.waits.clear();
        self.strings.clear();
    }

    /// Forgets the values that stood on the tape from `at` on.
    pub(in crate::draw) fn forget_from(&mut self, at: usize) {
        self.values.truncate(self.values.iter().rposition(|value| value.1 < at).map_or(0, |last| last + 1));
        self.siblings.truncate(self.siblings.iter().rposition(|sibling| sibling.at < at).map_or(0, |last| last + 1));
    }

    pub(in crate::draw) fn add_number(&mut self, number: i128) {
        self.numbers.push(number);
    }

    pub(in crate::draw) fn add_float(&mut self, float: f64) {
        if self.floats.len() < NUMBERS {
            self.floats.push(float);
        }
    }

    /// The latest numbers, oldest first.
    pub(super) fn numbers(&self) -> &[i128] {
        self.latest(NUMBERS)
    }

    pub(super) fn latest(&self, most: usize) -> &[i128] {
        let all: &[i128] = &self.numbers;
        if all.len() > most { &all[all.len() - most..] } else { all }
    }
}

impl Chooser {
    pub(in crate::draw) fn remember_string(&mut self, string: &str) {
        match self.earlier.strings.len() {
            _ if string.is_empty() => {}
            ..STRINGS => self.earlier.strings.push(string.to_owned()),
            _ => string.clone_into(&mut self.earlier.strings[self.rng.below(STRINGS)]),
        }
    }
}
