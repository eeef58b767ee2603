//! Calls that block on a socket, a pipe or a child process. A thread gives up its turn until the call would return.

use super::{failing, hooks};
use crate::world::scheduler::Waking;
use crate::world::table::{Awaited, Writers};
use crate::world::{calls, is_inside, restless};
use libc::{POLLIN, POLLOUT, c_int, c_long, c_short, c_void, epoll_event, pid_t, pollfd, timeval};
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const NOW: Option<Duration> = Some(Duration::ZERO);

/// Whether a descriptor has one of its events, or an error, within the `time`.
fn is_any_ready(descriptors: &mut [pollfd], time: Option<Duration>) -> bool {
    let millis = time.map_or(-1, |time| time.as_micros().div_ceil(1000).try_into().unwrap_or(c_int::MAX));
    // SAFETY: the slice has so many entries.
    unsafe { libc::syscall(libc::SYS_poll, descriptors.as_mut_ptr(), descriptors.len(), c_long::from(millis)) != 0 }
}

/// False if the time ran out.
fn await_any(descriptors: Vec<pollfd>, timeout: Option<Duration>, writers: Writers) -> Option<bool> {
    let probe = Arc::new(move |time| is_any_ready(&mut descriptors.clone(), time));
    calls::wait(Awaited::Input(probe, writers), timeout, || true).map(|it| it != Waking::TimedOut)
}

/// An `eventfd` and a pair of sockets have no name by which another process could find them.
fn writers_to(fd: c_int) -> Writers {
    // SAFETY: the caller of the hook holds the descriptor, and it is not closed here.
    let socket = ManuallyDrop::new(unsafe { UnixStream::from_raw_fd(fd) });
    let is_pair =
        [socket.local_addr(), socket.peer_addr()].iter().all(|end| end.as_ref().is_ok_and(|it| it.is_unnamed()));
    let is_eventfd = |target: PathBuf| target.as_os_str() == "anon_inode:[eventfd]";
    let is_private = is_pair || std::fs::read_link(format!("/proc/self/fd/{fd}")).is_ok_and(is_eventfd);
    if is_private { Writers::ThisProcess } else { Writers::Anyone }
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
pub(super) fn when_ready<T: From<i8>>(fd: c_int, events: c_short, flags: c_int, call: impl FnOnce() -> T) -> T {
    let descriptor = pollfd { fd, events, revents: 0 };
    // SAFETY: asking for a descriptor's flags changes nothing.
    let blocks =
        || flags & libc::MSG_DONTWAIT == 0 && unsafe { libc::fcntl(fd, libc::F_GETFL) } & libc::O_NONBLOCK == 0;
    while is_inside() && blocks() && !is_any_ready(&mut [descriptor], NOW) {
        match await_any(vec![descriptor], timeout_of(fd, events), Writers::Anyone) {
            Some(true) => {}
            Some(false) => return failing(libc::EAGAIN),
            None => break,
        }
    }
    call()
}

/// Whether a child that `waitpid` would take has ended. `None` if there is none.
fn has_ended(child: pid_t, blocks: bool) -> Option<bool> {
    let (kind, id) = if child > 0 { (libc::P_PID, child) } else { (libc::P_ALL, 0) };
    let options = libc::WEXITED | libc::WNOWAIT | if blocks { 0 } else { libc::WNOHANG };
    // SAFETY: zeroes are a valid `siginfo_t`, and `WNOWAIT` leaves the child to be waited for.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        (libc::waitid(kind, id as _, &raw mut info, options) == 0).then(|| info.si_pid() != 0)
    }
}

pub(in crate::world) fn has_children() -> bool {
    has_ended(-1, false).is_some()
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

    fn send(fd: c_int, from: Pointer, length: usize, flags: c_int) -> isize = |real| {
        when_ready(fd, POLLOUT, flags, || real(fd, from, length, flags))
    };

    fn poll(descriptors: *mut pollfd, count: libc::nfds_t, timeout: c_int) -> c_int = |real| {
        if !is_inside() || timeout == 0 {
            return real(descriptors, count, timeout);
        }
        let mut watched = Vec::from_iter((0..count as usize).map(|at| *descriptors.add(at)));
        let writers = if count > 0 { Writers::Anyone } else { Writers::ThisProcess };
        let has_waited = is_any_ready(&mut watched, NOW) || await_any(watched, millis(timeout), writers).is_some();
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
        let has_waited = await_any(poller, millis(timeout), calls::writers_to_pollers()).is_some();
        real(fd, events, most, if has_waited { 0 } else { timeout })
    };

    fn epoll_ctl(poller: c_int, operation: c_int, fd: c_int, event: *mut epoll_event) -> c_int = |real| {
        calls::watch_input(|| writers_to(fd));
        real(poller, operation, fd, event)
    };

    fn waitpid(child: pid_t, status: *mut c_int, options: c_int) -> pid_t = |real| {
        if options == 0 && is_inside() && has_ended(child, false) == Some(false) {
            let probe = Arc::new(move |time| has_ended(child, time != NOW) != Some(false));
            calls::wait(Awaited::Input(probe, Writers::Anyone), None, || true);
        }
        // A call that sleeps between its looks at a child gives that as much real time.
        let naps = if options == libc::WNOHANG && is_inside() { restless::take_latest_sleep().as_millis() } else { 0 };
        for _ in (0..naps).take_while(|_| has_ended(child, false) == Some(false)) {
            is_any_ready(&mut [], Some(Duration::from_millis(1)));
        }
        real(child, status, options)
    };
}
