//! Calls that write to a file, change its length or sync it.

use super::input::when_ready;
use super::{hooks, in_c, outcome};
use crate::world::files::operations::{self, OpenFile, path_of};
use crate::world::membership::in_private;
use crate::world::{Usage, is_inside};
use libc::{POLLOUT, c_int, c_uint, c_void, iovec, off_t};
use std::fs::{File, Metadata};
use std::io::{self, Seek};
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

/// Whether this thread's calls may be about the files of a case.
pub(super) fn is_following() -> bool {
    Usage::Folder.is_seen() && is_inside()
}

/// `None` for a number that no descriptor has.
fn borrowed(fd: c_int) -> Option<ManuallyDrop<File>> {
    // SAFETY: the caller of the hook holds the descriptor, and it is not closed here.
    (fd >= 0).then(|| ManuallyDrop::new(unsafe { File::from_raw_fd(fd) }))
}

pub(super) fn metadata_of(fd: c_int) -> io::Result<Metadata> {
    borrowed(fd).ok_or(io::Error::from_raw_os_error(libc::EBADF))?.metadata()
}

/// Moves a file's position to its next data from `at` on, if it has any.
pub(in crate::world) fn next_data(mut file: &File, at: u64) -> Option<u64> {
    // SAFETY: it only moves the position of a file that is open.
    match outcome(unsafe { libc::lseek(file.as_raw_fd(), at as off_t, libc::SEEK_DATA) }) {
        Ok(data) => Some(data as u64),
        Err(error) if error.raw_os_error() == Some(libc::ENXIO) => None,
        Err(_) => file.seek(io::SeekFrom::Start(at)).ok(),
    }
}

/// Has a descriptor lead to an empty file without a name, if it still `is_meant`.
pub(in crate::world) fn sever_if(fd: c_int, is_meant: impl FnOnce(&Metadata) -> bool) {
    if metadata_of(fd).is_ok_and(|metadata| is_meant(&metadata)) {
        // SAFETY: the descriptor stays open for its owner, and the one that is closed has just been made.
        unsafe {
            let nothing = libc::memfd_create(c"autotest".as_ptr(), libc::MFD_CLOEXEC);
            // A mapping of the file would keep the lock.
            libc::flock(fd, libc::LOCK_UN);
            libc::dup3(nothing, fd, libc::O_CLOEXEC);
            libc::close(nothing);
        }
    }
}

/// Has `act` deal with a descriptor, if that is of a case's file.
fn on_file<T: TryFrom<usize> + From<i8>>(
    fd: c_int,
    act: impl FnOnce(&OpenFile, &Metadata) -> io::Result<usize>,
) -> Option<T> {
    is_following().then_some(())?;
    let outcome = in_private(|| {
        let metadata = metadata_of(fd).ok()?;
        Some(act(&OpenFile::of(fd, &metadata)?, &metadata))
    });
    outcome.map(in_c)
}

/// Makes a `call` that writes up to `length` bytes, `at` a place or at the position. Unless the `bytes` are at hand, they
/// are read back.
fn writing<'a>(
    fd: c_int,
    at: Option<off_t>,
    length: impl FnOnce() -> usize,
    bytes: impl FnOnce(usize) -> Option<&'a [u8]>,
    call: impl Fn() -> isize,
) -> Option<isize> {
    on_file(fd, |file, before| {
        // SAFETY: asking for a descriptor's flags changes nothing.
        let flags = unsafe { libc::fcntl(fd, libc::F_GETFL) };
        let written = |count: usize| {
            let at = match (at, borrowed(fd)) {
                (None, Some(mut file)) if flags & libc::O_APPEND == 0 => file.stream_position()? - count as u64,
                (Some(at), _) if flags & libc::O_APPEND == 0 => at as u64,
                _ => before.len(),
            };
            let read_back = || {
                let mut bytes = vec![0; count];
                File::open(path_of(fd))?.read_exact_at(&mut bytes, at).map(|()| Arc::from(bytes))
            };
            Ok((at, bytes(count).map_or_else(read_back, |bytes| Ok(Arc::from(bytes)))?))
        };
        let count = file.write(length(), || outcome(call()), written)?;
        (flags & libc::O_DSYNC != 0).then(|| file.note_synced());
        Ok(count)
    })
}

/// # Safety
///
/// The bytes that the `call` writes must begin at `from`.
unsafe fn writing_from(
    fd: c_int,
    at: Option<off_t>,
    from: Bytes,
    length: usize,
    call: impl Fn() -> isize,
) -> Option<isize> {
    // SAFETY: the system has just read so many.
    writing(fd, at, || length, |count| Some(unsafe { std::slice::from_raw_parts(from.cast(), count) }), call)
}

