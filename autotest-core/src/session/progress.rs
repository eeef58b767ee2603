//! Shows on a terminal that a long search or shrink is still going.

use super::environment::Terminals;
use super::outlet::aside;
use super::status::Status;
use crate::run::About;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// A run shows its progress once it has taken this long.
const QUIET_PERIOD: Duration = Duration::from_secs(2);
const REFRESH: Duration = Duration::from_millis(250);

/// A line on the terminal that a long run keeps up to date.
pub(super) struct ProgressLine {
    started: Instant,
    shown: Option<Instant>,
}

impl ProgressLine {
    pub(super) fn new() -> Self {
        Self { started: Instant::now(), shown: None }
    }

    pub(super) fn show(&mut self, about: &About, status: &Status) {
        let is_due = self.shown.map_or(self.started.elapsed() > QUIET_PERIOD, |shown| shown.elapsed() > REFRESH);
        if is_due && Terminals::of_the_tests().shows_progress {
            let doing = if status.is_shrinking.load(Relaxed) { "shrinking" } else { "searching" };
            let line = format!(
                "{:.40}: {doing}, {} cases in {}s",
                about.name,
                status.runs.load(Relaxed),
                self.started.elapsed().as_secs()
            );
            aside(&format!("\r\x1b[K{line}\r"));
            self.shown = Some(Instant::now());
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.shown.is_some() {
            aside("\x1b[K");
        }
    }
}
