//! The flags with which the compiler instruments code, and the runtime that such code calls.

use crate::condvars;
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

const RUNTIME: &str = include_str!("../runtime/lib.rs");
/// Atomic operations are points only where cases have worlds.
const TARGET_WITH_WORLDS: &str = "x86_64-unknown-linux-gnu";

/// Below level 2, crates share generic code, instrumented or not.
const OPTIMISED: [&str; 5] =
    ["-Copt-level=2", "-Coverflow-checks=on", "-Cdebug-assertions=on", "-Cdebuginfo=line-tables-only", "-Cstrip=none"];
const BRANCHES: [&str; 5] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
    // A comparison with a short string would otherwise be spelt out, where nothing sees it.
    "-Cllvm-args=-max-loads-per-memcmp=0",
];
const ATOMICS: [&str; 3] = [
    // The first pass leaves `fetch_max` and `fetch_min`. They are made loops of `compare_exchange` for the second.
    "-Cpasses=tsan atomic-expand tsan",
    "-Cllvm-args=-tsan-instrument-func-entry-exit=0",
    "-Cllvm-args=-tsan-instrument-memintrinsics=0",
];
const STRINGS: &str = "-Clink-arg=-Wl,--wrap=bcmp,--wrap=memcmp";
const ENGINE: [&str; 2] = ["--cfg=autotest_instrumented", "-Cdebuginfo=0"];
const LINES: &str = "-Cinstrument-coverage";

/// What each sort of crate is compiled with.
#[derive(Serialize, Deserialize)]
pub struct Flags {
    pub of_the_engine: Vec<String>,
    pub of_others: Vec<String>,
    /// What the workspace's own crates get as well. It is empty where the compiler cannot count lines.
    pub of_members: Vec<String>,
}

fn owned(flags: &[&str]) -> Vec<String> {
    flags.iter().map(|&flag| flag.to_owned()).collect()
}

/// Compiles a library from a `source`. The error is the first line of the compiler's.
fn compile(mut rustc: Command, source: &str, flags: &[String], object: &Path) -> Result<Result<(), String>> {
    let file = object.with_extension("rs");
    fs::write(&file, source).with_context(|| format!("{} cannot be written", file.display()))?;
    rustc.args(["--edition=2024", "--crate-type=lib", "--emit=obj", "-Ccodegen-units=1"]).args(flags);
    let output = rustc.arg("-o").arg(object).arg(file).output().context("rustc cannot be started")?;
    let complaint = String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned();
    Ok(if output.status.success() { Ok(()) } else { Err(complaint) })
}

/// Gives the flags, and the folder under `home` for builds with just those. cargo would not notice that they change.
pub fn prepare(rustc: &dyn Fn() -> Command, target: &str, home: &Path) -> Result<(Flags, PathBuf)> {
    let has_atomics = target == TARGET_WITH_WORLDS;
    let mut of_others = [owned(&OPTIMISED), owned(&BRANCHES)].concat();
    of_others.extend(owned(if has_atomics { &ATOMICS } else { &[] }));
    of_others.extend(target.contains("-linux-").then(|| STRINGS.to_owned()));

    let version = rustc().arg("-vV").output().context("rustc cannot be started")?.stdout;
    let mut hasher = DefaultHasher::new();
    (RUNTIME, condvars::WRAPPER, condvars::PROBE, ENGINE, LINES, &of_others, target, home).hash(&mut hasher);
    (rustc().get_program(), version).hash(&mut hasher);
    let folder = home.join(format!("build-{:08x}", hasher.finish() as u32));
    let known = folder.join("flags.json");
    if let Some(flags) = fs::read(&known).ok().and_then(|text| serde_json::from_slice(&text).ok()) {
        return Ok((flags, folder));
    }
    fs::create_dir_all(&folder).with_context(|| format!("{} cannot be made", folder.display()))?;
    let flags = try_out(rustc, target, of_others, &folder)?;
    fs::write(&known, serde_json::to_vec(&flags)?).with_context(|| format!("{} cannot be written", known.display()))?;
    Ok((flags, folder))
}

/// Sees what this rustc can do, and leaves the runtime in the `folder`.
fn try_out(rustc: &dyn Fn() -> Command, target: &str, mut of_others: Vec<String>, folder: &Path) -> Result<Flags> {
    let has_atomics = target == TARGET_WITH_WORLDS;
    let for_target = |flags: &[String]| [flags, &[format!("--target={target}")]].concat();
    // Another run may be at the same work.
    let draft = folder.join(format!("autotest-runtime-{}.o", std::process::id()));
    let mut of_runtime = owned(&["--crate-name=runtime", "-Copt-level=3", "-Cpanic=abort"]);
    of_runtime.extend(has_atomics.then(|| "--cfg=autotest_atomics".to_owned()));
    let probe =
        |flags: &[String]| compile(rustc(), "pub fn probe(a: u8) -> bool { a > 1 }", &for_target(flags), &draft);
    let counts_lines = probe(&[LINES.to_owned()])?.is_ok();
    let mut runtime = RUNTIME.to_owned();
    if has_atomics && compile(rustc(), condvars::PROBE, &for_target(&owned(&OPTIMISED)), &draft)?.is_ok() {
        for symbol in condvars::symbols_in(&fs::read(&draft)?) {
            runtime += &condvars::WRAPPER.replace("SYMBOL", symbol);
            of_others.push(format!("-Clink-arg=-Wl,--wrap={symbol}"));
        }
    }
    let compiled = probe(&of_others)?.and(compile(rustc(), &runtime, &for_target(&of_runtime), &draft)?);
    let _ = fs::remove_file(draft.with_extension("rs"));
    if let Err(complaint) = compiled {
        let _ = fs::remove_file(draft);
        bail!(
            "this rustc refuses to instrument code for {target} ({complaint}): use a stable one from rustup, or `cargo test`"
        );
    }
    let runtime = folder.join("autotest-runtime.o");
    fs::rename(draft, &runtime).with_context(|| format!("{} cannot be written", runtime.display()))?;

    of_others.push(format!("-Clink-arg={}", runtime.display()));
    let linking = of_others.iter().filter(|flag| flag.starts_with("-Clink-arg")).cloned();
    let of_the_engine = owned(&OPTIMISED).into_iter().chain(linking).chain(owned(&ENGINE)).collect();
    Ok(Flags { of_the_engine, of_others, of_members: Vec::from_iter(counts_lines.then(|| LINES.to_owned())) })
}
