//! Lost wake-up in lazy initialisation
//!
//! A second caller finds no value, and the first announces it before the second has begun to wait.

use crate::FIXED;
use crate::tool::scenario;
use crate::tool::sync::atomic::{AtomicBool, Ordering::SeqCst};
use crate::tool::sync::{Condvar, Mutex};

#[derive(Debug, Default)]
pub struct Settings {
    is_claimed: AtomicBool,
    port: Mutex<Option<u16>>,
    loaded: Condvar,
}

#[cfg_attr(feature = "autotest", autotest::autotest(concurrent))]
#[cfg_attr(feature = "autotest", never_panics(name = "by_autotest"))]
impl Settings {
    pub fn port(&self) -> u16 {
        if !self.is_claimed.swap(true, SeqCst) {
            *self.port.lock().unwrap() = Some(8080);
            self.loaded.notify_all();
        }
        if let Some(port) = *self.port.lock().unwrap() {
            return port;
        }
        let mut port = self.port.lock().unwrap();
        if !*FIXED || port.is_none() {
            port = self.loaded.wait(port).unwrap();
        }
        while port.is_none() {
            port = self.loaded.wait(port).unwrap();
        }
        port.unwrap()
    }
}

scenario! {
    let settings = Settings::default();
    thread::scope(|scope| {
        scope.spawn(|| settings.port());
        scope.spawn(|| settings.port());
    });
}
