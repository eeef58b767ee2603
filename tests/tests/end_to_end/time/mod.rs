//! Virtual time, through a clock method and on tokio's paused clock.

mod clock;
mod late_retries;
mod tasks;
mod tokio_deadlines;
