//! The files of one instance, through its crashes and restarts.

use super::identity::{FileId, FileTimes, Inventory, Tracked, allocated};
use super::image::{Exposed, Image};
use super::roots::{Maker, Roots};
use super::unsynced::Writeback;
use super::{Scratch, operations};
use crate::world::membership::{self, in_private};
use crate::world::{Usage, hooks, lock};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const TRIES_TO_LOCK: usize = 200;

/// Is told of each operation before it is made, by a closure that puts it into words. True crashes the process there.
pub(crate) type Watcher = Arc<dyn Fn(&dyn Fn() -> String) -> bool + Send + Sync>;

/// The position of a call, and the place of a folder among those in its arguments.
pub(crate) type FolderKey = (usize, usize);

/// How a process ends before a restart.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shutdown {
    Killed,
    /// What its destructors write counts.
    Orderly,
}

/// Why the files are to be put back.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pause {
    Death,
    /// A restart method is dropping a part of the old value.
    Burial,
    /// It has written to this descriptor of the old value. If it goes on to close that, it was a destructor.
    Suspicion(i32),
}

/// What is known while a restart method runs.
pub(super) struct Recovery {
    shutdown: Shutdown,
    pub old_descriptors: BTreeSet<i32>,
    pub have_destructors_written: bool,
}

#[derive(Default)]
pub(super) struct Shelf {
    pub roots: Roots,
    given: BTreeMap<FolderKey, PathBuf>,
    pub own: Inventory,
    made: usize,
    /// Those that have been open on its files. One may since have been closed where no hook saw it.
    pub descriptors: BTreeMap<i32, FileId>,
    pub frozen: Option<(Pause, Image)>,
    pub watcher: Option<Watcher>,
    /// The files that have been made under the watcher, for as long as they are believed to have these names.
    pub drafts: Vec<PathBuf>,
    pub recovery: Option<Recovery>,
}

pub(crate) struct Disk {
    pub scratch: Arc<Scratch>,
    /// The most that its files may hold, in MiB. Absent if the instance never restarts, so that no copy is ever made.
    pub(super) limit: Option<u64>,
    has_files: AtomicBool,
    /// Whether the shelf holds an image.
    is_paused: AtomicBool,
    shelf: Mutex<Shelf>,
}

impl Shelf {
    /// Notes that the instance has made a file or a folder.
    pub(super) fn track(&mut self, metadata: &Metadata, is_inside: bool, writeback: Writeback) {
        let now = operations::stamp();
        self.made += 1;
        let times = FileTimes { created: now, modified: now };
        self.own.insert(FileId::of(metadata), Tracked { serial: self.made, is_inside, writeback, times });
    }

    pub(super) fn pause(&self) -> Option<Pause> {
        self.frozen.as_ref().map(|(pause, _)| *pause)
    }

    /// The old value's descriptor has turned out to be still in use.
    pub(super) fn drop_suspicion(&mut self) {
        self.frozen.take_if(|(pause, _)| matches!(pause, Pause::Suspicion(_)));
    }
}

impl Disk {
    pub(crate) fn new(scratch: Arc<Scratch>, limit: Option<u64>) -> Arc<Self> {
        Arc::new(Self {
            scratch,
            limit,
            has_files: AtomicBool::new(false),
            is_paused: AtomicBool::new(false),
            shelf: Mutex::default(),
        })
    }

    /// An empty one for another instance.
    pub(crate) fn sibling(&self) -> Arc<Self> {
        Self::new(Arc::clone(&self.scratch), self.limit)
    }

    #[inline(always)]
    pub(crate) fn has_files(&self) -> bool {
        self.has_files.load(Relaxed)
    }

    /// No hook sees what `act` does.
    pub(super) fn open<T>(&self, act: impl FnOnce(&mut Shelf) -> T) -> T {
        in_private(|| {
            let mut shelf = lock(&self.shelf);
            let outcome = act(&mut shelf);
            self.is_paused.store(shelf.frozen.is_some(), Relaxed);
            outcome
        })
    }

