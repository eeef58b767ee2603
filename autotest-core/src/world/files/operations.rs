//! What becomes of a call that changes a file. Each function is given the system's own `call`.
//!
//! A file is known by its identity, and not by its descriptor or by the thread that has it. So it makes no difference who
//! opened it, or how. All of this runs [`in_private`], so no hook sees it.

use super::Disk;
use super::content::Content;
use super::disk::{Pause, Shelf, refusal};
use super::ownership::{disks, holder, owner, present_disk, resolved, track, tracker};
use super::roots::{Maker, Roots};
use super::unsynced::{Change, bytes};
use crate::world::clock::{Clock, Face};
use crate::world::{Usage, lives, membership};
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub(in crate::world) use super::identity::{FileId, FileTimes};

/// So many files that a call makes are watched for renames that no hook sees.
const MOST_DRAFTS: usize = 16;

/// A file of an instance, behind a descriptor.
pub(in crate::world) struct OpenFile {
    disk: Arc<Disk>,
    descriptor: i32,
    id: FileId,
    is_inside: bool,
}

/// The time for a file that changes now.
pub(super) fn stamp() -> Duration {
    Face::Date.origin() + membership::current().map_or(Duration::ZERO, |world| world.with_clock(Clock::stamp))
}

/// The name by which the file behind a descriptor can be opened.
pub(in crate::world) fn path_of(descriptor: i32) -> PathBuf {
    PathBuf::from(format!("/proc/self/fd/{descriptor}"))
}

impl Disk {
    /// An operation is about to be made, which is an occasion to crash.
    fn admit(&self, descriptor: Option<i32>, words: &dyn Fn(&Roots) -> String) -> io::Result<()> {
        Usage::FileOperation.note();
        let is_of_the_dead = lives::is_dead();
        self.open(|shelf| {
            if let (Some(Pause::Burial), Some(recovery)) = (shelf.pause(), &mut shelf.recovery) {
                recovery.have_destructors_written = true;
            }
            self.notice_moves(shelf);
            let is_old = |fd: &i32| shelf.recovery.as_ref().is_some_and(|it| it.old_descriptors.contains(fd));
            match descriptor.filter(is_old) {
                _ if self.scratch.is_closed() => return Err(refusal()),
                _ if shelf.frozen.is_some() => {}
                _ if is_of_the_dead => return Err(refusal()),
                Some(old) => self.take_image(shelf, Pause::Suspicion(old)),
                None if shelf.watcher.as_ref().is_some_and(|crashes| crashes(&|| words(&shelf.roots))) => {
                    self.take_image(shelf, Pause::Death);
                }
                None => {}
            }
            Ok(())
        })
    }

    /// Makes a call. That the disk is full is no finding about the code.
    fn make<T>(&self, call: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        call().inspect_err(|error| {
            if matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded) {
                self.scratch.note_error(error);
            }
        })
    }

    /// A name has come or gone, which changes its folder.
    fn note_name(&self, path: &Path) {
        let folder = path.parent().and_then(|folder| fs::metadata(folder).ok());
        self.open(|shelf| {
            shelf.drafts.retain(|draft| !draft.starts_with(path));
            if let Some(tracked) = folder.and_then(|folder| shelf.own.get_mut(&FileId::of(&folder))) {
                tracked.times.modified = stamp();
            }
        });
    }

    /// Notes a change of a file. `change` is asked only if a restart could come.
    fn record(&self, id: FileId, change: impl FnOnce() -> io::Result<Change>) {
        let now = stamp();
        self.open(|shelf| {
            let Some(tracked) = shelf.own.get_mut(&id) else { return };
            tracked.times.modified = now;
            let Some(limit) = self.limit.filter(|_| self.scratch.trouble.get().is_none()) else { return };
            // A change that cannot be read makes the file one that is not followed.
            change().into_iter().for_each(|change| tracked.writeback.add(change));
            // The system too writes back what has piled up.
            if tracked.writeback.weight() > limit << 20 {
                tracked.writeback.sync();
            }
            if !tracked.is_inside && tracked.writeback.synced_size() > limit << 20 {
                shelf.own.remove(&id);
            } else {
                self.allows(tracked.writeback.synced_size());
            }
        });
    }
}

impl OpenFile {
    /// `None` if it is no file of an instance.
    pub(in crate::world) fn of(descriptor: i32, metadata: &Metadata) -> Option<Self> {
        let (disk, is_inside) = owner(metadata, || fs::read_link(path_of(descriptor)))?;
        let id = FileId::of(metadata);
        if is_inside {
            disk.open(|shelf| shelf.descriptors.insert(descriptor, id));
        }
        Some(Self { disk, descriptor, id, is_inside })
    }

