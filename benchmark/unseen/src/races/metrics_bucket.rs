//! metrics-util 0.20.1: a snapshot of a bucket misses the older values while a block is added
//!
//! Checked at 0.21.0, which links a new block to the older ones before it installs it, and not after.

use metrics_util::storage::AtomicBucket;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

#[derive(Debug, Default)]
pub struct Samples {
    bucket: AtomicBucket<u8>,
    recorded: AtomicUsize,
    fell_short: AtomicBool,
}

#[cfg_attr(feature = "autotest", autotest::autotest(concurrent))]
#[cfg_attr(feature = "autotest", invariant(Self::holds, name = "by_autotest"))]
impl Samples {
    pub fn record(&self, values: Vec<u8>) {
        for value in values {
            self.bucket.push(value);
            self.recorded.fetch_add(1, SeqCst);
        }
    }

    pub fn snapshot(&self) {
        let recorded = self.recorded.load(SeqCst);
        self.fell_short.fetch_or(self.bucket.data().len() < recorded, SeqCst);
    }

    /// A snapshot has all that was recorded before it began.
    fn holds(&self) -> bool {
        !self.fell_short.load(SeqCst)
    }
}

#[cfg(feature = "stress")]
#[test]
fn by_stress() {
    use crate::peers::stress::{repeat, together};
    repeat(|| {
        let samples = Samples::default();
        samples.record(vec![0; 64]);
        together([&|| samples.record(vec![0]), &|| samples.snapshot()]);
        samples.holds()
    });
}
