//! Bugs that need time to pass, one to a file, whose first line is its row in the benchmark's table.
//!
//! The rules of `bugs` hold here too. A law must also hold on a real clock, which may jump between any two readings, so
//! a harness takes its own readings on the side of a call that favours the crate.

mod backoff_deadline;
mod cached_once;
mod cached_slow_load;
mod lru_time_cache_entry;
mod moka_reinsert;
mod ttl_cache_entry;

use std::time::Duration;

/// The time as it is or, for a peer that has to sleep through it, as much shorter as the driver asks.
pub fn scaled(time: Duration) -> Duration {
    #[cfg(feature = "peers")]
    {
        use std::sync::LazyLock;
        static MINUTE: LazyLock<Option<u32>> =
            LazyLock::new(|| std::env::var(autotest_benchmark::MINUTE_VARIABLE).ok()?.parse().ok());
        if let Some(nanoseconds) = *MINUTE {
            return time * nanoseconds / 60 / 1_000_000_000;
        }
    }
    time
}
