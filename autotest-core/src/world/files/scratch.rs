//! The temporary folder of one law, in which its instances get theirs, and what their files have shown.

use super::Disk;
use crate::world::{lock, really};
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::{env, fs, io};
use temp_dir::TempDir;

/// What reports call a folder of a case.
pub(crate) const FOLDER: &str = "<dir>";
const PREFIX: &str = "autotest-";
/// A thread that has been given up may still be making files.
const TRIES_TO_REMOVE: usize = 8;

/// How the path of each law's folder begins: as it is, and as `Debug` writes it.
static BEGINNINGS: OnceLock<[String; 2]> = OnceLock::new();

#[derive(Default)]
pub(crate) struct Scratch {
    /// Its path once there is one, and how many folders have been made in it.
    base: Mutex<Option<(PathBuf, u64)>>,
    /// Is told that path.
    on_creation: Option<fn(&Path)>,
    is_closed: AtomicBool,
    /// Those that have folders.
    disks: Mutex<Vec<Weak<Disk>>>,
    /// Why no verdict can be trusted, in a sentence.
    pub trouble: OnceLock<String>,
    /// A file of a case that was written in a way that no hook saw, and one outside that the code has written to.
    pub unfollowed: OnceLock<String>,
    pub outside: OnceLock<String>,
    pub has_missed_a_rename: AtomicBool,
}

/// The text with [`FOLDER`] in place of each path that `gens::dir` has given.
pub(crate) fn masked(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for beginning in BEGINNINGS.get().into_iter().flatten() {
        let Some((before, rest)) = masked.split_once(beginning) else { continue };
        let mut joined = before.to_owned();
        for piece in rest.split(beginning) {
            let serial = piece.trim_start_matches(|it: char| it.is_ascii_hexdigit() || it == '-');
            joined += FOLDER;
            let within = serial.trim_start_matches(std::path::is_separator);
            match within.trim_start_matches(char::is_numeric) {
                beside if beside.len() == within.len() => joined.extend(["/..", serial]),
                rest => joined += rest,
            }
        }
        masked = Cow::Owned(joined);
    }
    masked
}

/// Removes a folder of ours with all that is in it, even if the code has made that read-only. No link is followed.
pub(crate) fn remove_tree(path: &Path) {
    for _ in 0..TRIES_TO_REMOVE {
        match fs::remove_dir_all(path).map_err(|error| error.kind()) {
            Ok(()) | Err(io::ErrorKind::NotFound) => return,
            Err(io::ErrorKind::NotADirectory) => drop(fs::remove_file(path)),
            Err(_) => open_up(path),
        }
    }
}

#[cfg(unix)]
fn open_up(path: &Path) {
    use std::os::unix::fs::PermissionsExt;
    if fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir()) {
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(0o700));
        fs::read_dir(path).into_iter().flatten().flatten().for_each(|entry| open_up(&entry.path()));
    }
}

#[cfg(not(unix))]
fn open_up(_: &Path) {}

impl Scratch {
    pub(crate) fn new(on_creation: fn(&Path)) -> Self {
        Self { on_creation: Some(on_creation), ..Self::default() }
    }

    fn make_base(&self) -> io::Result<PathBuf> {
        let folder = TempDir::with_prefix(PREFIX)?;
        let path = folder.path().canonicalize()?;
        folder.leak();
        BEGINNINGS.get_or_init(|| {
            let plain = path.with_file_name(PREFIX).display().to_string();
            [format!("{plain:?}").trim_matches('"').to_owned(), plain]
        });
        self.on_creation.inspect(|tell| tell(&path));
        Ok(path)
    }

    /// A new, empty folder. The error is a sentence for the user.
    pub(super) fn make_folder(&self) -> Result<PathBuf, String> {
        let make = || {
            let mut base = lock(&self.base);
            let (path, made) = match &mut *base {
                _ if self.is_closed() => return Err(io::Error::other("its law has ended")),
                Some(base) => base,
                None => base.insert((self.make_base()?, 0)),
            };
            *made += 1;
            let folder = path.join(made.to_string());
            fs::create_dir(&folder).map(|()| folder)
        };
        make().map_err(|error: io::Error| {
            let temporary = env::temp_dir();
            let cause = error.kind();
            format!("no folder can be made in {} ({cause}): set TMPDIR to one that can be written", temporary.display())
        })
    }

    /// Whether `gens::dir` has given any.
    pub(crate) fn has_folders(&self) -> bool {
        lock(&self.base).is_some()
    }

    pub(super) fn enrol(&self, disk: &Arc<Disk>) {
        let mut disks = lock(&self.disks);
        disks.retain(|other| other.strong_count() > 0 && other.as_ptr() != Arc::as_ptr(disk));
        disks.push(Arc::downgrade(disk));
    }

    pub(super) fn disks(&self) -> Vec<Arc<Disk>> {
        lock(&self.disks).iter().filter_map(Weak::upgrade).collect()
    }

    /// The files of a case have met an error that is not the code's fault.
    pub(super) fn note_error(&self, error: &io::Error) {
        let _ = self.trouble.set(match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                "the disk that holds the case's files is full: free some space, or set TMPDIR to a folder on another"
                    .to_owned()
            }
            _ => format!("the case's files could not be read or put back: {error}"),
        });
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    /// Removes all that is left, even of instances that will never be dropped.
    pub(crate) fn close(&self) {
        self.is_closed.store(true, Relaxed);
        really(|| {
            self.disks().iter().for_each(|disk| disk.abandon());
            lock(&self.base).take().inspect(|(path, _)| remove_tree(path));
        });
    }
}
