//! Virtual time, through a clock method and on tokio's paused clock.

mod clock;
mod late_retries;
mod task_endings;
mod tasks;
mod threads;
mod tokio_deadlines;
