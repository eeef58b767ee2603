//! Async: a lock given up before the write (moka)
//!
//! The next caller is let in before the new value is stored, and computes from the old one. After the regression test
//! `tests/and_compute_with_race.rs` in moka 0.12.16.

use crate::FIXED;
use crate::tool::async_sync::{Mutex, RwLock};
use crate::tool::scenario;
use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub struct Counters {
    computing: Mutex<()>,
    values: RwLock<BTreeMap<u32, u64>>,
}

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", linearizable(name = "by_autotest"))]
impl Counters {
    pub async fn increment(&self, key: u32) {
        let turn = self.computing.lock().await;
        let next = self.get(key).await + 1;
        if !*FIXED {
            drop(turn);
        }
        self.values.write().await.insert(key, next);
    }

    pub async fn get(&self, key: u32) -> u64 {
        self.values.read().await.get(&key).copied().unwrap_or(0)
    }
}

scenario! {
    use crate::tool::block_on;
    let counters = Counters::default();
    thread::scope(|scope| {
        scope.spawn(|| block_on(counters.increment(1)));
        scope.spawn(|| block_on(counters.increment(1)));
    });
    assert_eq!(block_on(counters.get(1)), 2);
}
