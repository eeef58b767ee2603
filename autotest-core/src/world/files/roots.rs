//! The folders of an instance, which hold all that autotest may change.

use super::identity::{FileId, Inventory, is_socket};
use super::scratch::{FOLDER, remove_tree};
use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// Paths, each before those that lie under it. A link stands for itself.
pub(super) type Listing = BTreeMap<PathBuf, Metadata>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Maker {
    /// All that is in it is the instance's.
    Autotest,
    /// Other tests may use it too, so only what the instance has made there is its own.
    Code,
    /// The same, where the code may now be unable to remove it.
    DeadCode,
}

/// By their paths, which hold no links.
#[derive(Default)]
pub(super) struct Roots(BTreeMap<PathBuf, Maker>);

/// What has gone meanwhile is no error.
pub(super) fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Removes one entry. A folder stays if others have something in it.
pub(super) fn remove_entry(path: &Path, metadata: &Metadata) -> io::Result<()> {
    match if metadata.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => Ok(()),
        outcome => if_present(outcome).map(drop),
    }
}

/// Whether the way to a root still leads where it did.
pub(super) fn is_in_place(root: &Path) -> bool {
    root.parent().is_some_and(|parent| parent.canonicalize().is_ok_and(|real| real == parent))
}

impl Roots {
    pub(super) fn add(&mut self, path: PathBuf, maker: Maker) {
        self.0.entry(path).or_insert(maker);
    }

    pub(super) fn holding(&self, path: &Path) -> Option<(&Path, Maker)> {
        self.0.iter().find(|(root, _)| path.starts_with(root)).map(|(root, &maker)| (root.as_path(), maker))
    }

    /// The code has been kept from removing what lies at this path.
    pub(super) fn orphan(&mut self, path: &Path) {
        for (_, maker) in self.0.iter_mut().filter(|(root, maker)| path.starts_with(root) && **maker == Maker::Code) {
            *maker = Maker::DeadCode;
        }
    }

    /// A path as a report shows it.
    pub(super) fn shown(&self, path: &Path) -> String {
        let within = self.holding(path).and_then(|(root, _)| path.strip_prefix(root).ok());
        let shown = within.map_or(path.to_owned(), |within| PathBuf::from_iter(Path::new(FOLDER).iter().chain(within)));
        format!("`{}`", shown.display())
    }

    /// All that is the instance's. `stranger` is told of each file that is not.
    pub(super) fn list(&self, own: &Inventory, stranger: &mut dyn FnMut(&Path)) -> io::Result<Listing> {
        let mut listing = Listing::new();
        for (root, &maker) in &self.0 {
            let mut is_own = |path: &Path, metadata: &Metadata| {
                let is_own = maker == Maker::Autotest || own.contains_key(&FileId::of(metadata));
                (!is_own && metadata.is_file()).then(|| stranger(path));
                is_own
            };
            if let Some(metadata) = if_present(fs::symlink_metadata(root))?.filter(|it| is_own(root, it)) {
                list(root.clone(), metadata, &mut is_own, &mut listing)?;
            }
        }
        Ok(listing)
    }

    /// Forgets them all, and removes those that nobody else will.
    pub(super) fn clear(&mut self, own: &Inventory) {
        self.0.retain(|root, maker| *maker != Maker::Code && is_in_place(root));
        for (root, _) in self.0.iter().filter(|(_, maker)| **maker == Maker::Autotest) {
            remove_tree(root);
        }
        for (path, metadata) in self.list(own, &mut |_| ()).unwrap_or_default().iter().rev() {
            let _ = remove_entry(path, metadata);
        }
        self.0.clear();
    }

    /// The code will never run again, so its temporary folders are left to us.
    pub(super) fn abandon(&mut self) {
        let Ok(temporary) = std::env::temp_dir().canonicalize() else { return };
        for root in Vec::from_iter(self.0.keys().filter(|root| root.starts_with(&temporary)).cloned()) {
            self.orphan(&root);
        }
    }
}

fn list(
    path: PathBuf,
    metadata: Metadata,
    is_own: &mut dyn FnMut(&Path, &Metadata) -> bool,
    into: &mut Listing,
) -> io::Result<()> {
    let entries = if metadata.is_dir() { if_present(fs::read_dir(&path))? } else { None };
    for entry in entries.into_iter().flatten() {
        let entry = entry?;
        let path = entry.path();
        if let Some(metadata) = if_present(entry.metadata())?.filter(|metadata| is_own(&path, metadata)) {
            list(path, metadata, is_own, into)?;
        }
    }
    // A pipe or a device is left as it is.
    if metadata.is_dir() || metadata.is_file() || metadata.is_symlink() || is_socket(&metadata) {
        into.insert(path, metadata);
    }
    Ok(())
}
