//! Takes the place of some of libc's functions in a test binary. This is all the `unsafe` code of the world.
//!
//! A definition in the binary wins over glibc's. This crate may be linked in production, so it has none of them. Each
//! test defines them as weak symbols that jump through the table here.

mod files;
mod input;
mod names;
mod threads;
mod time;

pub(super) use files::{next_data, sever_if};
pub(super) use input::has_children;

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::io;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// A static build has no real function to go on to, and Miri has no assembly.
#[cfg(any(target_feature = "crt-static", miri))]
#[doc(hidden)]
#[macro_export]
macro_rules! __hooks {
    () => {};
}

/// The names are in the order of the table.
#[cfg(not(any(target_feature = "crt-static", miri)))]
#[doc(hidden)]
#[macro_export]
macro_rules! __hooks {
    () => {
        mod __autotest_hooks {
            ::core::arch::global_asm!(
                ".ifndef .Lautotest_slot",
                ".set .Lautotest_slot, 0",
                ".pushsection .text.autotest_hooks, \"ax\", @progbits",
                ".irp name, clock_gettime, gettimeofday, time, nanosleep, clock_nanosleep, usleep, sleep, getrandom, \
                 syscall, sched_yield, pthread_create, pthread_join, pthread_detach, \
                 read, readv, recv, recvfrom, recvmsg, accept, accept4, send, poll, epoll_wait, epoll_ctl, waitpid, \
                 write, writev, copy_file_range, fsync, fdatasync, sync, syncfs, msync, close, \
                 pwrite, pwrite64, pwritev, pwritev64, sendfile, sendfile64, ftruncate, ftruncate64, \
                 fallocate, fallocate64, posix_fallocate, posix_fallocate64, open, open64, openat, openat64, \
                 mkdir, mkdirat, unlink, rmdir, unlinkat, rename, renameat, link, symlink, linkat, statx",
                ".weak \\name",
                ".type \\name, @function",
                "\\name: jmp *{table}+.Lautotest_slot(%rip)",
                ".set .Lautotest_slot, .Lautotest_slot+8",
                ".endr",
                ".popsection",
                ".endif",
                table = sym $crate::support::HOOKS,
                options(att_syntax),
            );
        }
    };
}

/// The address of a hook.
#[repr(transparent)]
pub struct HookAddress(#[allow(dead_code, reason = "the symbols jump through it")] *const ());

// SAFETY: it points to a function, and never changes.
unsafe impl Sync for HookAddress {}

macro_rules! table {
    ($($module:ident: $($name:ident)*;)*) => { [$($(HookAddress($module::$name as *const ())),*),*] };
}

/// What the symbols jump through. On this architecture, a function with `64` after its name is the same as the one without.
pub static HOOKS: [HookAddress; 61] = table! {
    time: clock_gettime gettimeofday time nanosleep clock_nanosleep usleep sleep getrandom;
    threads: syscall sched_yield pthread_create pthread_join pthread_detach;
    input: read readv recv recvfrom recvmsg accept accept4 send poll epoll_wait epoll_ctl waitpid;
    files: write writev copy_file_range fsync fdatasync sync syncfs msync close;
    files: pwrite64 pwrite64 pwritev64 pwritev64 sendfile64 sendfile64 ftruncate64 ftruncate64;
    files: fallocate64 fallocate64 posix_fallocate64 posix_fallocate64;
    names: open64 open64 openat64 openat64;
    names: mkdir mkdirat unlink rmdir unlinkat rename renameat link symlink linkat statx;
};

/// Defines hooks. Each body is given glibc's function, under the name between the bars.
macro_rules! hooks {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty = |$real:ident| $body:expr;)*) => {$(
        pub(super) unsafe extern "C" fn $name($($argument: $type),*) -> $output {
            static REAL: super::Glibc = super::Glibc::new(concat!(stringify!($name), "\0"));
            // SAFETY: the hook has the signature of the function that it stands for, and its caller keeps that
            // function's contract. So the pointers are as valid for the body as they would be for glibc.
            #[allow(clippy::macro_metavars_in_unsafe, reason = "the bodies are this module's own")]
            unsafe {
                let $real = std::mem::transmute::<*mut std::ffi::c_void, unsafe extern "C" fn($($type),*) -> $output>(REAL.find());
                $body
            }
        }
    )*};
}
use hooks;

/// One of glibc's own functions.
struct Glibc(&'static CStr, AtomicPtr<c_void>);

impl Glibc {
    const fn new(name: &'static str) -> Self {
        let Ok(name) = CStr::from_bytes_with_nul(name.as_bytes()) else { panic!("a name ends in a zero") };
        Self(name, AtomicPtr::new(std::ptr::null_mut()))
    }

    fn find(&self) -> *mut c_void {
        if self.1.load(Relaxed).is_null() {
            // SAFETY: the name is a C string.
            self.1.store(unsafe { libc::dlsym(libc::RTLD_NEXT, self.0.as_ptr()) }, Relaxed);
        }
        self.1.load(Relaxed)
    }
}

/// Fails as a function of libc does.
fn failing<T: From<i8>>(error: c_int) -> T {
    // SAFETY: each thread has an `errno`.
    unsafe { *libc::__errno_location() = error };
    T::from(-1)
}

/// What a function of libc has just returned, in Rust's terms.
fn outcome(returned: impl TryInto<usize>) -> io::Result<usize> {
    returned.try_into().map_err(|_| io::Error::last_os_error())
}

/// Returns as a function of libc does.
fn in_c<T: TryFrom<usize> + From<i8>>(outcome: io::Result<usize>) -> T {
    match outcome {
        Ok(number) => number.try_into().unwrap_or_else(|_| failing(libc::EOVERFLOW)),
        Err(error) => failing(error.raw_os_error().unwrap_or(libc::EIO)),
    }
}

/// Whether this system can have a world at all.
pub(crate) const EXIST: bool = !cfg!(any(target_feature = "crt-static", miri));

thread_local! {
    /// Whether the clock's hook, and that of system calls, have been reached.
    static REACHED: Cell<[bool; 2]> = const { Cell::new([false; 2]) };
}

fn note_reached(hook: usize) {
    let mut reached = REACHED.get();
    reached[hook] = true;
    REACHED.set(reached);
}

/// Whether the binary's calls come here. A sanitizer or a simulator may have taken the symbols.
pub(crate) fn are_live() -> bool {
    std::hint::black_box(std::time::Instant::now());
    std::sync::Condvar::new().notify_one();
    static MINDS_FORKS: std::sync::Once = std::sync::Once::new();
    MINDS_FORKS.call_once(threads::mind_forks);
    REACHED.get() == [true; 2]
}
