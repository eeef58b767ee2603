//! Futexes, in which every lock, channel and `park` waits, and the life of a thread.

use super::time::{duration, give_random, tell_time};
use super::{failing, hooks, note_reached};
use crate::world::calls;
use crate::world::clock::Face;
use crate::world::lives::{self, Birth};
use crate::world::scheduler::Waking;
use crate::world::table::Awaited;
use libc::{c_int, c_long, c_void, pthread_attr_t, pthread_key_t, pthread_t, timespec};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

type Routine = unsafe extern "C-unwind" fn(*mut c_void) -> *mut c_void;

/// The destructor of a key runs after those of Rust's thread-locals, so a thread has the turn while they are dropped.
static LAST_WORDS: LazyLock<pthread_key_t> = LazyLock::new(|| {
    extern "C" fn on_end(_: *mut c_void) {
        lives::end_thread();
    }
    let mut key = 0;
    // SAFETY: the function has the signature that C expects.
    unsafe { libc::pthread_key_create(&raw mut key, Some(on_end)) };
    key
});

/// Has a process that is forked from now on keep out of the world.
pub(super) fn mind_forks() {
    extern "C" fn in_child() {
        lives::leave_for_good();
    }
    // SAFETY: the function has the signature that C expects, and only sets a thread-local.
    unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
}

/// It may unwind, as `pthread_exit` does.
unsafe extern "C-unwind" fn begin_thread(launch: *mut c_void) -> *mut c_void {
    // SAFETY: `pthread_create` below made the box for this one call, of a routine and the argument that it was given.
    unsafe {
        let (birth, routine, argument) = *Box::from_raw(launch.cast::<(Birth, Routine, *mut c_void)>());
        libc::pthread_setspecific(*LAST_WORDS, std::ptr::dangling());
        birth.begin();
        routine(argument)
    }
}

/// What a futex call gives, if the world has dealt with it. Those between processes are the system's.
fn futex(word: &AtomicU32, operation: c_int, value: u32, time: Option<&timespec>, mask: u32) -> Option<c_long> {
    let face = if operation & libc::FUTEX_CLOCK_REALTIME == 0 { Face::Uptime } else { Face::Date };
    let (mask, timeout) = match (operation & libc::FUTEX_CMD_MASK, time.map(duration)) {
        (libc::FUTEX_WAIT, timeout) => (u32::MAX, timeout),
        (_, Some(deadline)) => (mask, Some(calls::time_until(face, deadline)?)),
        (_, None) => (mask, None),
    };
    Some(match calls::wait(Awaited::Word(word.as_ptr().addr(), mask), timeout, || word.load(SeqCst) == value)? {
        Waking::Woken => 0,
        Waking::TimedOut => failing(libc::ETIMEDOUT),
        Waking::Needless => failing(libc::EAGAIN),
    })
}

hooks! {
    // It is variadic, which on this architecture changes nothing about where integers are passed.
    fn syscall(number: c_long, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> c_long = |real| {
        note_reached(1);
        let is_private_futex = number == libc::SYS_futex && b as c_int & libc::FUTEX_PRIVATE_FLAG != 0;
        match (number, b as c_int & libc::FUTEX_CMD_MASK) {
            (_, libc::FUTEX_WAIT | libc::FUTEX_WAIT_BITSET) if is_private_futex && a != 0 => {
                let (word, time) = (AtomicU32::from_ptr(a as _), (d as *const timespec).as_ref());
                futex(word, b as c_int, c as u32, time, f as u32).unwrap_or_else(|| real(number, a, b, c, d, e, f))
            }
            (_, wake @ (libc::FUTEX_WAKE | libc::FUTEX_WAKE_BITSET)) if is_private_futex => {
                let most = c as u32 as usize;
                let woken = calls::wake(a, if wake == libc::FUTEX_WAKE { u32::MAX } else { f as u32 }, most);
                woken as c_long + if woken < most { real(number, a, b, most - woken, d, e, f) } else { 0 }
            }
            (libc::SYS_fsync | libc::SYS_fdatasync, _) => {
                super::files::syncing(a as c_int, || real(number, a, b, c, d, e, f) as c_int).into()
            }
            (libc::SYS_getrandom, _) if give_random(a as _, b) => b as c_long,
            (libc::SYS_clock_gettime, _) if tell_time(a as c_int, (b as *mut timespec).as_mut()) => 0,
            _ => real(number, a, b, c, d, e, f),
        }
    };

    fn sched_yield() -> c_int = |real| if calls::yield_now() { 0 } else { real() };

    fn pthread_create(handle: *mut pthread_t, options: *const pthread_attr_t, routine: Routine, argument: *mut c_void) -> c_int = |real| {
        let Some(birth) = Birth::announce() else { return real(handle, options, routine, argument) };
        let id = birth.id;
        let launch = Box::into_raw(Box::new((birth, routine, argument)));
        let error = real(handle, options, begin_thread, launch.cast());
        Birth::register(id, (error == 0).then(|| *handle as usize));
        (error != 0).then(|| drop(Box::from_raw(launch)));
        error
    };

    fn pthread_join(handle: pthread_t, result: *mut *mut c_void) -> c_int = |real| {
        lives::join(handle as usize);
        real(handle, result)
    };

    fn pthread_detach(handle: pthread_t) -> c_int = |real| {
        lives::detach(handle as usize);
        real(handle)
    };
}
