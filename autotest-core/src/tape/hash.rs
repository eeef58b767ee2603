//! Hashes whose values never change. Replay tokens hold them, so they cannot come from a library that may.

const OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const PRIME: u64 = 0x0100_0000_01b3;

/// FNV-1a, finished so that every bit depends on every byte.
pub(crate) const fn of_bytes(bytes: &[u8]) -> u64 {
    let (mut hash, mut at) = (OFFSET, 0);
    while at < bytes.len() {
        hash = (hash ^ bytes[at] as u64).wrapping_mul(PRIME);
        at += 1;
    }
    combine(hash, 0)
}

/// Folds `next` into `hash`. The order of folding matters.
pub(crate) const fn combine(hash: u64, next: u64) -> u64 {
    let mixed = (hash ^ next).wrapping_add(OFFSET).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 32)
}

/// What a tape calls an operation, a variant, a parameter or a field: 30 bits, never zero.
pub const fn name(text: &str) -> u32 {
    match (of_bytes(text.as_bytes()) >> 34) as u32 {
        0 => 1,
        hash => hash,
    }
}