    fn admit(&self, deed: &dyn Fn(String) -> String) -> io::Result<()> {
        let path = || fs::read_link(path_of(self.descriptor)).unwrap_or_default();
        if self.is_inside {
            self.disk.admit(Some(self.descriptor), &|roots| deed(roots.shown(&path())))
        } else {
            Ok(())
        }
    }

    /// The `call` writes up to `length` bytes. Told how many it did, `written` gives their place and the bytes.
    pub(in crate::world) fn write(
        &self,
        length: usize,
        call: impl FnOnce() -> io::Result<usize>,
        written: impl FnOnce(usize) -> io::Result<(u64, Arc<[u8]>)>,
    ) -> io::Result<usize> {
        self.admit(&|name| format!("wrote {} to {name}", bytes(length as u64)))?;
        let count = self.disk.make(call)?;
        if count > 0 {
            self.is_inside.then(|| Usage::FileWrite.note());
            self.disk.record(self.id, || written(count).map(|(at, bytes)| Change::Write(at, bytes)));
        }
        Ok(count)
    }

    /// The `call` gives the file this length.
    pub(in crate::world) fn resize(&self, length: u64, call: impl FnOnce() -> io::Result<usize>) -> io::Result<usize> {
        self.admit(&|name| format!("set the length of {name} to {}", bytes(length)))?;
        self.disk.make(call).inspect(|_| self.disk.record(self.id, || Ok(Change::Resize(length))))
    }

    /// The files of a case need not reach the real disk.
    pub(in crate::world) fn sync(&self, call: impl FnOnce() -> io::Result<usize>) -> io::Result<usize> {
        self.admit(&|name| format!("synced {name}"))?;
        self.note_synced();
        if self.is_inside { Ok(0) } else { call() }
    }

    pub(in crate::world) fn note_synced(&self) {
        self.disk.open(|shelf| shelf.own.get_mut(&self.id).map(|tracked| tracked.writeback.sync()));
    }
}

/// The inode of the file that is mapped at an address.
pub(in crate::world) fn mapped_at(address: usize) -> Option<u64> {
    fs::read_to_string("/proc/self/maps").ok()?.lines().find_map(|mapping| {
        let (start, end) = mapping.split(' ').next()?.split_once('-')?;
        let range = usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?;
        range.contains(&address).then(|| mapping.split_whitespace().nth(4)?.parse().ok())?
    })
}

/// The file with an `inode` has been synced, or all have.
pub(in crate::world) fn note_synced(inode: Option<u64>) {
    let sync = |shelf: &mut Shelf| {
        let synced = shelf.own.iter_mut().filter(|(id, _)| inode.is_none_or(|inode| inode == id.1));
        synced.for_each(|(_, tracked)| tracked.writeback.sync());
    };
    present_disk().inspect(|disk| disk.open(sync));
}

/// What a call of `open` asks for.
#[derive(Clone, Copy)]
pub(in crate::world) struct Opening {
    pub writes: bool,
    pub creates: bool,
    pub truncates: bool,
}

/// The `call` gives the new descriptor, and what is behind it.
pub(in crate::world) fn open(
    path: &Path,
    opening: Opening,
    call: impl FnOnce() -> io::Result<(i32, Metadata)>,
) -> io::Result<i32> {
    let is_new = opening.creates && fs::symlink_metadata(path).is_err();
    let emptied = (opening.truncates && !is_new).then(|| fs::metadata(path).ok()).flatten().filter(|it| it.len() > 0);
    let changed = match &emptied {
        Some(metadata) => owner(metadata, || path.canonicalize()).filter(|owner| owner.1).map(|owner| owner.0),
        None => is_new.then(|| holder(&resolved(path)?)).flatten(),
    };
    let (descriptor, metadata) = match &changed {
        Some(disk) => {
            let deed = if is_new { "created" } else { "emptied" };
            disk.admit(None, &|roots| format!("{deed} {}", roots.shown(&resolved(path).unwrap_or_default())))?;
            disk.make(call)?
        }
        None => call()?,
    };
    if let Some(disk) = changed.clone().or_else(present_disk).filter(|disk| is_new && disk.has_files()) {
        track(&disk, &metadata, changed.is_some(), Content::default());
        disk.note_name(path);
        disk.open(|shelf| {
            let is_watched = shelf.watcher.is_some() && shelf.drafts.len() < MOST_DRAFTS;
            shelf.drafts.extend(is_watched.then(|| resolved(path)).flatten());
        });
    }
    let id = FileId::of(&metadata);
    let tracker = tracker(id);
    if let Some((disk, is_inside)) = &tracker {
        emptied.inspect(|_| disk.record(id, || Ok(Change::Resize(0))));
        disk.open(|shelf| {
            shelf.drop_suspicion();
            shelf.descriptors.extend(is_inside.then_some((descriptor, id)));
        });
    }
    if opening.writes && metadata.is_file() && !tracker.is_some_and(|(_, is_inside)| is_inside) {
        present_disk().inspect(|disk| _ = disk.scratch.outside.get_or_init(|| format!("`{}`", path.display())));
    }
    Ok(descriptor)
}

