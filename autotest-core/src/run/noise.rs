//! What a law has seen of noise, and whether that has left it anything to judge.

use crate::host::noise::{Outline, RERUNS};
use crate::plan::Vacancy;
use std::cell::{Cell, RefCell};

/// A law that has only now and then been left with nothing but noise is not vacuous for that.
const BLIND_ONE_IN: u64 = 10;

#[derive(Default)]
pub(crate) struct NoiseLog {
    is_seen: Cell<bool>,
    /// How many comparisons of two instances found them equal, and how many had nothing but noise to go by.
    equal: Cell<u64>,
    blind: Cell<u64>,
    example: RefCell<String>,
    /// One has had more to go by, beside the noise.
    has_judged: Cell<bool>,
}

impl NoiseLog {
    /// Whether two runs of the same calls have ever differed.
    pub(crate) fn is_seen(&self) -> bool {
        self.is_seen.get()
    }

    pub(crate) fn see(&self) {
        self.is_seen.set(true);
    }

    /// How often to make the calls again before a difference is blamed. Shrinking code without noise takes less.
    pub(super) fn reruns(&self, is_shrinking: bool) -> usize {
        if is_shrinking && !self.is_seen() { 1 } else { RERUNS }
    }

    pub(crate) fn add_equal(&self) {
        self.equal.set(self.equal.get() + 1);
    }

    /// Something besides noise has been compared.
    pub(crate) fn add_judged(&self) {
        self.has_judged.set(true);
    }

    /// Two instances were alike in what is `left`. Even without values that counts if it `rules_out` some state.
    pub(crate) fn add_alike(&self, left: &Outline, rules_out: impl FnOnce() -> bool) {
        if self.has_judged.get() || left.has_substance() || rules_out() {
            self.add_judged();
        } else {
            self.blind.set(self.blind.get() + 1);
            self.example.replace(left.to_string());
        }
    }

    pub(crate) fn gap(&self) -> Option<Vacancy> {
        let is_blind = !self.has_judged.get() && self.blind.get() * BLIND_ONE_IN > self.equal.get();
        is_blind.then(|| nothing_but_noise(&self.example.borrow()))
    }
}

/// The vacancy of a law that had only what is `left` to compare.
pub(crate) fn nothing_but_noise(left: &str) -> Vacancy {
    Vacancy::new(
        format!("all that it compares is noise, which differs between two runs of the same calls: {left}"),
        "Compare something that the calls decide, such as a count, or take ids and times as arguments.",
    )
}
