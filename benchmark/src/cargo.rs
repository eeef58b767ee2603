//! Calls cargo, and builds the subjects with it.

use crate::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
}

pub fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder).env("CARGO_TERM_COLOR", "never").env("CARGO_TERM_QUIET", "false");
    command
}

/// Runs cargo to its end, and gives its log.
pub fn finish(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() { Ok(log) } else { Err(format!("cargo failed:\n{log}").into()) }
}

/// The target that cargo builds for unless it is told another.
pub fn host() -> Result<String> {
    let version = String::from_utf8(command(package()).arg("-vV").output()?.stdout)?;
    Ok(version.lines().find_map(|line| line.strip_prefix("host: ")).ok_or("cargo named no host")?.to_owned())
}

/// Builds the test target that holds the subjects, and gives the path of its executable.
pub fn build_subjects(profile: Profile) -> Result<PathBuf> {
    build_tests(package(), &["--test", "subjects"], profile)
}

/// Builds the one test target that the options select, and gives the path of its executable.
pub fn build_tests(folder: &Path, options: &[&str], profile: Profile) -> Result<PathBuf> {
    let profile = match profile {
        Profile::Debug => "test",
        Profile::Release => "release",
    };
    executable_of(command(folder).args(["test", "--no-run", "--profile", profile]).args(options), folder)
}

/// Runs a command that builds one test target in a folder, and gives the path of its executable.
pub fn executable_of(build: &mut Command, folder: &Path) -> Result<PathBuf> {
    let log = finish(build)?;
    let path =
        log.lines().find_map(|line| line.trim().strip_prefix("Executable ")?.split_once('(')?.1.strip_suffix(')'));
    Ok(folder.join(path.ok_or("cargo named no test executable")?))
}

/// The same under this checkout's `cargo autotest`.
pub fn build_instrumented(folder: &Path, options: &[&str]) -> Result<PathBuf> {
    let mut build = command(folder);
    build.args(["run", "-q", "--manifest-path"]).arg(package().join("../Cargo.toml"));
    executable_of(build.args(["-p", "cargo-autotest", "--", "autotest", "--no-run"]).args(options), folder)
}
