//! What the driver and the subjects share.

pub mod usage;

/// The variable that holds a peer's seed.
pub const SEED_VARIABLE: &str = "BENCHMARK_SEED";
/// The variable that replaces a peer's default number of cases.
pub const CASES_VARIABLE: &str = "BENCHMARK_CASES";
/// The variable that makes a peer search for this many milliseconds of CPU time.
pub const MILLIS_VARIABLE: &str = "BENCHMARK_MILLIS";
/// The variable that holds how many nanoseconds stand for a minute, for a peer that has to sleep.
pub const MINUTE_VARIABLE: &str = "BENCHMARK_MINUTE";
/// What a peer's test panics with when the law breaks, so that no other panic counts as a find.
pub const LAW_BROKE: &str = "the law broke";
