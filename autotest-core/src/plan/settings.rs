//! The settings that hold for every law of a type.

use std::time::Duration;

#[derive(Debug, Clone, Copy, Default)]
pub struct Settings {
    pub cases: Option<u64>,
    pub steps: Option<usize>,
    pub timeout: Option<Duration>,
    pub extremes: Extremes,
    pub tokio: bool,
    pub simulate: Option<bool>,
    pub power_loss: bool,
    pub disk_mib: Option<u64>,
    /// Its cases do have worlds, and waits on the clock of those alone.
    pub(crate) has_world: bool,
    pub(crate) has_waits: bool,
}

impl Settings {
    /// Whether the state can be seen at each instant of a wait, as no method of the type's makes the time pass.
    pub(crate) fn sees_into_waits(self) -> bool {
        self.tokio || self.has_waits
    }
}

/// What becomes of extreme numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Extremes {
    /// A case that overflows at one is set aside.
    #[default]
    Warn,
    Fail,
    /// None is drawn.
    Off,
}
