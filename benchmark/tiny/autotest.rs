//! The crate whose build is timed with autotest.

use autotest::prelude::*;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Meter {
    reading: u64,
}

#[autotest]
impl Meter {
    #[monotonic(|m| m.reading)]
    pub fn advance(&mut self, units: u8) {
        self.reading += u64::from(units);
    }
}
