//! A user's cargo project, made under the target folder. All of them share one build folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Project {
    root: PathBuf,
}

/// What cargo printed.
pub struct Printed {
    pub succeeded: bool,
    pub text: String,
}

pub fn shared_target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("setups/target")
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn manifest(name: &str, edition: &str, rest: &str) -> String {
    let rest = rest.replace("$autotest", &format!("path = {:?}", workspace().join("autotest")));
    format!("[package]\nname = {name:?}\nedition = {edition:?}\n{rest}\n")
}

impl Project {
    /// In `dependencies`, `$autotest` is the `path` key of this checkout's crate.
    pub fn new(name: &str, edition: &str, dependencies: &str) -> Self {
        let manifest = manifest(name, edition, &format!("[workspace]\n{dependencies}"));
        // The lock file keeps to versions that the workspace has already downloaded.
        let lock = fs::read_to_string(workspace().join("Cargo.lock")).unwrap();
        Self { root: shared_target().with_file_name(name) }.with("Cargo.toml", &manifest).with("Cargo.lock", &lock)
    }

    /// Adds a library in a folder of its own.
    #[allow(dead_code, reason = "not every test binary has a workspace")]
    pub fn with_member(self, name: &str, dependencies: &str, source: &str) -> Self {
        self.with(&format!("{name}/Cargo.toml"), &manifest(name, "2021", dependencies))
            .with(&format!("{name}/src/lib.rs"), source)
    }

    pub fn with(self, path: &str, text: &str) -> Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    pub fn cargo(&self, arguments: &str) -> Printed {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split(' ')).current_dir(&self.root).env("CARGO_TARGET_DIR", shared_target());
        let output = cargo.env("CARGO_TERM_COLOR", "never").env("CARGO_PROFILE_DEV_DEBUG", "false").output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Printed { succeeded: output.status.success(), text }
    }
}
