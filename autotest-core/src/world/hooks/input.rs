//! Calls that block on a socket, a pipe or a child process. A thread gives up its turn until the call would return.

use super::{failing, hooks};
use crate::world::scheduler::Waking;
use crate::world::table::Awaited;
use crate::world::{Usage, calls, is_inside};
use libc::{POLLIN, POLLOUT, c_int, c_short, c_void, epoll_event, pid_t, pollfd, timeval};
use std::time::Duration;

/// Whether a descriptor has one of its events, or an error.
fn is_any_ready(descriptors: &mut [pollfd]) -> bool {
    // SAFETY: the slice has so many entries.
    unsafe { libc::syscall(libc::SYS_poll, descriptors.as_mut_ptr(), descriptors.len(), 0) != 0 }
}

/// False if the time ran out.
fn await_any(descriptors: Vec<pollfd>, timeout: Option<Duration>, is_open_to_outside: bool) -> Option<bool> {
    let is_ready = Box::new(move || is_any_ready(&mut descriptors.clone()));
    calls::wait(Awaited::Input(is_ready, is_open_to_outside), timeout, || true).map(|it| it != Waking::TimedOut)
}

fn millis(timeout: c_int) -> Option<Duration> {
    timeout.try_into().ok().map(Duration::from_millis)
}

/// The timeout that a socket has for reading or for writing.
fn timeout_of(descriptor: c_int, events: c_short) -> Option<Duration> {
    let option = if events == POLLIN { libc::SO_RCVTIMEO } else { libc::SO_SNDTIMEO };
    let (mut time, mut size) = (timeval { tv_sec: 0, tv_usec: 0 }, size_of::<timeval>() as libc::socklen_t);
    // SAFETY: both options are a `timeval`. What is no socket leaves it as it is.
    unsafe { libc::getsockopt(descriptor, libc::SOL_SOCKET, option, (&raw mut time).cast(), &raw mut size) };
    Some(Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)).filter(|time| !time.is_zero())
}

/// Makes a `call` once it would not block.
fn when_ready<T: From<i8>>(fd: c_int, events: c_short, flags: c_int, call: impl FnOnce() -> T) -> T {
    let descriptor = pollfd { fd, events, revents: 0 };
    // SAFETY: asking for a descriptor's flags changes nothing.
    let blocks =
        || flags & libc::MSG_DONTWAIT == 0 && unsafe { libc::fcntl(fd, libc::F_GETFL) } & libc::O_NONBLOCK == 0;
    while is_inside() && blocks() && !is_any_ready(&mut [descriptor]) {
        match await_any(vec![descriptor], timeout_of(fd, events), true) {
            Some(true) => {}
            Some(false) => return failing(libc::EAGAIN),
            None => break,
        }
    }
    call()
}

/// Whether a child that `waitpid` would take has ended, or there is none.
fn has_ended(child: pid_t) -> bool {
    let (kind, id) = if child > 0 { (libc::P_PID, child) } else { (libc::P_ALL, 0) };
    // SAFETY: zeroes are a valid `siginfo_t`, and `WNOWAIT` leaves the child to be waited for.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(kind, id as _, &raw mut info, libc::WEXITED | libc::WNOHANG | libc::WNOWAIT) != 0
            || info.si_pid() != 0
    }
}

type Pointer = *mut c_void;

hooks! {
    fn read(fd: c_int, into: Pointer, length: usize) -> isize = |real| when_ready(fd, POLLIN, 0, || real(fd, into, length));

    fn readv(fd: c_int, into: Pointer, count: c_int) -> isize = |real| when_ready(fd, POLLIN, 0, || real(fd, into, count));

    fn recv(fd: c_int, into: Pointer, length: usize, flags: c_int) -> isize = |real| {
        when_ready(fd, POLLIN, flags, || real(fd, into, length, flags))
    };

    fn recvfrom(fd: c_int, into: Pointer, length: usize, flags: c_int, peer: Pointer, size: Pointer) -> isize = |real| {
        when_ready(fd, POLLIN, flags, || real(fd, into, length, flags, peer, size))
    };

    fn recvmsg(fd: c_int, into: Pointer, flags: c_int) -> isize = |real| when_ready(fd, POLLIN, flags, || real(fd, into, flags));

    fn accept(fd: c_int, peer: Pointer, size: Pointer) -> c_int = |real| when_ready(fd, POLLIN, 0, || real(fd, peer, size));

    fn accept4(fd: c_int, peer: Pointer, size: Pointer, flags: c_int) -> c_int = |real| {
        when_ready(fd, POLLIN, 0, || real(fd, peer, size, flags))
    };

    fn write(fd: c_int, from: Pointer, length: usize) -> isize = |real| when_ready(fd, POLLOUT, 0, || real(fd, from, length));

    fn writev(fd: c_int, from: Pointer, count: c_int) -> isize = |real| when_ready(fd, POLLOUT, 0, || real(fd, from, count));

    fn send(fd: c_int, from: Pointer, length: usize, flags: c_int) -> isize = |real| {
        when_ready(fd, POLLOUT, flags, || real(fd, from, length, flags))
    };

    fn poll(descriptors: *mut pollfd, count: libc::nfds_t, timeout: c_int) -> c_int = |real| {
        if !is_inside() || timeout == 0 {
            return real(descriptors, count, timeout);
        }
        let mut watched = Vec::from_iter((0..count as usize).map(|at| *descriptors.add(at)));
        let has_waited = is_any_ready(&mut watched) || await_any(watched, millis(timeout), count > 0).is_some();
        real(descriptors, count, if has_waited && timeout > 0 { 0 } else { timeout })
    };

    fn epoll_wait(fd: c_int, events: *mut epoll_event, most: c_int, timeout: c_int) -> c_int = |real| {
        if !is_inside() || timeout == 0 {
            return real(fd, events, most, timeout);
        }
        let found = real(fd, events, most, 0);
        if found != 0 {
            return found;
        }
        let poller = vec![pollfd { fd, events: POLLIN, revents: 0 }];
        let has_waited = await_any(poller, millis(timeout), Usage::Poller.is_seen()).is_some();
        real(fd, events, most, if has_waited { 0 } else { timeout })
    };

    fn epoll_ctl(poller: c_int, operation: c_int, fd: c_int, event: *mut epoll_event) -> c_int = |real| {
        calls::watch_input();
        real(poller, operation, fd, event)
    };

    fn waitpid(child: pid_t, status: *mut c_int, options: c_int) -> pid_t = |real| {
        if options == 0 && is_inside() && !has_ended(child) {
            calls::wait(Awaited::Input(Box::new(move || has_ended(child)), true), None, || true);
        }
        real(child, status, options)
    };
}
