//! cached 0.46.0: `#[once]` with `sync_writes` deadlocks when its value has expired
//!
//! Fixed in 0.46.1, with cached_proc_macro 0.18.1. Its changelog: "Fix #once sync_writes bug causing a deadlock after
//! ttl expiry".

use autotest::prelude::*;
use cached::proc_macro::once;

#[once(time = 60, sync_writes = true)]
fn setting() -> u8 {
    1
}

#[derive(Debug, Default)]
pub struct Reader {
    misread: bool,
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Reader {
    pub fn read(&mut self) {
        self.misread |= setting() != 1;
    }

    fn holds(&self) -> bool {
        !self.misread
    }
}

/// The attribute takes whole seconds, so one second is as far as its period scales down.
#[cfg(feature = "peers")]
#[derive(Default)]
struct QuickReader(Reader);

#[cfg(feature = "peers")]
impl QuickReader {
    /// A peer would hang with the call, so it is given a timeout.
    fn read(&mut self) {
        #[once(time = 1, sync_writes = true)]
        fn setting() -> u8 {
            1
        }
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(setting()));
        self.0.misread |= receiver.recv_timeout(std::time::Duration::from_millis(500)) != Ok(1);
    }

    fn sleep(&mut self, percent: u32) {
        std::thread::sleep(std::time::Duration::from_secs(1) * percent / 100);
    }

    fn holds(&self) -> bool {
        self.0.holds()
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(QuickReader: read(), sleep(percent: u32 = 0..=200));
