//! The few C functions that a crash report needs. The `libc` crate would add a fifteenth to every user's test build.

use std::ffi::c_int;

pub(super) const SIGABRT: c_int = 6;

/// A `stack_t`, whose fields come in one of two orders. In the wrong one it would be refused as too small.
#[repr(C)]
#[derive(Default)]
pub(super) struct SignalStack {
    pub base: *mut u8,
    #[cfg(any(target_os = "linux", target_os = "android"))]
    pub flags: c_int,
    pub size: usize,
    #[cfg(not(any(target_os = "linux", target_os = "android")))]
    pub flags: c_int,
}

/// Room for a `struct sigaction`, which is only kept and handed back. The largest, that of glibc, has 152 bytes.
#[repr(C)]
#[derive(Default)]
pub(super) struct SignalAction([u64; 32]);

unsafe extern "C" {
    pub(super) fn sigaltstack(new: *const SignalStack, old: *mut SignalStack) -> c_int;
    pub(super) fn sigaction(signal: c_int, new: *const SignalAction, old: *mut SignalAction) -> c_int;
    pub(super) fn signal(signal: c_int, handler: extern "C" fn(c_int)) -> usize;
    pub(super) fn raise(signal: c_int) -> c_int;
    pub(super) fn atexit(callback: extern "C" fn()) -> c_int;
    pub(super) fn _exit(status: c_int) -> !;
}
