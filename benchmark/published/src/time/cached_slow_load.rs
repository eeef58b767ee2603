//! cached 2.0.2: the time that a value takes to load comes off its life
//!
//! Fixed in 3.0.0. Its changelog: "TTL expiry is anchored after the value factory resolves on every get-or-set path".

use super::scaled;
#[cfg(feature = "peers")]
use crate::peers::Sleep;
use autotest::prelude::*;
use cached_2::{Cached, LruTtlCache};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const LIFE: Duration = Duration::from_secs(60);
const TIME_TO_LOAD: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub struct Loads {
    cache: LruTtlCache<u8, ()>,
    loaded: BTreeMap<u8, Instant>,
    loaded_too_soon: bool,
}

impl Default for Loads {
    fn default() -> Self {
        let cache = LruTtlCache::builder().max_size(16).ttl(scaled(LIFE)).build().unwrap();
        Self { cache, loaded: BTreeMap::new(), loaded_too_soon: false }
    }
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Loads {
    pub fn get_or_load(&mut self, #[with(0..=3)] key: u8) {
        self.cache.cache_get_or_set_with(key, || {
            self.loaded_too_soon |= self.loaded.get(&key).is_some_and(|loaded| loaded.elapsed() < scaled(LIFE));
            std::thread::sleep(scaled(TIME_TO_LOAD));
            self.loaded.insert(key, Instant::now());
        });
    }

    fn holds(&self) -> bool {
        !self.loaded_too_soon
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(Loads: get_or_load(key: u8 = 0..=3), sleep(percent: u32 = 0..=200));
