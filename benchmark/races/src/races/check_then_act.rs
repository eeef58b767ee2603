//! Check, then act, on a map (cached)
//!
//! Two callers miss one key, and both put it in the order of eviction. After the entry for 0.6.1 in cached's changelog.

use crate::FIXED;
use crate::tool::scenario;
use crate::tool::sync::Mutex;
use std::collections::{BTreeMap, VecDeque};

const CAPACITY: usize = 4;

#[derive(Debug, Default)]
struct Entries {
    values: BTreeMap<u32, u32>,
    oldest_first: VecDeque<u32>,
}

impl Entries {
    fn set(&mut self, key: u32, value: u32) {
        if self.values.insert(key, value).is_none() || !*FIXED {
            self.oldest_first.push_back(key);
        }
        if self.oldest_first.len() > CAPACITY {
            self.values.remove(&self.oldest_first.pop_front().unwrap());
        }
    }

    fn is_in_step(&self) -> bool {
        self.values.len() == self.oldest_first.len()
    }
}

#[derive(Debug, Default)]
pub struct Memo {
    entries: Mutex<Entries>,
}

#[cfg_attr(feature = "autotest", autotest::autotest(concurrent))]
#[cfg_attr(feature = "autotest", invariant(|m| m.entries.lock().unwrap().is_in_step(), name = "by_autotest"))]
impl Memo {
    pub fn root(&self, number: u32) -> u32 {
        if let Some(&known) = self.entries.lock().unwrap().values.get(&number) {
            return known;
        }
        let root = number.isqrt();
        self.entries.lock().unwrap().set(number, root);
        root
    }
}

scenario! {
    let memo = Memo::default();
    thread::scope(|scope| {
        scope.spawn(|| memo.root(9));
        scope.spawn(|| memo.root(9));
    });
    assert!(memo.entries.lock().unwrap().is_in_step());
}
