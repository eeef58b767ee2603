//! ttl_cache 0.5.0: `entry` gives a value that has expired
//!
//! Fixed in 0.5.1, whose one change to the code is that `entry` first removes an expired value. It has no changelog.

use super::scaled;
#[cfg(feature = "peers")]
use crate::peers::Sleep;
use autotest::prelude::*;
use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, Instant};
use ttl_cache::{Entry, TtlCache};

const LIFE: Duration = Duration::from_secs(60);

pub struct Keys {
    cache: TtlCache<u8, ()>,
    inserted: BTreeMap<u8, Instant>,
    gave_expired: bool,
}

impl Default for Keys {
    fn default() -> Self {
        Self { cache: TtlCache::new(16), inserted: BTreeMap::new(), gave_expired: false }
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inserted.fmt(formatter)
    }
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Keys {
    pub fn insert(&mut self, #[with(0..=3)] key: u8) {
        self.cache.insert(key, (), scaled(LIFE));
        self.inserted.insert(key, Instant::now());
    }

    pub fn get(&mut self, #[with(0..=3)] key: u8) {
        self.gave_expired |= self.has_expired(key) && self.cache.get(&key).is_some();
    }

    pub fn entry(&mut self, #[with(0..=3)] key: u8) {
        self.gave_expired |= self.has_expired(key) && matches!(self.cache.entry(key), Entry::Occupied(_));
    }

    fn has_expired(&self, key: u8) -> bool {
        self.inserted.get(&key).is_none_or(|inserted| inserted.elapsed() > scaled(LIFE))
    }

    fn holds(&self) -> bool {
        !self.gave_expired
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(
    Keys: insert(key: u8 = 0..=3), get(key: u8 = 0..=3), entry(key: u8 = 0..=3), sleep(percent: u32 = 0..=200)
);
