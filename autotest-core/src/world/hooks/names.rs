//! Calls that are given the name of a file: to open it, to make, move or remove it, or to ask for its times.

use super::files::{is_following, metadata_of};
use super::{hooks, in_c, outcome};
use crate::world::files::operations::{self, FileId, FileTimes, Opening, path_of};
use crate::world::is_inside;
use crate::world::membership::in_private;
use libc::{AT_FDCWD, c_char, c_int, c_uint, mode_t, statx_timestamp};
use std::ffi::{CStr, OsStr};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A time of a file that is this near to the real date is the system's, and not one that the code has set.
const RECENT: Duration = Duration::from_secs(3600);

type Name = *const c_char;

/// The path of a name in a folder.
///
/// # Safety
///
/// The name must be a C string, or null.
unsafe fn path(folder: c_int, name: Name) -> PathBuf {
    // SAFETY: the caller has said so.
    let name = if name.is_null() { c"" } else { unsafe { CStr::from_ptr(name) } };
    let name = Path::new(OsStr::from_bytes(name.to_bytes()));
    if folder == AT_FDCWD { name.to_owned() } else { path_of(folder).join(name) }
}

type SystemCall<'a> = &'a dyn Fn() -> io::Result<usize>;

/// Has `act` make the `call`, if it may be about a case's files.
fn following(call: impl Fn() -> c_int, act: impl FnOnce(SystemCall<'_>) -> io::Result<usize>) -> c_int {
    if is_following() { in_c(in_private(|| act(&|| outcome(call())))) } else { call() }
}

/// A file is opened for writing before any folder is the case's, too, which a pass warns of.
fn opening(path: impl FnOnce() -> PathBuf, flags: c_int, call: impl Fn() -> c_int) -> c_int {
    let writes = flags & libc::O_ACCMODE != libc::O_RDONLY;
    if !(is_following() || (writes && is_inside())) {
        return call();
    }
    let opening = Opening { writes, creates: flags & libc::O_CREAT != 0, truncates: flags & libc::O_TRUNC != 0 };
    let call = || outcome(call()).and_then(|fd| Ok((fd as c_int, metadata_of(fd as c_int)?)));
    in_c(in_private(|| operations::open(&path(), opening, call).map(|fd| fd as usize)))
}

fn making_folder(path: impl FnOnce() -> PathBuf, call: impl Fn() -> c_int) -> c_int {
    if is_inside() { in_c(in_private(|| operations::make_folder(&path(), || outcome(call())))) } else { call() }
}

fn set_times(status: &mut libc::statx) {
    let birth = Duration::new(status.stx_btime.tv_sec as u64, status.stx_btime.tv_nsec);
    let birth = UNIX_EPOCH.checked_add(birth).filter(|_| status.stx_mask & libc::STATX_BTIME != 0);
    let id = FileId(libc::makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_ino, birth);
    let Some(FileTimes { created, modified }) = operations::times(id) else { return };
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let set = |field: &mut statx_timestamp, time: Duration| {
        if field.tv_sec.abs_diff(now.as_secs() as i64) < RECENT.as_secs() {
            (field.tv_sec, field.tv_nsec) = (time.as_secs() as i64, time.subsec_nanos());
        }
    };
    set(&mut status.stx_btime, created);
    for field in [&mut status.stx_atime, &mut status.stx_ctime, &mut status.stx_mtime] {
        set(field, modified);
    }
}

hooks! {
    // Both are variadic, which on this architecture changes nothing about where integers are passed.
    fn open64(name: Name, flags: c_int, mode: mode_t) -> c_int = |real| {
        opening(|| path(AT_FDCWD, name), flags, || real(name, flags, mode))
    };
    fn openat64(folder: c_int, name: Name, flags: c_int, mode: mode_t) -> c_int = |real| {
        opening(|| path(folder, name), flags, || real(folder, name, flags, mode))
    };

    fn mkdir(name: Name, mode: mode_t) -> c_int = |real| making_folder(|| path(AT_FDCWD, name), || real(name, mode));
    fn mkdirat(folder: c_int, name: Name, mode: mode_t) -> c_int = |real| {
        making_folder(|| path(folder, name), || real(folder, name, mode))
    };

    fn unlink(name: Name) -> c_int = |real| following(|| real(name), |call| operations::remove(&path(AT_FDCWD, name), call));
    fn rmdir(name: Name) -> c_int = |real| following(|| real(name), |call| operations::remove(&path(AT_FDCWD, name), call));
    fn unlinkat(folder: c_int, name: Name, flags: c_int) -> c_int = |real| {
        following(|| real(folder, name, flags), |call| operations::remove(&path(folder, name), call))
    };

    fn rename(from: Name, to: Name) -> c_int = |real| {
        following(|| real(from, to), |call| operations::rename(&path(AT_FDCWD, from), &path(AT_FDCWD, to), call))
    };
    fn renameat(source: c_int, from: Name, target: c_int, to: Name) -> c_int = |real| {
        let call = || real(source, from, target, to);
        following(call, |call| operations::rename(&path(source, from), &path(target, to), call))
    };

    fn link(from: Name, to: Name) -> c_int = |real| following(|| real(from, to), |call| operations::link(&path(AT_FDCWD, to), call));
    fn symlink(from: Name, to: Name) -> c_int = |real| following(|| real(from, to), |call| operations::link(&path(AT_FDCWD, to), call));
    fn linkat(source: c_int, from: Name, target: c_int, to: Name, flags: c_int) -> c_int = |real| {
        following(|| real(source, from, target, to, flags), |call| operations::link(&path(target, to), call))
    };

    fn statx(folder: c_int, name: Name, flags: c_int, mask: c_uint, into: *mut libc::statx) -> c_int = |real| {
        let outcome = real(folder, name, flags, mask, into);
        if outcome == 0 && is_following() {
            in_private(|| set_times(&mut *into));
        }
        outcome
    };
}
