//! The last failing case of each law, kept under cargo's target folder. Nothing that goes wrong here fails a test.

use crate::run::About;
use crate::tape::token;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

pub(super) struct Store(PathBuf);

impl Store {
    /// `None` where the test binary is not inside a target folder.
    pub(super) fn of(about: &About) -> Option<Self> {
        let binary = std::env::current_exe().ok()?;
        let target = binary
            .ancestors()
            .find(|folder| ["CACHEDIR.TAG", ".rustc_info.json"].iter().any(|mark| folder.join(mark).is_file()))?;
        let name: String =
            about.name.chars().filter(|&char| char.is_ascii_alphanumeric() || char == '_').take(100).collect();
        Some(Self(target.join("autotest").join(format!("{name}-{:05x}", about.id()))))
    }

    pub(super) fn load(&self) -> Option<String> {
        let mut token = String::new();
        let file = fs::File::open(&self.0).ok().or_else(|| fs::File::open(self.before_an_edit()?).ok())?;
        file.take(token::LONGEST as u64).read_to_string(&mut token).ok()?;
        Some(token)
    }

    /// The latest file of a law whose name differs only in the digits that an unnamed law takes from its text. If that
    /// is another law's, its case is still a fair one to try.
    fn before_an_edit(&self) -> Option<PathBuf> {
        let ours = stem(&self.0)?;
        let files = fs::read_dir(self.0.parent()?).ok()?.filter_map(|entry| Some(entry.ok()?.path()));
        files
            .filter(|file| stem(file) == Some(ours))
            .max_by_key(|file| file.metadata().and_then(|data| data.modified()).ok())
    }

    pub(super) fn save(&self, token: &str) {
        let _ = self.0.parent().map(fs::create_dir_all);
        let _ = fs::write(&self.0, token);
    }

    pub(super) fn forget(&self) {
        let _ = fs::remove_file(&self.0);
    }
}

/// The name of a file's law without its four hex digits, if it has them.
fn stem(file: &Path) -> Option<&str> {
    let (stem, digits) = file.file_name()?.to_str()?.rsplit_once('-')?.0.rsplit_once('_')?;
    (digits.len() == 4 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(stem)
}
