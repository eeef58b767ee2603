//! moka 0.12.14: a value that replaces an expired one never expires
//!
//! Fixed in 0.12.15. Recorded in that release as the test `test_expire_after_create_only_no_stale_entries`.

use super::scaled;
#[cfg(feature = "peers")]
use crate::peers::Sleep;
use autotest::prelude::*;
use moka::Expiry;
use moka::sync::Cache;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const LIFE: Duration = Duration::from_secs(60);

struct Life;

impl Expiry<u8, ()> for Life {
    fn expire_after_create(&self, _: &u8, (): &(), _: Instant) -> Option<Duration> {
        Some(scaled(LIFE))
    }
}

#[derive(Debug)]
pub struct Keys {
    cache: Cache<u8, ()>,
    inserted: BTreeMap<u8, Instant>,
    gave_expired: bool,
}

impl Default for Keys {
    fn default() -> Self {
        Self { cache: Cache::builder().expire_after(Life).build(), inserted: BTreeMap::new(), gave_expired: false }
    }
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Keys {
    pub fn insert(&mut self, #[with(0..=3)] key: u8) {
        self.cache.insert(key, ());
        self.inserted.insert(key, Instant::now());
    }

    pub fn get(&mut self, #[with(0..=3)] key: u8) {
        let expired = self.inserted.get(&key).is_none_or(|inserted| inserted.elapsed() > scaled(LIFE));
        self.gave_expired |= self.cache.get(&key).is_some() && expired;
    }

    fn holds(&self) -> bool {
        !self.gave_expired
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(Keys: insert(key: u8 = 0..=3), get(key: u8 = 0..=3), sleep(percent: u32 = 0..=200));
