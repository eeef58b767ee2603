//! A library without `std` that names autotest only under `cfg(test)`.

#![no_std]
#![deny(warnings)]

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(test, derive(autotest::Generate))]
pub struct Thermostat {
    #[cfg_attr(test, with(5..=30))]
    target: u8,
}

#[cfg_attr(test, autotest::autotest, invariant(|t| t.target <= 30))]
impl Thermostat {
    #[cfg_attr(test, idempotent)]
    pub fn set(&mut self, #[cfg_attr(test, with(0..=99))] target: u8) {
        self.target = limited(target);
    }

    pub fn program(&mut self, name: &str, steps: &[u8], _: impl AsRef<str>) {
        self.set(steps.get(name.len()).copied().unwrap_or(20));
    }
}

#[cfg_attr(test, autotest::idempotent)]
pub fn limited(target: u8) -> u8 {
    target.min(30)
}
