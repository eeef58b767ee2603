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
    use super::super::posix::{self, SIGABRT, SignalAction, SignalStack};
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

    thread_local!(static PULSE: Cell<*const Pulse> = const { Cell::new(ptr::null()) });
    static OUTER_HANDLER: OnceLock<SignalAction> = OnceLock::new();

    /// While it lives, the death of this thread is reported.
    pub(in super::super) struct Guard {
        _pulse: Arc<Pulse>,
        _stack: Vec<u8>,
        outer_stack: SignalStack,
    }

    impl Guard {
        pub(in super::super) fn new(pulse: Arc<Pulse>) -> Self {
            OUTER_HANDLER.get_or_init(install);
            let mut stack = Vec::<u8>::with_capacity(SIGNAL_STACK_BYTES);
            let ours = SignalStack { base: stack.as_mut_ptr(), size: SIGNAL_STACK_BYTES, flags: 0 };
            let mut outer_stack = SignalStack::default();
            // SAFETY: the guard keeps the new stack until it has put the old one back.
            unsafe { posix::sigaltstack(&raw const ours, &raw mut outer_stack) };
            PULSE.set(Arc::as_ptr(&pulse));
            Self { _pulse: pulse, _stack: stack, outer_stack }
        }
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            PULSE.set(ptr::null());
            // A flag means that there was none, and some systems refuse to disable a stack that is too small to use.
            if self.outer_stack.flags != 0 {
                self.outer_stack.size = SIGNAL_STACK_BYTES;
            }
            // SAFETY: this is the stack that the thread had before, which lives as long as the thread.
            unsafe { posix::sigaltstack(&raw const self.outer_stack, ptr::null_mut()) };
        }
    }

    fn install() -> SignalAction {
        let mut outer = SignalAction::default();
        // SAFETY: `outer` is large enough, and both functions have the signatures that C expects.
        unsafe {
            posix::sigaction(SIGABRT, ptr::null(), &raw mut outer);
            posix::signal(SIGABRT, on_abort);
            posix::atexit(on_exit);
        }
        outer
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

    extern "C" fn on_abort(signal: c_int) {
        await_report(super::ABORTED);
        if let Some(outer) = OUTER_HANDLER.get() {
            // SAFETY: both calls are allowed in a signal handler, and `outer` is what the system gave us.
            unsafe {
                posix::sigaction(signal, outer, ptr::null_mut());
                posix::raise(signal);
            }
        }
    }

    /// An `exit(0)` in the code under test would otherwise look like a pass.
    extern "C" fn on_exit() {
        if await_report(super::EXITED) {
            // SAFETY: it ends the process, which was ending anyway.
            unsafe { posix::_exit(101) }
        }
        super::super::environment::warn_of_unclaimed_replay();
    }
}
