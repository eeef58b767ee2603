//! lru_time_cache 0.9.0: `entry` panics if the value expires during the call
//!
//! Fixed in 0.10.0. Its changelog: "Fix edge cases related to time atomicity" and "Fix atomicity of insert on entry".

use super::scaled;
#[cfg(feature = "peers")]
use crate::peers::Sleep;
use autotest::prelude::*;
use lru_time_cache::LruCache;
use std::fmt;
use std::time::Duration;

const LIFE: Duration = Duration::from_secs(60);

pub struct Entries(LruCache<u8, u8>);

impl Default for Entries {
    fn default() -> Self {
        Self(LruCache::with_expiry_duration(scaled(LIFE)))
    }
}

impl fmt::Debug for Entries {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.0.peek_iter()).finish()
    }
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Entries {
    pub fn insert(&mut self, #[with(0..=3)] key: u8) {
        self.0.insert(key, key);
    }

    pub fn get(&mut self, #[with(0..=3)] key: u8) {
        self.0.get(&key);
    }

    pub fn or_insert(&mut self, #[with(0..=3)] key: u8) {
        self.0.entry(key).or_insert(key);
    }

    fn holds(&self) -> bool {
        self.0.peek_iter().all(|(key, value)| key == value)
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(
    Entries: insert(key: u8 = 0..=3), get(key: u8 = 0..=3), or_insert(key: u8 = 0..=3), sleep(percent: u32 = 0..=200)
);
