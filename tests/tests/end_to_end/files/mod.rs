//! Crashes, restarts and power cuts on real files.

mod constructors;
mod folders;
mod old_values;

// These need the hooks of a world.
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
mod blind_spots;
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
mod crashes;
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
mod power;
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
mod safety;
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
mod threads;

use crate::harness::Child;
use std::fs;
use std::path::Path;

/// A law with the few cases that its fixture asks for.
fn quick(law: Child) -> Child {
    law.unset("AUTOTEST_CASES")
}

/// The bytes of a file, or none.
fn read(path: impl AsRef<Path>) -> Vec<u8> {
    fs::read(path).unwrap_or_default()
}

/// Replaces a file, all at once as far as a crash can tell.
fn replace(path: &Path, bytes: &[u8]) {
    let draft = path.with_extension("draft");
    fs::write(&draft, bytes).unwrap();
    fs::rename(draft, path).unwrap();
}
