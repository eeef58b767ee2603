//! Lost update
//!
//! A counter is loaded, and then stored.

use crate::FIXED;
use crate::tool::scenario;
use crate::tool::sync::atomic::{AtomicU64, Ordering::SeqCst};

#[derive(Debug, Default)]
pub struct Traffic {
    bytes: AtomicU64,
}

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", linearizable(name = "by_autotest"))]
impl Traffic {
    pub fn record(&self, bytes: u16) {
        if *FIXED {
            self.bytes.fetch_add(bytes.into(), SeqCst);
        } else {
            self.bytes.store(self.bytes.load(SeqCst) + u64::from(bytes), SeqCst);
        }
    }

    pub fn total(&self) -> u64 {
        self.bytes.load(SeqCst)
    }
}

scenario! {
    let traffic = Traffic::default();
    thread::scope(|scope| {
        scope.spawn(|| traffic.record(1));
        scope.spawn(|| traffic.record(2));
    });
    assert_eq!(traffic.total(), 3);
}
