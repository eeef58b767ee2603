use autotest::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

#[derive(Debug, Default)]
struct Hall(locks::Door);

#[autotest]
#[linearizable(name = "lets_all_in")]
impl Hall {
    pub fn open(&self) {
        self.0.open();
    }

    #[requires(|hall| hall.0.is_open.load(SeqCst), waits)]
    pub fn enter(&self) {
        self.0.enter();
    }
}

#[derive(Debug, Default)]
struct Lot(AtomicU32);

#[autotest]
#[linearizable(name = "has_one_leader")]
impl Lot {
    pub fn bid(&self, bid: u32) -> bool {
        locks::outbids(&self.0, bid)
    }
}
