//! Which instance's disk a path or a file belongs to.

use super::Disk;
use super::content::Content;
use super::identity::{FileId, has_one_name};
use super::roots::Maker;
use super::unsynced::Writeback;
use crate::world::membership;
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// That of the instance whose world this thread is in.
pub(in crate::world) fn present_disk() -> Option<Arc<Disk>> {
    membership::current()?.disk()
}

/// A law looks at the values of other instances from the case's own world, so any disk may be meant.
pub(super) fn disks() -> impl Iterator<Item = Arc<Disk>> {
    let present = present_disk();
    let others = present
        .clone()
        .into_iter()
        .flat_map(|disk| disk.scratch.disks().into_iter().filter(move |it| !Arc::ptr_eq(it, &disk)));
    present.into_iter().chain(others)
}

/// The path without links, but for one that is its last part.
pub(super) fn resolved(path: &Path) -> Option<PathBuf> {
    let parent = path.parent().map(|parent| if parent == Path::new("") { Path::new(".") } else { parent });
    Some(parent?.canonicalize().ok()?.join(path.file_name()?))
}

/// The disk whose folders hold a resolved path.
pub(super) fn holder(path: &Path) -> Option<Arc<Disk>> {
    let present = present_disk()?;
    disks().find(|disk| match disk.open(|shelf| shelf.roots.holding(path).map(|(_, maker)| maker)) {
        Some(maker) => maker == Maker::Autotest || Arc::ptr_eq(disk, &present),
        None => false,
    })
}

/// The disk that tracks a file, and whether that lies in its folders.
pub(super) fn tracker(id: FileId) -> Option<(Arc<Disk>, bool)> {
    disks().find_map(|disk| disk.open(|shelf| Some(shelf.own.get(&id)?.is_inside)).map(|is_inside| (disk, is_inside)))
}

/// The same for a file that is about to change, which is tracked from now on if no hook saw it being made.
pub(super) fn owner(metadata: &Metadata, path: impl FnOnce() -> io::Result<PathBuf>) -> Option<(Arc<Disk>, bool)> {
    let known = (metadata.is_file() || metadata.is_dir()).then(|| tracker(FileId::of(metadata)))?;
    known.or_else(|| {
        let path = (metadata.is_file() && has_one_name(metadata)).then(path)?.ok()?;
        let disk = holder(&path)?;
        let content = disk.limit.map_or(Ok(Content::default()), |_| Content::of_file(&path, metadata.len())).ok()?;
        track(&disk, metadata, true, content);
        Some((disk, true))
    })
}

/// No other disk may go on taking the identity for that of a file which it once had.
pub(super) fn track(disk: &Disk, metadata: &Metadata, is_inside: bool, content: Content) {
    disks().for_each(|other| drop(other.open(|shelf| shelf.own.remove(&FileId::of(metadata)))));
    disk.open(|shelf| shelf.track(metadata, is_inside, Writeback::of(content)));
}