/// A descriptor is about to be closed.
pub(in crate::world) fn close(descriptor: i32) {
    if let Some(disk) = present_disk() {
        // This is the first sign of such a rename, and so stands in for the moment after it.
        if disk.open(|shelf| disk.notice_moves(shelf)) {
            let path = fs::read_link(path_of(descriptor)).unwrap_or_default();
            let _ = disk.admit(None, &|roots| format!("went on from renaming a file to {}", roots.shown(&path)));
        }
        disk.open(|shelf| {
            shelf.descriptors.remove(&descriptor);
            shelf.recovery.iter_mut().for_each(|recovery| _ = recovery.old_descriptors.remove(&descriptor));
            if shelf.pause() == Some(Pause::Suspicion(descriptor)) {
                disk.put_back(shelf);
            }
        });
    }
}

/// The `call` removes a file or a folder.
pub(in crate::world) fn remove(path: &Path, call: impl FnOnce() -> io::Result<usize>) -> io::Result<usize> {
    let Some(path) = fs::symlink_metadata(path).ok().and_then(|_| resolved(path)) else { return call() };
    let holder = holder(&path).filter(|disk| !disk.scratch.is_closed());
    if let Some(disk) = &holder {
        let admission = disk.admit(None, &|roots| format!("removed {}", roots.shown(&path)));
        admission.inspect_err(|_| disk.open(|shelf| shelf.roots.orphan(&path)))?;
    }
    call().inspect(|_| holder.or_else(present_disk).iter().for_each(|disk| disk.note_name(&path)))
}

/// The `call` gives a file or a folder another name.
pub(in crate::world) fn rename(from: &Path, to: &Path, call: impl FnOnce() -> io::Result<usize>) -> io::Result<usize> {
    let Some((from, to)) = resolved(from).zip(resolved(to)) else { return call() };
    let Some(disk) = holder(&to).or_else(|| holder(&from)) else { return call() };
    disk.admit(None, &|roots| format!("renamed {} to {}", roots.shown(&from), roots.shown(&to)))?;
    let outcome = disk.make(call)?;
    [&from, &to].into_iter().for_each(|path| disk.note_name(path));
    if let Ok(metadata) = fs::symlink_metadata(&to) {
        disk.open(|shelf| {
            let is_inside = shelf.roots.holding(&to).is_some();
            match shelf.own.get_mut(&FileId::of(&metadata)) {
                Some(_) if metadata.is_dir() && !is_inside => shelf.roots.add(to, Maker::Code),
                Some(tracked) => tracked.is_inside = is_inside,
                None => {}
            }
        });
    }
    Ok(outcome)
}

/// The `call` makes a link, hard or symbolic.
pub(in crate::world) fn link(path: &Path, call: impl FnOnce() -> io::Result<usize>) -> io::Result<usize> {
    let Some((disk, path)) = resolved(path).and_then(|path| Some((holder(&path)?, path))) else { return call() };
    disk.admit(None, &|roots| format!("linked {}", roots.shown(&path)))?;
    let outcome = disk.make(call)?;
    disk.note_name(&path);
    if let Some(metadata) = fs::symlink_metadata(&path).ok().filter(Metadata::is_symlink) {
        track(&disk, &metadata, true, Content::default());
    }
    Ok(outcome)
}

/// The `call` makes a folder. One that lies in none of the instance's becomes another of them.
pub(in crate::world) fn make_folder(path: &Path, call: impl FnOnce() -> io::Result<usize>) -> io::Result<usize> {
    let is_new = fs::symlink_metadata(path).is_err();
    let Some((path, present)) = resolved(path).filter(|_| is_new).zip(present_disk()) else { return call() };
    if present.scratch.is_closed() {
        return Err(refusal());
    }
    let Some(disk) = holder(&path) else {
        let outcome = present.make(call)?;
        Usage::Folder.note();
        present.open(|shelf| present.add_root(shelf, path, Maker::Code));
        return Ok(outcome);
    };
    disk.admit(None, &|roots| format!("created {}", roots.shown(&path)))?;
    let outcome = disk.make(call)?;
    disk.note_name(&path);
    fs::symlink_metadata(&path).iter().for_each(|metadata| track(&disk, metadata, true, Content::default()));
    Ok(outcome)
}

/// The times of a file on the clock of its instance.
pub(in crate::world) fn times(id: FileId) -> Option<FileTimes> {
    disks().find_map(|disk| disk.open(|shelf| Some(shelf.own.get(&id)?.times)))
}
