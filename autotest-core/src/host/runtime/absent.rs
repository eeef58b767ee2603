//! Stands in for the tokio runtime in builds without it. No value of it exists.

use std::time::Duration;

pub(crate) enum Runtime {}

pub(crate) fn is_in_task() -> bool {
    false
}

impl Runtime {
    pub(crate) fn new(_: Duration) -> Result<Self, String> {
        Err("`runtime = tokio` needs a cargo feature: `cargo add autotest --dev --features tokio`".to_owned())
    }

    pub(super) fn enter(&self) -> &Self {
        self
    }

    pub(crate) fn now(&self) -> Duration {
        match *self {}
    }

    pub(crate) fn take_pauses(&self) -> Vec<Duration> {
        match *self {}
    }

    pub(crate) fn cut_short_at(&self, _: Duration) {
        match *self {}
    }

    pub(crate) fn run_until(&self, _: Duration, _: &mut dyn FnMut(Duration) -> bool) {
        match *self {}
    }

    pub(super) fn block_on(&self, _: super::PinnedFuture<'_>) {
        match *self {}
    }
}
