//! Repeats a scenario on real threads, and leaves the schedule to the operating system.

use super::settings;
use autotest_benchmark::LAW_BROKE;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::{panic, thread};

/// The scenario says whether the law held. A panic in it is a find too.
pub fn repeat(scenario: fn() -> bool) {
    for _ in 0..settings::tries(2000) {
        assert!(panic::catch_unwind(scenario).unwrap_or(false), "{LAW_BROKE}");
    }
}

/// Makes each call on a thread of its own, and gives their results.
pub fn together<T: Send, const N: usize>(calls: [&(dyn Fn() -> T + Sync); N]) -> [T; N] {
    let missing = &AtomicUsize::new(N);
    thread::scope(|scope| {
        let threads = calls.map(|call| {
            scope.spawn(move || {
                missing.fetch_sub(1, SeqCst);
                // A `Barrier` wakes its threads one by one, too far apart.
                while missing.load(SeqCst) > 0 {
                    thread::yield_now();
                }
                call()
            })
        });
        threads.map(|thread| thread.join().unwrap())
    })
}
