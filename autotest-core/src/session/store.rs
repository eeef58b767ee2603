//! The last failing case of each law, kept under cargo's target folder. Nothing that goes wrong here fails a test.

use crate::run::About;
use crate::tape::token;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A law's file, if it has one.
pub(super) struct Store(Option<PathBuf>);

impl Store {
    pub(super) const NONE: Self = Self(None);

    /// It keeps nothing where the test binary is not inside a target folder.
    pub(super) fn of(about: &About) -> Self {
        Self(folder().map(|folder| folder.join(file_name(about))))
    }

    pub(super) fn load(&self) -> Option<String> {
        let path = self.0.as_ref()?;
        let mut token = String::new();
        let file = fs::File::open(path).ok().or_else(|| fs::File::open(before_an_edit(path)?).ok())?;
        file.take(token::LONGEST as u64).read_to_string(&mut token).ok()?;
        Some(token)
    }

    pub(super) fn save(&self, token: &str) {
        let Some(path) = &self.0 else { return };
        let _ = path.parent().map(fs::create_dir_all);
        let _ = fs::write(path, token);
    }

    pub(super) fn forget(&self) {
        let _ = self.0.as_ref().map(fs::remove_file);
    }
}

/// Ours in cargo's target folder, if the test binary is inside one.
pub(super) fn folder() -> Option<PathBuf> {
    let binary = std::env::current_exe().unwrap_or_default();
    let is_target = |folder: &&Path| ["CACHEDIR.TAG", ".rustc_info.json"].iter().any(|it| folder.join(it).is_file());
    binary.ancestors().find(is_target).map(|target| target.join("autotest"))
}

pub(super) fn file_name(about: &About) -> String {
    format!("{}-{:05x}", short_name(about), about.id())
}

/// As much of the law's name as any file's may have.
pub(super) fn short_name(about: &About) -> String {
    about.name.chars().filter(|&char| char.is_ascii_alphanumeric() || char == '_').take(100).collect()
}

/// The latest file of a law whose name differs only in the digits that an unnamed law takes from its text. If that is
/// another law's, its case is still a fair one to try.
fn before_an_edit(path: &Path) -> Option<PathBuf> {
    let ours = stem(path)?;
    let files = fs::read_dir(path.parent()?).ok()?.filter_map(|entry| Some(entry.ok()?.path()));
    files.filter(|file| stem(file) == Some(ours)).max_by_key(|file| file.metadata().and_then(|it| it.modified()).ok())
}

/// The name of a file's law without its four hex digits, if it has them.
fn stem(file: &Path) -> Option<&str> {
    let (stem, digits) = file.file_name()?.to_str()?.rsplit_once('-')?.0.rsplit_once('_')?;
    (digits.len() == 4 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(stem)
}
