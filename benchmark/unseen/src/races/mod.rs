//! One race to a file, whose first line is its row in the benchmark's table.
//!
//! autotest gets a type around the unchanged crate, and a law. Only the stress loop's scenario names the calls that race.

pub mod async_channel_upgrade;
pub mod lasso_early_key;
pub mod lasso_two_keys;
pub mod metrics_bucket;
pub mod tokio_close;
