//! The files of an instance as they were at one moment, and the way back there.

use super::content::Content;
use super::identity::{FileId, Inventory, Tracked, has_one_name, is_socket};
use super::roots::{Listing, Roots, if_present, is_in_place, remove_entry};
use super::unsynced::{Loss, Writeback};
use crate::world::Usage;
use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

enum EntryKind {
    Folder,
    File(Content),
    /// A later name of the file at this path.
    Alias(PathBuf),
    Link(PathBuf),
    /// Nobody listens at it any more.
    Socket,
}

struct Saved {
    kind: EntryKind,
    metadata: Metadata,
    /// Absent where no hook saw it being made.
    tracked: Option<Tracked>,
}

#[derive(Default)]
pub(super) struct Image(BTreeMap<PathBuf, Saved>);

/// A file with writes that a power cut could take.
pub(crate) struct Exposed<'a> {
    name: String,
    writeback: &'a Writeback,
    content: &'a mut Content,
}

impl Exposed<'_> {
    /// The longest [`Loss::Tail`].
    pub(crate) fn bytes(&self) -> u64 {
        self.writeback.weight()
    }

    /// The tails that tear no write.
    pub(crate) fn whole_tails(&self) -> Vec<u64> {
        self.writeback.whole_tails()
    }

    /// How many sectors there are to lose.
    pub(crate) fn sectors(&self) -> u64 {
        self.writeback.sectors().len() as u64
    }

    /// Says what was lost.
    pub(crate) fn lose(&mut self, loss: &Loss) -> String {
        let (content, words) = self.writeback.after(loss);
        *self.content = content;
        format!("{} lost {words}", self.name)
    }
}

impl Image {
    /// `unfollowed` is told of each file that holds other bytes than the hooks have seen. Such a one loses nothing.
    pub(super) fn of(listing: Listing, own: &Inventory, unfollowed: &mut dyn FnMut(&Path)) -> io::Result<Self> {
        let mut image = BTreeMap::new();
        let mut first_names = BTreeMap::<FileId, PathBuf>::new();
        for (path, metadata) in listing {
            let id = FileId::of(&metadata);
            let mut tracked = own.get(&id).cloned();
            let kind = if metadata.is_dir() {
                EntryKind::Folder
            } else if metadata.is_symlink() {
                EntryKind::Link(fs::read_link(&path)?)
            } else if !metadata.is_file() {
                EntryKind::Socket
            } else if let Some(first) = first_names.get(&id).filter(|_| cfg!(unix)) {
                EntryKind::Alias(first.clone())
            } else {
                let Some(content) = if_present(Content::of_file(&path, metadata.len()))? else { continue };
                first_names.insert(id, path.clone());
                if tracked.as_ref().is_some_and(|it| !it.is_inside) {
                    // It was written elsewhere, and moved in where no hook saw that.
                    [Usage::FileOperation, Usage::FileWrite].into_iter().for_each(Usage::note);
                }
                if content != tracked.as_ref().map_or_else(Content::default, |it| it.writeback.without_tail(0)) {
                    unfollowed(&path);
                    tracked.iter_mut().for_each(|it| it.writeback = Writeback::of(content.clone()));
                }
                EntryKind::File(content)
            };
            image.insert(path, Saved { kind, metadata, tracked });
        }
        Ok(Self(image))
    }

