//! Which atomics are the global allocator's. No call is held up at those, as the engine needs the allocator too.

use std::cell::Cell;
use std::hint::black_box;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// An allocator may have a lock for each size of block.
const SIZES: std::ops::Range<u32> = 0..21;

/// Places that are not taken hold zero. It cannot be a `Vec`, as it is filled from inside the allocator.
static ADDRESSES: [AtomicUsize; 128] = [const { AtomicUsize::new(0) }; 128];

thread_local!(static IS_PROBING: Cell<bool> = const { Cell::new(false) });

extern "C" fn note(address: usize, _writes: bool) {
    if IS_PROBING.get() && !owns(address) {
        ADDRESSES.iter().find(|place| place.load(Relaxed) == 0).inspect(|place| place.store(address, Relaxed));
    }
}

/// Uses the allocator in each way, once `watch` has the atomic operations told to the function that it is given.
pub(super) fn probe(watch: impl FnOnce(extern "C" fn(usize, bool))) {
    static PROBE: Once = Once::new();
    PROBE.call_once(|| {
        watch(note);
        IS_PROBING.set(true);
        for size in SIZES.map(|power| 1 << power) {
            black_box(&mut vec![0_u8; size]).reserve(size);
            black_box(Vec::<u8>::with_capacity(size));
        }
        IS_PROBING.set(false);
    });
}

pub(super) fn owns(address: usize) -> bool {
    ADDRESSES.iter().map(|place| place.load(Relaxed)).take_while(|&known| known != 0).any(|known| known == address)
}
