use autotest::prelude::*;
use std::alloc::{GlobalAlloc, Layout, System};

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

/// A call that was held up with this lock would hang the engine.
struct Locking(AtomicBool);

#[global_allocator]
static ALLOCATOR: Locking = Locking(AtomicBool::new(false));

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Locking {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        while self.0.swap(true, SeqCst) {}
        let block = unsafe { System.alloc(layout) };
        self.0.store(false, SeqCst);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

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
        locks::outbids(&self.0, *std::hint::black_box(Box::new(bid)))
    }
}
