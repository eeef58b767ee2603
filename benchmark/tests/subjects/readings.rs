//! What a subject's process measures about itself.

use autotest_benchmark::usage;
use std::sync::OnceLock;
use std::time::Duration;

// An atomic would cost as much as a whole call of the hand loop, and so flatter every ratio.
static mut COUNT: u64 = 0;
static STARTED: OnceLock<Duration> = OnceLock::new();
static FIRST_FAILURE: OnceLock<(u64, Duration)> = OnceLock::new();

/// Counts one call, event or evaluation.
#[inline(always)]
pub fn count() {
    // SAFETY: a process runs one subject, and every tool calls it from one thread at a time.
    unsafe { COUNT += 1 }
}

/// Counts one evaluation of a property, and passes its verdict on.
pub fn verdict(holds: bool) -> bool {
    count();
    if !holds {
        FIRST_FAILURE.get_or_init(now);
    }
    holds
}

fn now() -> (u64, Duration) {
    // SAFETY: as in `count`.
    (unsafe { COUNT }, usage::own_cpu_time())
}

/// No test can do this: beside another, a law would run in a child process.
#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
static BEFORE_MAIN: extern "C" fn() = start;

extern "C" fn start() {
    STARTED.get_or_init(usage::own_cpu_time);
    // SAFETY: the function has the signature that C expects.
    unsafe { libc::atexit(print) };
}

extern "C" fn print() {
    let (count, time) = now();
    let (count_at_failure, time_at_failure) = FIRST_FAILURE.get().copied().unwrap_or((count, time));
    println!("\ncount={count}");
    println!("nanoseconds={}", (time - *STARTED.get().expect("`start` runs first")).as_nanos());
    println!("count_after_failure={}", count - count_at_failure);
    println!("nanoseconds_after_failure={}", (time - time_at_failure).as_nanos());
    println!("peak_memory={}", usage::peak_memory());
}
