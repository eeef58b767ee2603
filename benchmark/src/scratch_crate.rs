//! A crate under `target/` whose test builds are timed.

use crate::{Result, cargo};
use autotest_benchmark::usage::children_cpu_time;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

pub const AUTOTEST_DEPENDENCY: &str = "[dependencies]\nautotest = { path = \"../../../../autotest\" }";

pub struct ScratchCrate {
    folder: PathBuf,
}

impl ScratchCrate {
    /// An empty crate of which nothing is built yet.
    pub fn new(name: &str, dependency: &str) -> Result<Self> {
        let folder = cargo::package().join("target/tiny").join(name);
        fs::create_dir_all(folder.join("src"))?;
        let package = "[package]\nname = \"tiny\"\nedition = \"2024\"\n\n[workspace]";
        fs::write(folder.join("Cargo.toml"), format!("{package}\n\n{dependency}\n"))?;
        fs::write(folder.join("src/lib.rs"), "")?;
        // The same versions as in the other sections, downloaded before the clock starts.
        fs::copy(cargo::package().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        cargo::finish(cargo::command(&folder).arg("fetch"))?;
        let scratch = Self { folder };
        scratch.clean()?;
        Ok(scratch)
    }

    /// Builds the tests of this source, and gives the CPU time and cargo's log.
    pub fn build(&self, source: &str) -> Result<(Duration, String)> {
        fs::write(self.folder.join("src/lib.rs"), source)?;
        let mut build = cargo::command(&self.folder);
        // An empty wrapper turns off a compiler cache. Incremental builds are off for registry crates, and autotest
        // would be one.
        build.args(["test", "--no-run", "--offline", "--target-dir", "target"]);
        build.env("RUSTC_WRAPPER", "").env("CARGO_INCREMENTAL", "0");
        // Cargo's default, which a configuration file in a folder above could change.
        build.env("CARGO_PROFILE_DEV_DEBUG", "true");
        let before = children_cpu_time();
        let log = cargo::finish(&mut build)?;
        Ok((children_cpu_time() - before, log))
    }

    pub fn clean(&self) -> Result<()> {
        let target = self.folder.join("target");
        if target.exists() {
            fs::remove_dir_all(target)?;
        }
        Ok(())
    }
}