/// # Safety
///
/// There must be `count` of the `parts`.
unsafe fn writing_parts(
    fd: c_int,
    at: Option<off_t>,
    parts: Parts,
    count: c_int,
    call: impl Fn() -> isize,
) -> Option<isize> {
    // SAFETY: the caller has said so.
    let length = || (0..count.max(0) as usize).map(|nth| unsafe { (*parts.add(nth)).iov_len }).sum();
    writing(fd, at, length, |_| None, call)
}

/// Makes a `call` that copies up to `most` bytes from another descriptor.
fn copying(from: c_int, to: c_int, at: Option<off_t>, most: usize, call: impl Fn() -> isize) -> isize {
    let left = || Some(metadata_of(from).ok()?.len().saturating_sub(borrowed(from)?.stream_position().ok()?));
    let length = || left().map_or(most, |left| most.min(left as usize));
    writing(to, at, length, |_| None, &call).unwrap_or_else(call)
}

fn truncating(fd: c_int, length: off_t, call: impl Fn() -> c_int) -> c_int {
    on_file(fd, |file, _| file.resize(length as u64, || outcome(call()))).unwrap_or_else(call)
}

/// Makes a `call` that sets room aside, which lengthens the file to `end` if it is shorter.
fn allocating(fd: c_int, end: off_t, call: impl Fn() -> c_int) -> c_int {
    on_file(fd, |file, before| file.resize(before.len().max(end as u64), || outcome(call()))).unwrap_or_else(call)
}

/// The same for a `call` that returns its error.
fn allocating_as_posix(fd: c_int, end: off_t, call: impl Fn() -> c_int) -> c_int {
    let call = || match call() {
        0 => 0,
        error => super::failing(error),
    };
    outcome(allocating(fd, end, call)).err().and_then(|error| error.raw_os_error()).unwrap_or(0)
}

pub(super) fn syncing(fd: c_int, call: impl Fn() -> c_int) -> c_int {
    on_file(fd, |file, _| file.sync(|| outcome(call()))).unwrap_or_else(call)
}

fn note_all_synced() {
    is_following().then(|| in_private(|| operations::note_synced(None)));
}

type Bytes = *const c_void;
type Parts = *const iovec;
type Offset = *mut off_t;

hooks! {
    fn write(fd: c_int, from: Bytes, length: usize) -> isize = |real| {
        let call = || real(fd, from, length);
        writing_from(fd, None, from, length, call).unwrap_or_else(|| when_ready(fd, POLLOUT, 0, call))
    };
    fn writev(fd: c_int, parts: Parts, count: c_int) -> isize = |real| {
        let call = || real(fd, parts, count);
        writing_parts(fd, None, parts, count, call).unwrap_or_else(|| when_ready(fd, POLLOUT, 0, call))
    };
    fn pwrite64(fd: c_int, from: Bytes, length: usize, at: off_t) -> isize = |real| {
        let call = || real(fd, from, length, at);
        writing_from(fd, Some(at), from, length, call).unwrap_or_else(call)
    };
    fn pwritev64(fd: c_int, parts: Parts, count: c_int, at: off_t) -> isize = |real| {
        let call = || real(fd, parts, count, at);
        writing_parts(fd, Some(at), parts, count, call).unwrap_or_else(call)
    };
    fn copy_file_range(from: c_int, source: Offset, to: c_int, at: Offset, most: usize, flags: c_uint) -> isize = |real| {
        copying(from, to, at.as_ref().copied(), most, || real(from, source, to, at, most, flags))
    };
    fn sendfile64(to: c_int, from: c_int, source: Offset, most: usize) -> isize = |real| {
        copying(from, to, None, most, || real(to, from, source, most))
    };

    fn ftruncate64(fd: c_int, length: off_t) -> c_int = |real| truncating(fd, length, || real(fd, length));
    fn fallocate64(fd: c_int, mode: c_int, at: off_t, length: off_t) -> c_int = |real| {
        let call = || real(fd, mode, at, length);
        if mode == 0 { allocating(fd, at.saturating_add(length), call) } else { call() }
    };
    fn posix_fallocate64(fd: c_int, at: off_t, length: off_t) -> c_int = |real| {
        allocating_as_posix(fd, at.saturating_add(length), || real(fd, at, length))
    };

    fn fsync(fd: c_int) -> c_int = |real| syncing(fd, || real(fd));
    fn fdatasync(fd: c_int) -> c_int = |real| syncing(fd, || real(fd));
    fn sync() -> () = |real| {
        note_all_synced();
        real()
    };
    fn syncfs(fd: c_int) -> c_int = |real| {
        note_all_synced();
        real(fd)
    };
    fn msync(address: *mut c_void, length: usize, flags: c_int) -> c_int = |real| {
        if is_following() && flags & libc::MS_SYNC != 0 {
            in_private(|| operations::note_synced(operations::mapped_at(address.addr())));
        }
        real(address, length, flags)
    };

    fn close(fd: c_int) -> c_int = |real| {
        is_following().then(|| in_private(|| operations::close(fd)));
        real(fd)
    };
}