    pub(super) fn add_root(self: &Arc<Self>, shelf: &mut Shelf, path: PathBuf, maker: Maker) {
        if let Ok(metadata) = fs::symlink_metadata(&path) {
            shelf.track(&metadata, true, Writeback::default());
        }
        shelf.roots.add(path, maker);
        self.has_files.store(true, Relaxed);
        self.scratch.enrol(self);
    }

    /// The folder with this key, which is empty at first. Without a key it is always a new one.
    pub(crate) fn folder(self: &Arc<Self>, key: Option<FolderKey>) -> Result<PathBuf, String> {
        membership::is_inside().then(|| Usage::Folder.note());
        self.open(|shelf| {
            if let Some(known) = key.and_then(|key| shelf.given.get(&key)) {
                return Ok(known.clone());
            }
            let path = self.scratch.make_folder()?;
            shelf.given.extend(key.map(|key| (key, path.clone())));
            self.add_root(shelf, path.clone(), Maker::Autotest);
            Ok(path)
        })
    }

    /// Gives the watcher that there was.
    pub(crate) fn watch(&self, watcher: Option<Watcher>) -> Option<Watcher> {
        self.open(|shelf| {
            self.notice_moves(shelf);
            shelf.drafts.clear();
            std::mem::replace(&mut shelf.watcher, watcher)
        })
    }

    /// Whether a draft has been renamed where no hook saw it, as tempfile does through rustix. Of two at once, the state
    /// in between has been missed.
    pub(super) fn notice_moves(&self, shelf: &mut Shelf) -> bool {
        let (kept, moved): (Vec<_>, Vec<_>) =
            shelf.drafts.drain(..).partition(|draft| fs::symlink_metadata(draft).is_ok());
        shelf.drafts = kept;
        self.scratch.has_missed_a_rename.fetch_or(moved.len() > 1 && shelf.frozen.is_none(), Relaxed);
        !moved.is_empty()
    }

    /// Whether `size` bytes are within the limit. If not, the law is refused.
    pub(super) fn allows(&self, size: u64) -> bool {
        let Some(limit) = self.limit.filter(|limit| size > limit << 20) else { return true };
        let _ = self.scratch.trouble.set(format!(
            "the case's files hold more than {limit} MiB, and each restart copies them: write less, or raise the limit \
             with `#[autotest(disk_mib = {})]`",
            (2 * size).div_ceil(1 << 20).next_power_of_two()
        ));
        false
    }

    pub(super) fn take_image(&self, shelf: &mut Shelf, pause: Pause) {
        shelf.drop_suspicion();
        if shelf.frozen.is_some() || self.limit.is_none() {
            return;
        }
        let unfollowed = &mut |path: &Path| _ = self.scratch.unfollowed.get_or_init(|| shelf.roots.shown(path));
        let image = shelf.roots.list(&shelf.own, unfollowed).and_then(|listing| {
            let size = listing.values().filter(|it| it.is_file()).map(allocated).sum();
            self.allows(size).then(|| Image::of(listing, &shelf.own, unfollowed)).transpose()
        });
        shelf.frozen = image.inspect_err(|error| self.scratch.note_error(error)).ok().flatten().map(|it| (pause, it));
    }

    pub(super) fn put_back(&self, shelf: &mut Shelf) {
        let Some((_, image)) = shelf.frozen.take() else { return };
        let present = shelf.roots.list(&shelf.own, &mut |_| ());
        match present.and_then(|present| image.restore(present, &mut shelf.roots)) {
            Ok(restored) => {
                shelf.own.retain(|_, tracked| !tracked.is_inside);
                shelf.own.extend(restored);
            }
            Err(error) => self.scratch.note_error(&error),
        }
    }

