//! cached 0.46.0: `#[once]` with `sync_writes` deadlocks when its value has expired
//!
//! Fixed in 0.46.1, with cached_proc_macro 0.18.1. Its changelog: "Fix #once sync_writes bug causing a deadlock after
//! ttl expiry".

use autotest::prelude::*;
use cached::proc_macro::once;
use std::time::{Duration, Instant};

#[once(time = 60, sync_writes = true)]
fn loaded_at() -> Instant {
    Instant::now()
}

#[derive(Debug, Default)]
pub struct Reader {
    age: Duration,
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Reader {
    pub fn read(&mut self) {
        self.age = Instant::now().saturating_duration_since(loaded_at());
    }

    fn holds(&self) -> bool {
        self.age <= Duration::from_secs(60)
    }
}

/// The same with a period of one second, the least that the attribute takes.
#[cfg(feature = "peers")]
#[derive(Default)]
struct QuickReader {
    age: Duration,
}

#[cfg(feature = "peers")]
impl QuickReader {
    /// A peer would hang with the call, so it gets a timeout, which panics.
    fn read(&mut self) {
        #[once(time = 1, sync_writes = true)]
        fn loaded_at() -> Instant {
            Instant::now()
        }
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(Instant::now().saturating_duration_since(loaded_at())));
        self.age = receiver.recv_timeout(Duration::from_millis(500)).unwrap();
    }

    fn sleep(&mut self, percent: u32) {
        std::thread::sleep(Duration::from_secs(1) * percent / 100);
    }

    fn holds(&self) -> bool {
        self.age <= Duration::from_secs(1)
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(QuickReader: read(), sleep(percent: u32 = 0..=200));
