//! What the driver tells a peer.

use autotest_benchmark::MILLIS_VARIABLE;

#[cfg(any(feature = "libfuzzer", feature = "proptest"))]
pub fn seed() -> u64 {
    std::env::var(autotest_benchmark::SEED_VARIABLE).map_or(1, |seed| seed.parse().expect("the seed is a number"))
}

/// How many tries to make. The driver ends a search with a signal, while a run by hand has to end by itself.
pub fn tries(by_hand: u32) -> u32 {
    if std::env::var_os(MILLIS_VARIABLE).is_some() { i32::MAX as u32 } else { by_hand }
}
