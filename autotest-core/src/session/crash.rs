//! Holds a dying worker thread for a moment, so that the watchdog can report its case. Unix only.

use crate::report::Death;

const ABORTED: u8 = 1;
const EXITED: u8 = 2;

/// What a value of [`super::status::Status::dying`] means.
pub(super) fn death(dying: u8) -> Option<Death> {
    match dying {
        ABORTED => Some(Death::Aborted),
        EXITED => Some(Death::Exited),
        _ => None,
    }
}

#[cfg(not(unix))]
pub(super) struct Guard;

#[cfg(not(unix))]
impl Guard {
    pub(super) fn new(_: std::sync::Arc<super::status::Status>) -> Self {
        Self
    }
}

#[cfg(unix)]
pub(super) use unix::Guard;

#[cfg(unix)]
mod unix {
    use crate::session::status::Status;
    use libc::{SIGABRT, sigaction, stack_t};
    use std::cell::Cell;
    use std::ffi::c_int;
    use std::ptr;
    use std::sync::atomic::Ordering::{Acquire, Release};
    use std::sync::{Arc, OnceLock};
    use std::time::Duration;

    /// Rust reports a stack overflow on a signal stack and aborts there, and that stack is too small for two signals.
    const SIGNAL_STACK_BYTES: usize = 256 << 10;
    const NAP: Duration = Duration::from_millis(10);
    const MOST_NAPS: usize = 2000;

    thread_local!(static STATUS: Cell<*const Status> = const { Cell::new(ptr::null()) });
    static OUTER_HANDLER: OnceLock<sigaction> = OnceLock::new();

    /// While it lives, the death of this thread is reported.
    pub(in crate::session) struct Guard {
        _status: Arc<Status>,
        _stack: Vec<u8>,
        outer_stack: stack_t,
    }

    impl Guard {
        pub(in crate::session) fn new(status: Arc<Status>) -> Self {
            OUTER_HANDLER.get_or_init(install);
            let mut stack = Vec::<u8>::with_capacity(SIGNAL_STACK_BYTES);
            let ours = stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_size: SIGNAL_STACK_BYTES, ss_flags: 0 };
            let mut outer_stack = stack_t { ss_sp: ptr::null_mut(), ss_size: 0, ss_flags: 0 };
            // SAFETY: the guard keeps the new stack until it has put the old one back.
            unsafe { libc::sigaltstack(&raw const ours, &raw mut outer_stack) };
            STATUS.set(Arc::as_ptr(&status));
            Self { _status: status, _stack: stack, outer_stack }
        }
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            STATUS.set(ptr::null());
            // A flag means that there was none, and some systems refuse to disable a stack that is too small to use.
            if self.outer_stack.ss_flags != 0 {
                self.outer_stack.ss_size = SIGNAL_STACK_BYTES;
            }
            // SAFETY: this is the stack that the thread had before, which lives as long as the thread.
            unsafe { libc::sigaltstack(&raw const self.outer_stack, ptr::null_mut()) };
        }
    }

    fn install() -> sigaction {
        // SAFETY: zeroes are a valid `sigaction`, and both functions have the signatures that C expects.
        unsafe {
            let mut outer = std::mem::zeroed();
            libc::sigaction(SIGABRT, ptr::null(), &raw mut outer);
            libc::signal(SIGABRT, on_abort as *const () as libc::sighandler_t);
            libc::atexit(on_exit);
            outer
        }
    }

    /// Waits until the watchdog has reported. It only touches atomics and sleeps, as a signal handler may.
    fn await_report(death: u8) -> bool {
        // SAFETY: the pointer is set only while this thread's guard keeps the status alive.
        let Some(status) = (unsafe { STATUS.get().as_ref() }) else { return false };
        status.dying.store(death, Release);
        for _ in (0..MOST_NAPS).take_while(|_| status.dying.load(Acquire) != 0) {
            std::thread::sleep(NAP);
        }
        true
    }

    extern "C" fn on_abort(signal: c_int) {
        await_report(super::ABORTED);
        if let Some(outer) = OUTER_HANDLER.get() {
            // SAFETY: both calls are allowed in a signal handler, and `outer` is what the system gave us.
            unsafe {
                libc::sigaction(signal, outer, ptr::null_mut());
                libc::raise(signal);
            }
        }
    }

    /// An `exit(0)` in the code under test would otherwise look like a pass.
    extern "C" fn on_exit() {
        if await_report(super::EXITED) {
            // SAFETY: it ends the process, which was ending anyway.
            unsafe { libc::_exit(101) }
        }
        crate::session::environment::warn_of_unclaimed_replay();
    }
}
