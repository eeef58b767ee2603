//! The handlers of fatal signals and of `exit`.

use crate::report::Killer;
use crate::session::environment;
use crate::session::status::Status;
use crate::world;
use libc::{SA_ONSTACK, SA_SIGINFO, SIG_DFL, SIG_IGN, sigaction, siginfo_t, stack_t};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::io::Write;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

/// Rust reports a stack overflow on a signal stack and aborts there, and that stack is too small for two signals.
const SIGNAL_STACK_BYTES: usize = 256 << 10;
const NAP: Duration = Duration::from_millis(10);
const MOST_NAPS: usize = 2000;
const SIGNALS: [c_int; 5] = [libc::SIGABRT, libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE];

type Handler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

/// What was there before: the handler of each signal, and the process, which a forked child is not.
struct Installed {
    outer: [sigaction; SIGNALS.len()],
    process: u32,
}

thread_local!(static STATUS: Cell<*const Status> = const { Cell::new(ptr::null()) });
static INSTALLED: OnceLock<Installed> = OnceLock::new();
static RUNNING: Mutex<Vec<Arc<Status>>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<Arc<Status>>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While it lives, a law is told when a thread that runs no case kills the process.
pub(in crate::session) struct Running(Arc<Status>);

impl Running {
    pub(in crate::session) fn new(status: Arc<Status>) -> Self {
        running().push(status.clone());
        Self(status)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        running().retain(|status| !Arc::ptr_eq(status, &self.0));
        self.0.dying.store(0, Release);
    }
}

/// While it lives, the death of this thread is reported.
pub(in crate::session) struct Guard {
    _status: Arc<Status>,
    _stack: Vec<u8>,
    outer_stack: stack_t,
}

impl Guard {
    pub(in crate::session) fn new(status: Arc<Status>) -> Self {
        install();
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

pub(in crate::session) fn install() {
    INSTALLED.get_or_init(|| {
        // SAFETY: the function has the signature that C expects.
        unsafe { libc::atexit(on_exit) };
        Installed { outer: SIGNALS.map(take_over), process: std::process::id() }
    });
}

/// Makes ours the handler of a signal, and gives the one that it had.
fn take_over(signal: c_int) -> sigaction {
    // SAFETY: zeroes are a valid `sigaction`, and the handler has the signature that `SA_SIGINFO` calls for.
    unsafe {
        let (mut ours, mut outer): (sigaction, sigaction) = std::mem::zeroed();
        (ours.sa_sigaction, ours.sa_flags) = (on_signal as Handler as usize, SA_SIGINFO | SA_ONSTACK);
        libc::sigaction(signal, &raw const ours, &raw mut outer);
        outer
    }
}

fn installed_here() -> Option<&'static Installed> {
    INSTALLED.get().filter(|installed| installed.process == std::process::id())
}

/// The status of the case that this thread runs.
fn with_own_status(act: impl FnOnce(&Status)) -> bool {
    // SAFETY: the pointer is set only while this thread's guard keeps the status alive.
    unsafe { STATUS.get().as_ref() }.map(act).is_some()
}

/// Waits until the watchdog has reported. It only touches atomics and sleeps, as a signal handler may.
fn await_report(status: &Status, dying: u8) {
    status.dying.store(dying, Release);
    for _ in (0..MOST_NAPS).take_while(|_| status.dying.load(Acquire) != 0) {
        world::really(|| std::thread::sleep(NAP));
    }
}

/// Lets the outer handler see a fault, and says whether it is fatal. Rust's aborts on a stack overflow, and otherwise
/// steps aside. That of a virtual machine may mend the fault.
fn is_fatal(signal: c_int, outer: &sigaction, info: *mut siginfo_t, context: *mut c_void) -> bool {
    if [SIG_DFL, SIG_IGN].contains(&outer.sa_sigaction) || outer.sa_flags & SA_SIGINFO == 0 {
        return true;
    }
    // SAFETY: with `SA_SIGINFO`, the system would have called it in just this way.
    unsafe { std::mem::transmute::<usize, Handler>(outer.sa_sigaction)(signal, info, context) };
    take_over(signal).sa_sigaction == SIG_DFL
}

extern "C" fn on_signal(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    let index = SIGNALS.iter().position(|&known| known == signal);
    let Some(outer) = INSTALLED.get().zip(index).map(|(installed, index)| &installed.outer[index]) else { return };
    let killer = if signal == libc::SIGABRT { Killer::Abort } else { Killer::Fault };
    if killer == Killer::Fault && !is_fatal(signal, outer, info, context) {
        return;
    }
    if installed_here().is_some() && !with_own_status(|status| await_report(status, super::dying(killer, false))) {
        // A handler may not wait for a lock, and cannot find out whose thread this is.
        if let Ok([status]) = RUNNING.try_lock().as_deref().map(Vec::as_slice) {
            await_report(status, super::dying(killer, true));
        }
    }
    // SAFETY: both calls are allowed in a signal handler, and `outer` is what the system gave us.
    unsafe {
        libc::sigaction(signal, outer, ptr::null_mut());
        libc::raise(signal);
    }
}

/// An `exit(0)` in the code under test would otherwise look like a pass.
extern "C" fn on_exit() {
    // A child that has told its verdict ends on the test's own thread, perhaps beside one that is dying.
    if installed_here().is_none() || crate::session::process::has_told_its_verdict() {
        return;
    }
    if with_own_status(|status| await_report(status, super::dying(Killer::Exit, false))) || cuts_a_law_short() {
        // SAFETY: it ends the process, which was ending anyway.
        unsafe { libc::_exit(101) }
    }
    environment::warn_of_unclaimed_replay();
}

/// Reports an `exit` on a thread that runs no case, if any law is running.
fn cuts_a_law_short() -> bool {
    let laws = running().clone();
    if laws.is_empty() {
        return false;
    }
    laws.iter().for_each(|status| status.freeze());
    laws.iter().for_each(|status| await_report(status, super::dying(Killer::Exit, true)));
    let _ = std::io::stderr().write_all(b"error: a thread called `exit` before the tests were over\n");
    true
}
