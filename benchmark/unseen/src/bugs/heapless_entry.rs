//! heapless 0.7.17: inserting at a vacant entry can give another key's value
//!
//! Fixed in 0.8.0. Its changelog: "Fixed IndexMap entry API returning wrong slot after an insert on vacant entry".

use heapless::{Entry, FnvIndexMap};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default)]
pub struct Tally {
    map: FnvIndexMap<u32, u32, 16>,
    model: BTreeMap<u32, u32>,
}

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", invariant(Self::holds, name = "by_autotest"))]
impl Tally {
    pub fn count(&mut self, key: u32) {
        let count = match self.map.entry(key) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => entry.insert(0),
        };
        // A full map refuses a new key.
        if let Ok(count) = count {
            *count += 1;
            *self.model.entry(key).or_default() += 1;
        }
    }

    pub fn remove(&mut self, key: u32) {
        self.map.remove(&key);
        self.model.remove(&key);
    }

    pub fn holds(&self) -> bool {
        self.map.len() == self.model.len() && self.model.iter().all(|(key, count)| self.map.get(key) == Some(count))
    }
}

crate::peers::operations!(Tally: count(key: u32), remove(key: u32));
