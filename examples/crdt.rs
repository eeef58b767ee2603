//! Two replicated data types. One converges, and one diverges when two writers pick the same timestamp.
//!
//! Run it with `cargo test --example crdt -- --nocapture`.

use autotest::prelude::*;
use std::collections::BTreeMap;

/// A counter that only grows, with one count for each replica.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Counter {
    counts: BTreeMap<u8, u64>,
}

#[autotest]
#[monotonic(|c| c.counts.clone(), per_key, name = "counts_only_grow")]
impl Counter {
    #[ensures(|old, new| new.value() == old.value() + 1)]
    pub fn increment(&mut self, #[with(0..3)] replica: u8) {
        *self.counts.entry(replica).or_default() += 1;
    }

    /// `other` is built by calls of its own, so it is a state that a real replica can reach.
    #[idempotent]
    #[confluent]
    pub fn merge(&mut self, other: &Self) {
        for (&replica, &count) in &other.counts {
            let known = self.counts.entry(replica).or_default();
            *known = count.max(*known);
        }
    }

    pub fn value(&self) -> u64 {
        self.counts.values().sum()
    }
}

/// A value in which the last writer wins.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Register {
    text: String,
    written_at: u64,
}

#[autotest]
#[monotonic(|r| r.written_at, name = "time_moves_on")]
impl Register {
    pub fn write(&mut self, text: &str, now: u64) {
        self.merge(&Self { text: text.to_owned(), written_at: now });
    }

    /// The bug: nothing breaks a tie, so each replica keeps the write that reached it first.
    #[idempotent]
    #[confluent(should_fail)]
    pub fn merge(&mut self, other: &Self) {
        if other.written_at > self.written_at {
            self.clone_from(other);
        }
    }
}

fn main() {
    println!("This example is its tests: cargo test --example crdt -- --nocapture");
}
