//! Stands in for rustc, and adds the flags that a crate is to have.

use crate::instrumentation::Flags;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

/// Names the file with the [`Orders`].
pub const VARIABLE: &str = "AUTOTEST_WRAPPER";
/// The engine must see neither its own branches nor its own locks.
const ENGINE: [&str; 2] = ["autotest", "autotest-core"];

#[derive(Serialize, Deserialize)]
pub struct Orders {
    pub flags: Flags,
    /// The folders of the workspace's own packages.
    pub members: Vec<PathBuf>,
    /// The wrapper that the user has set, such as sccache.
    pub inner: Option<PathBuf>,
}

pub fn is_asked_for() -> bool {
    env::var_os(VARIABLE).is_some()
}

impl Orders {
    /// cargo names the target only for code that goes into the tests, and not for build scripts or procedural macros.
    fn flags_for(&self, arguments: &[OsString]) -> Vec<String> {
        let has = |wanted: &str| arguments.iter().any(|argument| argument == wanted);
        // A build script that tries out the compiler links nothing of ours.
        let is_of_cargo = env::var_os("CARGO_CRATE_NAME").is_some_and(|name| arguments.contains(&name));
        if !has("--target") || !is_of_cargo {
            return Vec::new();
        }
        if env::var("CARGO_PKG_NAME").is_ok_and(|name| ENGINE.contains(&name.as_str())) && !has("--test") {
            return self.flags.of_the_engine.clone();
        }
        let is_member = env::var_os("CARGO_MANIFEST_DIR").is_some_and(|folder| self.members.contains(&folder.into()));
        [&self.flags.of_others[..], if is_member { &self.flags.of_members } else { &[] }].concat()
    }
}

/// The `arguments` begin with the compiler.
pub fn compile(arguments: &[OsString]) -> Result<ExitCode> {
    let file = env::var_os(VARIABLE).unwrap_or_default();
    let orders: Orders =
        serde_json::from_slice(&std::fs::read(&file).with_context(|| format!("{VARIABLE} names no file"))?)?;
    let flags = orders.flags_for(arguments).into_iter().map(OsString::from);
    let mut words = orders.inner.clone().map(OsString::from).into_iter().chain(arguments.iter().cloned()).chain(flags);
    let program = words.next().unwrap_or_default();
    let status = Command::new(&program)
        .args(words)
        .status()
        .with_context(|| format!("{} cannot be started", program.display()))?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
