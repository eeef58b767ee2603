//! Repeats a scenario on real threads, and leaves the schedule to the operating system.

pub use pollster::block_on;
pub use shuttle_tokio::sync as async_sync;
pub use std::sync;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const ROUNDS: usize = 2000;
/// A round takes well under a millisecond.
const HANG: Duration = Duration::from_millis(500);

pub fn repeat(scenario: fn()) {
    static BEGUN: AtomicUsize = AtomicUsize::new(0);
    let (tell, told) = mpsc::channel();
    std::thread::spawn(move || {
        while BEGUN.fetch_add(1, Relaxed) < ROUNDS {
            scenario();
        }
        tell.send(())
    });
    loop {
        let begun = BEGUN.load(Relaxed);
        match told.recv_timeout(HANG) {
            Ok(()) => return,
            Err(RecvTimeoutError::Timeout) => assert!(BEGUN.load(Relaxed) > begun, "deadlock! a round never ended"),
            Err(RecvTimeoutError::Disconnected) => panic!("a round failed"),
        }
    }
}

/// Scoped threads that set off together. Otherwise each would end before the next had been started.
pub mod thread {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    pub struct Scope<'scope, 'env> {
        threads: &'scope std::thread::Scope<'scope, 'env>,
        /// How many threads, the one that spawns included, are not yet at the start.
        missing: &'scope AtomicUsize,
    }

    impl<'scope> Scope<'scope, '_> {
        pub fn spawn<T: Send + 'scope>(&self, work: impl FnOnce() -> T + Send + 'scope) {
            let missing = self.missing;
            missing.fetch_add(1, SeqCst);
            self.threads.spawn(move || {
                missing.fetch_sub(1, SeqCst);
                // A `Barrier` wakes its threads one by one, too far apart.
                while missing.load(SeqCst) > 0 {
                    std::thread::yield_now();
                }
                work()
            });
        }
    }

    pub fn scope<'env>(spawn_all: impl for<'scope> FnOnce(&Scope<'scope, 'env>)) {
        static MISSING: AtomicUsize = AtomicUsize::new(0);
        MISSING.store(1, SeqCst);
        std::thread::scope(|threads| {
            spawn_all(&Scope { threads, missing: &MISSING });
            MISSING.fetch_sub(1, SeqCst);
        });
    }
}

macro_rules! scenario {
    ($($body:tt)*) => {
        #[test]
        fn by_stress() {
            use crate::tool::thread;
            crate::tool::repeat(|| { $($body)* });
        }
    };
}
pub(crate) use scenario;