    /// The files that could lose something, oldest first.
    pub(super) fn exposed(&mut self, roots: &Roots) -> Vec<Exposed<'_>> {
        let mut exposed = Vec::new();
        for (path, saved) in &mut self.0 {
            if let (EntryKind::File(content), Some(Tracked { serial, writeback, .. })) =
                (&mut saved.kind, &saved.tracked)
                && writeback.weight() > 0
            {
                exposed.push((serial, Exposed { name: roots.shown(path), writeback, content }));
            }
        }
        exposed.sort_by_key(|(serial, _)| **serial);
        exposed.into_iter().map(|(_, exposed)| exposed).collect()
    }

    /// Has all that it holds count as synced.
    pub(super) fn settle(&mut self) {
        for saved in self.0.values_mut() {
            if let (EntryKind::File(content), Some(tracked)) = (&saved.kind, &mut saved.tracked) {
                tracked.writeback = Writeback::of(content.clone());
            }
        }
    }

    /// Makes the files, which are now the `present` ones, be as they were. Gives those that are tracked.
    pub(super) fn restore(self, mut present: Listing, roots: &mut Roots) -> io::Result<Inventory> {
        let is_safe = |path: &Path| roots.holding(path).is_some_and(|(root, _)| is_in_place(root));
        for path in Vec::from_iter(present.keys().rev().cloned()) {
            let is_wanted = self.0.get(&path).is_some_and(|saved| saved.may_keep(&path, &present[&path]));
            if !is_wanted && is_safe(&path) {
                present.remove(&path).map_or(Ok(()), |metadata| remove_entry(&path, &metadata))?;
            }
        }
        let mut inventory = Inventory::new();
        let mut remade = Vec::new();
        for (path, saved) in self.0 {
            let is_file_of = |content: &Content, metadata: &Metadata| -> io::Result<_> {
                let found = Content::of_file(&path, metadata.len())?;
                Ok((found != *content).then_some(found))
            };
            let metadata = match (present.get(&path), &saved.kind) {
                (Some(metadata), EntryKind::File(content)) => match is_file_of(content, metadata)? {
                    None => metadata.clone(),
                    Some(_) if !is_safe(&path) => continue,
                    Some(found) => saved.rewrite(&path, content, Some(&found))?,
                },
                (Some(metadata), _) => metadata.clone(),
                (None, _) if !is_safe(&path) => continue,
                (None, _) => {
                    remade.push(path.clone());
                    saved.remake(&path)?
                }
            };
            if let Some(tracked) = saved.tracked {
                inventory.entry(FileId::of(&metadata)).or_insert(Tracked { is_inside: true, ..tracked });
            }
        }
        for path in remade {
            if roots.holding(&path).is_some_and(|(root, _)| root == path) {
                roots.orphan(&path);
            }
        }
        Ok(inventory)
    }
}

impl Saved {
    /// Whether what is `present` at its path can stay, if need be with other bytes.
    fn may_keep(&self, path: &Path, present: &Metadata) -> bool {
        match &self.kind {
            EntryKind::Folder => present.is_dir(),
            EntryKind::File(_) => present.is_file(),
            EntryKind::Link(target) => fs::read_link(path).is_ok_and(|present| present == *target),
            EntryKind::Alias(_) => false,
            EntryKind::Socket => is_socket(present),
        }
    }

    fn remake(&self, path: &Path) -> io::Result<Metadata> {
        // Only in a folder that others use too can something else be in its place.
        if let Some(other) = if_present(fs::symlink_metadata(path))?.filter(|other| !other.is_dir()) {
            remove_entry(path, &other)?;
        }
        match &self.kind {
            EntryKind::File(content) => return self.rewrite(path, content, None),
            EntryKind::Folder => fs::create_dir_all(path)?,
            EntryKind::Alias(first) => fs::hard_link(first, path)?,
            #[cfg(unix)]
            EntryKind::Link(target) => std::os::unix::fs::symlink(target, path)?,
            #[cfg(unix)]
            EntryKind::Socket => drop(std::os::unix::net::UnixListener::bind(path)?),
            #[cfg(not(unix))]
            EntryKind::Link(_) | EntryKind::Socket => return Err(io::Error::other("a link is gone")),
        }
        fs::symlink_metadata(path)
    }

    /// A file stays the same file where it can, as a restart method may keep it open.
    fn rewrite(&self, path: &Path, content: &Content, present: Option<&Content>) -> io::Result<Metadata> {
        // Its other names in the folders have just been removed.
        let is_ours = |now: Metadata| has_one_name(&now) && !now.permissions().readonly();
        let kept = present.filter(|_| fs::symlink_metadata(path).is_ok_and(is_ours));
        if kept.is_none() {
            if_present(fs::remove_file(path))?;
        }
        let file = File::options().write(true).create_new(kept.is_none()).open(path)?;
        content.replace(kept.unwrap_or(&Content::default()), &file)?;
        file.set_modified(self.metadata.modified()?)?;
        file.set_permissions(self.metadata.permissions())?;
        file.metadata()
    }
}
