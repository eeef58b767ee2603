//! The operation that a peer gets in place of a virtual clock.

use crate::time::scaled;
use std::time::Duration;

pub trait Sleep {
    /// Really sleeps, for this share of a scaled minute.
    fn sleep(&mut self, percent: u32) {
        std::thread::sleep(scaled(Duration::from_secs(60)) * percent / 100);
    }
}

impl<T> Sleep for T {}
