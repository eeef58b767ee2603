//! Laws on code that gives other ids, times and orders in each run.

mod functions;
mod overlap;
mod states;

use std::hash::{BuildHasher, RandomState};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u64);

fn fresh_id() -> Id {
    Id(RandomState::new().hash_one(()))
}
