//! Saves a failure as a plain test, under cargo's target folder. Nothing that goes wrong here changes a verdict.

use super::store;
use super::subject::Subject;
use crate::plain::{self, FailedRun};
use crate::report::Report;
use crate::tape::{Choice, Kind, hash};
use crate::world::Usage;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// Whether the case needs nothing but its calls: no fault, wait, schedule, seed, thread or folder.
pub(super) fn is_possible(subject: &Subject, tape: &[Choice]) -> bool {
    let has_seed = subject.seeds.as_ref().is_some_and(|seeds| seeds.pinned.is_some());
    // A plain test can pause tokio's clock, and no other.
    let takes_time = Usage::SlowCall.is_seen() && !subject.runner.plan().settings.tokio;
    let is_more_than_a_call = |choice: &Choice| choice.is_effects() || (choice.kind == Kind::Wait && choice.value > 0);
    subject.runner.declaration().sketch.is_some()
        && !(has_seed || takes_time || Usage::Threads.is_seen() || Usage::Folder.is_seen())
        && !tape.iter().any(is_more_than_a_call)
}

/// Gives the file, if the case that failed in both `runs` can be written.
pub(super) fn save(subject: &Subject, tape: &[Choice], runs: [FailedRun<'_>; 2]) -> Option<PathBuf> {
    let folder = store::folder().filter(|_| is_possible(subject, tape))?.join("plain");
    let code = plain::test(&subject.runner, runs)?;
    let about = &subject.runner.declaration().about;
    // Crates of two packages may have one name.
    let place = hash::of_bytes(format!("{} {} {}", about.file, about.module, about.name).as_bytes());
    let path = folder.join(format!("{}-{:08x}.rs", store::short_name(about), place as u32));
    fs::create_dir_all(&folder).ok()?;
    fs::write(&path, formatted(&code).unwrap_or(code)).ok()?;
    Some(path)
}

pub(super) fn mention(mut report: Report, file: Option<PathBuf>) -> Report {
    if let Some(file) = file {
        report.note(&format!("As a plain test: {}", file.display()));
    }
    report
}

/// The code as rustfmt leaves it, if that is installed. It finds the package's settings from the current folder.
fn formatted(code: &str) -> Option<String> {
    let mut rustfmt = Command::new("rustfmt");
    rustfmt.args(["--edition", "2024"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = rustfmt.spawn().ok()?;
    let written = child.stdin.take()?.write_all(code.as_bytes());
    let output = child.wait_with_output().ok().filter(|output| written.is_ok() && output.status.success())?;
    String::from_utf8(output.stdout).ok().filter(|formatted| !formatted.is_empty())
}