    /// The process dies now, unless it has. Whatever happens to the files from here on is undone by [`Self::thaw`].
    pub(crate) fn freeze(&self) {
        if self.has_files() {
            self.open(|shelf| self.take_image(shelf, Pause::Death));
        }
    }

    /// Whether the process has died, and its files are yet to be put back.
    pub(crate) fn is_frozen(&self) -> bool {
        self.has_files() && self.open(|shelf| shelf.pause() == Some(Pause::Death))
    }

    /// Whether what runs now is only what is left of a dead process. Each wake-up asks, so it takes no lock: the thread
    /// that is to be woken may hold it.
    pub(in crate::world) fn is_paused(&self) -> bool {
        self.is_paused.load(Relaxed)
    }

    /// Puts the files back, less what `cut_power` takes. All that the next process finds counts as synced.
    pub(crate) fn thaw(&self, cut_power: impl FnOnce(&mut [Exposed<'_>])) {
        if self.has_files() {
            self.open(|shelf| {
                let Some((_, image)) = &mut shelf.frozen else { return };
                cut_power(&mut image.exposed(&shelf.roots));
                image.settle();
                self.put_back(shelf);
            });
        }
    }

    /// The descriptors that are still open were those of a process that is gone. They lose their files, and their locks.
    pub(crate) fn sever(&self) {
        if self.has_files() {
            for (descriptor, id) in self.open(|shelf| std::mem::take(&mut shelf.descriptors)) {
                in_private(|| hooks::sever_if(descriptor, |metadata| FileId::of(metadata) == id));
            }
        }
    }

    /// Runs a restart method, which drops the old value itself. Also says whether destructors wrote something that counts.
    pub(crate) fn recovering<T>(&self, shutdown: Shutdown, restart: impl FnOnce() -> T) -> (T, bool) {
        self.open(|shelf| {
            let old = shelf.descriptors.keys().copied().filter(|_| shutdown == Shutdown::Killed);
            shelf.recovery =
                Some(Recovery { shutdown, old_descriptors: old.collect(), have_destructors_written: false });
        });
        let outcome = restart();
        // A method that takes `self` drops that last of all.
        self.end_burial();
        let recovery = self.open(|shelf| {
            shelf.drop_suspicion();
            shelf.recovery.take()
        });
        (outcome, recovery.is_some_and(|it| it.have_destructors_written && shutdown == Shutdown::Orderly))
    }

    /// Such a method begins to drop a part of the old value.
    pub(crate) fn begin_burial(&self) {
        if self.has_files() {
            self.open(|shelf| self.take_image(shelf, Pause::Burial));
        }
    }

    pub(crate) fn end_burial(&self) {
        if self.has_files() {
            self.open(|shelf| match (shelf.pause(), shelf.recovery.as_ref().map(|it| it.shutdown)) {
                (Some(Pause::Burial), Some(Shutdown::Orderly)) => shelf.frozen = None,
                (Some(Pause::Burial), _) => self.put_back(shelf),
                _ => {}
            });
        }
    }

    /// Its instance is gone.
    #[inline]
    pub(crate) fn clear(&self) {
        if self.has_files() {
            self.has_files.store(false, Relaxed);
            self.open(|shelf| {
                shelf.roots.clear(&shelf.own);
                *shelf = Shelf::default();
            });
        }
    }

    /// Its instance hangs or has died, perhaps while it held the lock.
    pub(super) fn abandon(&self) {
        let try_lock = |_| self.shelf.try_lock().inspect_err(|_| std::thread::sleep(Duration::from_millis(1))).ok();
        if let Some(Shelf { roots, own, .. }) = (0..TRIES_TO_LOCK).find_map(try_lock).as_deref_mut() {
            roots.abandon();
            roots.clear(own);
        }
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Fails as the system would for a process that is gone.
pub(super) fn refusal() -> io::Error {
    const EIO: i32 = 5;
    io::Error::from_raw_os_error(EIO)
}
