//! CPU time and memory, as the operating system counts them.

use std::time::Duration;

fn usage(of: libc::c_int) -> libc::rusage {
    // SAFETY: `rusage` is plain integers, and the pointer is valid for the call.
    unsafe {
        let mut usage = std::mem::zeroed();
        assert_eq!(libc::getrusage(of, &mut usage), 0, "getrusage failed");
        usage
    }
}

fn cpu_time(usage: libc::rusage) -> Duration {
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    duration(usage.ru_utime) + duration(usage.ru_stime)
}

/// User and system time of all this process's threads.
pub fn own_cpu_time() -> Duration {
    cpu_time(usage(libc::RUSAGE_SELF))
}

/// User and system time of the children that have ended, and of theirs.
pub fn children_cpu_time() -> Duration {
    cpu_time(usage(libc::RUSAGE_CHILDREN))
}

/// The most bytes that this process has had resident.
pub fn peak_memory() -> u64 {
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    usage(libc::RUSAGE_SELF).ru_maxrss as u64 * unit
}
