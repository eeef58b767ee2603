//! The settings that hold for every law of a type.

use std::time::Duration;

#[derive(Debug, Clone, Copy, Default)]
pub struct Settings {
    pub cases: Option<u64>,
    pub steps: Option<usize>,
    pub timeout: Option<Duration>,
    pub extremes: Extremes,
    pub tokio: bool,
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
