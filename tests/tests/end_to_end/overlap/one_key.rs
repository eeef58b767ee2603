//! A race that takes four calls about one key, and a switch at one `.await`.

use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeMap;
use tokio::sync::Mutex;

#[derive(Debug, Default)]
struct Prices {
    table: Mutex<BTreeMap<u16, u16>>,
    cache: Mutex<BTreeMap<u16, u16>>,
}

#[autotest(runtime = tokio, cases = 60, steps = 10)]
#[linearizable(name = "are_fresh")]
impl Prices {
    pub async fn price(&self, item: u16) -> Option<u16> {
        let mut cache = self.cache.lock().await;
        if let Some(&price) = cache.get(&item) {
            return Some(price);
        }
        let price = *self.table.lock().await.get(&item)?;
        if planted("fills late") {
            drop(cache);
            cache = self.cache.lock().await;
        }
        cache.insert(item, price);
        Some(price)
    }

    pub async fn reprice(&self, item: u16, price: u16) {
        let mut cache = self.cache.lock().await;
        self.table.lock().await.insert(item, price);
        cache.remove(&item);
    }
}

#[test]
fn a_stale_fill_of_a_cache_is_found() {
    let law = law!(prices_are_fresh).plant("fills late").set("AUTOTEST_CASES", "5000");
    law.fails("Linearizability failed.").says("reprice(0, 1)").says("price(0)");
}
