//! Holds a dying worker thread for a moment, so that the watchdog can report its case. Unix only.

use crate::report::Death;

const ABORTED: u8 = 1;
const EXITED: u8 = 2;

/// What a value of [`super::Pulse::dying`] means.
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
    pub(super) fn new(_: std::sync::Arc<super::Pulse>) -> Self {
        Self
    }
}

#[cfg(unix)]
pub(super) use unix::Guard;

#[cfg(unix)]
mod unix {
    use super::super::Pulse;
    use std::cell::Cell;
    use std::sync::atomic::Ordering::{Acquire, Release};
    use std::sync::{Arc, OnceLock};
    use std::time::Duration;
    use std::{mem, ptr};

    /// Rust reports a stack overflow on a signal stack and aborts there, and that stack is too small for two signals.
    const SIGNAL_STACK_BYTES: usize = 256 << 10;
    const NAP: Duration = Duration::from_millis(10);
    const MOST_NAPS: usize = 2000;

    thread_local!(static PULSE: Cell<*const Pulse> = const { Cell::new(ptr::null()) });
    static OUTER_HANDLER: OnceLock<libc::sigaction> = OnceLock::new();

    /// While it lives, the death of this thread is reported.
    pub(in super::super) struct Guard {
        _pulse: Arc<Pulse>,
        _stack: Vec<u8>,
        outer_stack: libc::stack_t,
    }

    impl Guard {
        pub(in super::super) fn new(pulse: Arc<Pulse>) -> Self {
            OUTER_HANDLER.get_or_init(install);
            let mut stack = Vec::<u8>::with_capacity(SIGNAL_STACK_BYTES);
            // SAFETY: all zeros is a valid `stack_t`, and the guard keeps the new stack until it has put the old one back.
            let outer_stack = unsafe {
                let (mut ours, mut outer) = (mem::zeroed::<libc::stack_t>(), mem::zeroed());
                (ours.ss_sp, ours.ss_size) = (stack.as_mut_ptr().cast(), SIGNAL_STACK_BYTES);
                libc::sigaltstack(&raw const ours, &raw mut outer);
                outer
            };
            PULSE.set(Arc::as_ptr(&pulse));
            Self { _pulse: pulse, _stack: stack, outer_stack }
        }
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            PULSE.set(ptr::null());
            // Some systems refuse to disable a stack whose size is too small to use.
            self.outer_stack.ss_size = if self.outer_stack.ss_flags == libc::SS_DISABLE {
                SIGNAL_STACK_BYTES
            } else {
                self.outer_stack.ss_size
            };
            // SAFETY: this is the stack that the thread had before, which lives as long as the thread.
            unsafe { libc::sigaltstack(&raw const self.outer_stack, ptr::null_mut()) };
        }
    }

    fn install() -> libc::sigaction {
        // SAFETY: all zeros is a valid `sigaction`, and both functions have the signatures that C expects.
        unsafe {
            let (mut ours, mut outer) = (mem::zeroed::<libc::sigaction>(), mem::zeroed());
            (ours.sa_sigaction, ours.sa_flags) = (on_abort as extern "C" fn(libc::c_int) as usize, libc::SA_ONSTACK);
            libc::sigaction(libc::SIGABRT, &raw const ours, &raw mut outer);
            libc::atexit(on_exit);
            outer
        }
    }

    /// Waits until the watchdog has reported. It only touches atomics and sleeps, as a signal handler may.
    fn await_report(death: u8) -> bool {
        // SAFETY: the pointer is set only while this thread's guard keeps the pulse alive.
        let Some(pulse) = (unsafe { PULSE.get().as_ref() }) else { return false };
        pulse.dying.store(death, Release);
        for _ in (0..MOST_NAPS).take_while(|_| pulse.dying.load(Acquire) != 0) {
            std::thread::sleep(NAP);
        }
        true
    }

    extern "C" fn on_abort(signal: libc::c_int) {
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
        super::super::environment::warn_of_unclaimed_replay();
    }
}
