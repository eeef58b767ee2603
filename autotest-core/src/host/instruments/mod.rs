//! What the compiler's instrumentation shows of the code, in a build that `cargo autotest` has made.
//!
//! That command links a small runtime into each binary, and compiles this crate without instrumentation and with the
//! `autotest_instrumented` cfg. In any other build, nothing here does anything.

mod allocator;
mod branches;
mod comparisons;
pub(crate) mod places;

pub(crate) use comparisons::Operands;

use std::cell::Cell;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

pub(crate) const ARE_PRESENT: bool = cfg!(autotest_instrumented);

/// What the runtime shares. `cargo-autotest/runtime/lib.rs` has the same layout.
#[repr(C)]
struct Instruments {
    /// A byte for each branch of the binary, which counts how often it was taken.
    first_counter: AtomicPtr<u8>,
    end_of_counters: AtomicPtr<u8>,
    /// Functions to call, or null.
    on_numbers: AtomicPtr<()>,
    on_bytes: AtomicPtr<()>,
    on_atomic: AtomicPtr<()>,
}

#[cfg(autotest_instrumented)]
fn linked() -> Option<&'static Instruments> {
    unsafe extern "C" {
        safe static __autotest_instruments: Instruments;
    }
    Some(&__autotest_instruments)
}

#[cfg(not(autotest_instrumented))]
fn linked() -> Option<&'static Instruments> {
    None
}

/// Has `act` told of each atomic operation before it is made: its address, and whether it may write.
pub(crate) fn watch_atomics(act: extern "C" fn(usize, bool)) {
    let Some(instruments) = linked() else { return };
    let watch = |act: extern "C" fn(usize, bool)| instruments.on_atomic.store(act as *mut (), Relaxed);
    allocator::probe(watch);
    watch(act);
}

thread_local!(static IS_UNWATCHED: Cell<bool> = const { Cell::new(false) });

/// Runs an operation on a `Condvar` of the engine's own, which the linker cannot tell from one of the code's.
pub(crate) fn unwatched<T>(operation: impl FnOnce() -> T) -> T {
    IS_UNWATCHED.set(true);
    let result = operation();
    IS_UNWATCHED.set(false);
    result
}

/// Whether an operation on this address is neither the engine's nor the allocator's.
pub(crate) fn is_of_the_code(address: usize) -> bool {
    !IS_UNWATCHED.get() && !allocator::owns(address)
}

/// A case begins. Its comparisons are noted only if they are `wanted`.
#[inline(always)]
pub(crate) fn begin_case(are_comparisons_wanted: bool) {
    if ARE_PRESENT {
        branches::begin_case();
        comparisons::begin_case(are_comparisons_wanted);
    }
}

/// A call begins, and lasts until the result is dropped. What a rerun does is no finding.
#[inline(always)]
pub(crate) fn begin_call(is_rerun: bool) -> Option<impl Sized> {
    if ARE_PRESENT {
        branches::begin_call(is_rerun);
        comparisons::begin_call(is_rerun)
    } else {
        None
    }
}

/// Adds what the calls of the case have done.
#[inline(always)]
pub(crate) fn end_case(branches: &mut Vec<u32>, comparisons: &mut Vec<Operands>) {
    if ARE_PRESENT {
        branches::end_case(branches);
        comparisons::end_case(comparisons);
    }
}
