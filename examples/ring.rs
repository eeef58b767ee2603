//! A ring buffer that is checked against `VecDeque`, and a key whose hash disagrees with its `==`.
//!
//! Run it with `cargo test --example ring -- --nocapture`.

use autotest::prelude::*;
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

/// A queue of at most `N` items that never allocates.
#[derive(Debug)]
pub struct Ring<T, const N: usize> {
    slots: [Option<T>; N],
    head: usize,
    len: usize,
}

#[autotest(T = u8, N = 4)]
#[mirrors(VecDeque<T>, except(newest_first), name = "is_a_queue")]
#[mirrors(VecDeque<T>, should_fail, name = "is_one_in_reverse_too")]
impl<T, const N: usize> Ring<T, N> {
    pub fn empty() -> Self {
        Self { slots: std::array::from_fn(|_| None), head: 0, len: 0 }
    }

    /// The model has no limit, so it is told of one.
    #[mirrors(|queue| if queue.len() < N { Ok(queue.push_back(item)) } else { Err(item) })]
    pub fn offer(&mut self, item: T) -> Result<(), T> {
        if self.len == N {
            return Err(item);
        }
        self.slots[(self.head + self.len) % N] = Some(item);
        self.len += 1;
        Ok(())
    }

    pub fn pop_front(&mut self) -> Option<T> {
        let item = self.slots[self.head].take()?;
        (self.head, self.len) = ((self.head + 1) % N, self.len - 1);
        Some(item)
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        if index < self.len { self.slots[(self.head + index) % N].as_ref() } else { None }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        (0..self.len).filter_map(|index| self.get(index))
    }

    /// The bug: once the ring has wrapped, the last slot does not hold the newest item.
    #[mirrors(|queue| queue.iter().rev())]
    pub fn newest_first(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().rev().flatten()
    }
}

/// The name of a header, which is the same in any letter case.
#[derive(Debug, Clone, Eq)]
pub struct Header(String);

#[autotest]
#[lawful(Eq, Clone, name = "compares_well")]
#[lawful(Hash, should_fail, name = "is_a_key")]
impl Header {
    pub fn new(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl PartialEq for Header {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

/// The bug: a map holds `Host` and `host` as two keys.
impl Hash for Header {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

fn main() {
    println!("This example is its tests: cargo test --example ring -- --nocapture");
}
