//! The last failing case of each law, kept under cargo's target folder. Nothing that goes wrong here fails a test.

use crate::run::About;
use crate::tape::token;
use std::fs;
use std::io::Read;
use std::path::PathBuf;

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
        fs::File::open(&self.0).ok()?.take(token::LONGEST as u64).read_to_string(&mut token).ok()?;
        Some(token)
    }

    pub(super) fn save(&self, token: &str) {
        let _ = self.0.parent().map(fs::create_dir_all);
        let _ = fs::write(&self.0, token);
    }

    pub(super) fn forget(&self) {
        let _ = fs::remove_file(&self.0);
    }
}
