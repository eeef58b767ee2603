//! Torn snapshot of a histogram (prometheus)
//!
//! A collection sees an observation in the count and in no bucket. After the entry for 0.10.0 in prometheus's
//! changelog, and the comment on `HistogramCore` in 0.14.0.

use crate::FIXED;
use crate::tool::scenario;
use crate::tool::sync::RwLock;
use crate::tool::sync::atomic::{AtomicU64, Ordering::SeqCst};

#[derive(Debug, Default)]
pub struct Histogram {
    count: AtomicU64,
    buckets: [AtomicU64; 2],
    collecting: RwLock<()>,
}

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", linearizable(name = "by_autotest"))]
impl Histogram {
    pub fn observe(&self, millis: u32) {
        let _shared = if *FIXED { Some(self.collecting.read().unwrap()) } else { None };
        self.count.fetch_add(1, SeqCst);
        self.buckets[usize::from(millis > 100)].fetch_add(1, SeqCst);
    }

    pub fn collect(&self) -> [u64; 3] {
        let _alone = if *FIXED { Some(self.collecting.write().unwrap()) } else { None };
        [self.count.load(SeqCst), self.buckets[0].load(SeqCst), self.buckets[1].load(SeqCst)]
    }
}

scenario! {
    let histogram = Histogram::default();
    thread::scope(|scope| {
        scope.spawn(|| histogram.observe(1));
        scope.spawn(|| assert!(matches!(histogram.collect(), [0, 0, 0] | [1, 1, 0])));
    });
}
