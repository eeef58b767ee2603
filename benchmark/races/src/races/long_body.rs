//! A short gap in a long body
//!
//! A batch takes its number in two steps, after 40 sound updates and before 20 more.

use crate::FIXED;
use crate::tool::scenario;
use crate::tool::sync::atomic::{AtomicU32, Ordering::SeqCst};

#[derive(Debug, Default)]
pub struct Importer {
    rows: AtomicU32,
    batches: AtomicU32,
    notices: AtomicU32,
}

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", linearizable(name = "by_autotest"))]
impl Importer {
    pub fn import(&self) -> u32 {
        for _ in 0..40 {
            self.rows.fetch_add(1, SeqCst);
        }
        let number = if *FIXED {
            self.batches.fetch_add(1, SeqCst)
        } else {
            self.batches.swap(self.batches.load(SeqCst) + 1, SeqCst)
        };
        for _ in 0..20 {
            self.notices.fetch_add(1, SeqCst);
        }
        number
    }
}

scenario! {
    let importer = Importer::default();
    thread::scope(|scope| {
        scope.spawn(|| importer.import());
        scope.spawn(|| importer.import());
    });
    assert_eq!(importer.batches.load(SeqCst), 2);
}
