//! It stands for a dependency, and knows nothing of autotest.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Condvar, LazyLock, Mutex};

pub fn planted() -> bool {
    static IS_PLANTED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("PLANTED").is_some());
    *IS_PLANTED
}

#[derive(Debug, Default)]
pub struct Tickets {
    is_busy: AtomicBool,
    visits: AtomicU32,
    last: Mutex<u32>,
}

impl Tickets {
    pub fn issue(&self) -> u32 {
        // A call that is held up inside must not leave the others spinning for ever.
        while self.is_busy.swap(true, SeqCst) {}
        self.visits.fetch_add(1, SeqCst);
        self.is_busy.store(false, SeqCst);
        // A thousand operations that no other call has to do with.
        let own = [(); 2].map(|()| AtomicU32::new(0));
        (0..1000).for_each(|round| _ = std::hint::black_box(&own)[round % 2].fetch_add(1, SeqCst));
        let mut last = self.last.lock().unwrap();
        let next = *last + 1;
        if planted() {
            drop(last);
            last = self.last.lock().unwrap();
        }
        *last = next;
        next
    }
}

#[derive(Debug, Default)]
pub struct Door {
    pub is_open: AtomicBool,
    latch: Mutex<()>,
    opening: Condvar,
}

impl Door {
    pub fn open(&self) {
        let _latch = (!planted()).then(|| self.latch.lock().unwrap());
        self.is_open.store(true, SeqCst);
        self.opening.notify_all();
    }

    pub fn enter(&self) {
        drop(self.opening.wait_while(self.latch.lock().unwrap(), |()| !self.is_open.load(SeqCst)));
    }
}

/// Whether the `bid` is higher than any before.
pub fn outbids(highest: &AtomicU32, bid: u32) -> bool {
    let before = highest.load(SeqCst);
    let replaced = highest.fetch_max(bid, SeqCst);
    bid > if planted() { before } else { replaced }
}
