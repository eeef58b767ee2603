//! Which tests are laws, and how cargo would run them.

use crate::build::Build;
use crate::options::Options;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::{env, fs};

/// The first argument where cargo starts this program in place of a test binary.
pub const RECORD: &str = "--record-a-test-binary";
/// The test of each law holds its path after these bytes.
const MARK: &[u8] = b"\0autotest law\0";

/// A test binary, with what cargo would start it with.
#[derive(Serialize, Deserialize)]
pub struct Binary {
    pub path: PathBuf,
    folder: PathBuf,
    variables: Vec<(OsString, OsString)>,
}

pub struct Law {
    pub binary: Arc<Binary>,
    /// The crate, and the name of the test in it.
    pub owner: String,
    pub name: String,
}

impl Binary {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.current_dir(&self.folder).env_clear().envs(self.variables.iter().cloned());
        // Only a law's own run is to count lines.
        command.env_remove("LLVM_PROFILE_FILE");
        command
    }

    /// Each with its crate. A binary without laws is never started, as it may have no harness.
    fn marked_tests(&self) -> Result<BTreeSet<(String, String)>> {
        let bytes = fs::read(&self.path).with_context(|| format!("{} cannot be read", self.path.display()))?;
        let path_at = |at: usize| {
            let (owner, name) =
                str::from_utf8(bytes[at + MARK.len()..].split(|&byte| byte == 0).next()?).ok()?.split_once("::")?;
            Some((name.to_owned(), owner.to_owned()))
        };
        Ok(memchr::memmem::find_iter(&bytes, MARK).filter_map(path_at).collect())
    }

    fn chosen_tests(&self, options: &Options) -> Result<BTreeSet<String>> {
        let listing = self.command().args(["--list", "--format=terse"]).args(&options.filters).output()?;
        ensure!(
            listing.status.success(),
            "{} cannot list its tests: {}",
            self.path.display(),
            String::from_utf8_lossy(&listing.stderr)
        );
        Ok(String::from_utf8_lossy(&listing.stdout)
            .lines()
            .filter_map(|line| line.strip_suffix(": test"))
            .map(str::to_owned)
            .collect())
    }
}

/// Prints how this process was started, in place of running the binary among the `arguments`.
pub fn record(arguments: &[OsString]) -> Result<ExitCode> {
    let path = arguments.first().context("cargo has named no test binary")?.into();
    let binary = Binary { path, folder: env::current_dir()?, variables: env::vars_os().collect() };
    println!("{}", serde_json::to_string(&binary)?);
    Ok(ExitCode::SUCCESS)
}

/// Those that the options choose, once they have been built.
pub fn laws(build: &Build, options: &Options) -> Result<Vec<Law>> {
    let runner = serde_json::to_string(&(env::current_exe()?, RECORD))?;
    let mut cargo = build.cargo_test(options)?;
    let records = cargo.arg("--quiet").arg(format!("--config=target.\"{}\".runner={runner}", build.target)).output()?;
    if !records.status.success() {
        bail!("cargo cannot name the test binaries:\n{}", String::from_utf8_lossy(&records.stderr));
    }
    let mut laws = Vec::new();
    for binary in
        records.stdout.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Binary>(line).ok())
    {
        let (marked, binary) = (binary.marked_tests()?, Arc::new(binary));
        if !marked.is_empty() {
            let chosen = binary.chosen_tests(options)?;
            let is_chosen = marked.into_iter().filter(|(name, _)| chosen.contains(name));
            laws.extend(is_chosen.map(|(name, owner)| Law { binary: Arc::clone(&binary), owner, name }));
        }
    }
    Ok(laws)
}
