//! Runs each law in a process of its own, on all cores.

use crate::build::Build;
use crate::discovery::Law;
use crate::options::Options;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{self, Path};
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs, thread};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Code that prints may do so in millions of cases. Its report comes last.
const BYTES_KEPT: usize = 128 << 10;

#[derive(Clone, Copy, PartialEq, Default)]
pub enum Verdict {
    Held,
    /// It failed, as `should_fail` expects.
    Expected,
    Failed,
    #[default]
    Ignored,
}

#[derive(Default)]
pub struct Outcome {
    pub verdict: Verdict,
    pub cases: u64,
    pub branches: u64,
    pub warnings: Vec<String>,
    /// A line for each label that its cases reached.
    pub labels: Vec<String>,
}

impl Outcome {
    pub fn has_failed(&self) -> bool {
        self.verdict == Verdict::Failed
    }

    /// From the fields that a law has written. One that died has written none, or only those of a pass.
    fn of(fields: &str, has_succeeded: bool) -> Self {
        let mut outcome = Self::default();
        for (name, value) in fields.split('\0').filter_map(|field| field.split_once('=')) {
            match (name, value) {
                ("verdict", "held") => outcome.verdict = Verdict::Held,
                // It has failed under `should_fail` or `#[should_panic]`, unless its process says otherwise.
                ("verdict", _) => outcome.verdict = Verdict::Expected,
                ("cases", _) => outcome.cases = value.parse().unwrap_or(0),
                ("branches", _) => outcome.branches = value.parse().unwrap_or(0),
                ("warning", _) => outcome.warnings.push(value.to_owned()),
                ("label", _) => outcome.labels.push(value.to_owned()),
                _ => {}
            }
        }
        Self { verdict: if has_succeeded { outcome.verdict } else { Verdict::Failed }, ..outcome }
    }
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.to_string_lossy().trim().is_empty())
}

/// The time for each law, unless a variable says how far to search.
fn time(options: &Options) -> Option<Duration> {
    options.time.or((!is_set("AUTOTEST_TIME") && !is_set("AUTOTEST_CASES")).then_some(DEFAULT_TIME))
}

/// The variables that the laws get, besides the user's own.
pub fn settings(build: &Build, options: &Options) -> Vec<(&'static str, OsString)> {
    let time = time(options).map(|time| ("AUTOTEST_TIME", humantime::format_duration(time).to_string().into()));
    // Each law runs in the folder of its package, and the user means the one that they are in.
    let named = env::var_os("AUTOTEST_CORPUS").and_then(|folder| path::absolute(folder).ok());
    let corpus = named.or_else(|| (!is_set("AUTOTEST_SEED")).then(|| build.home.join("cases")));
    time.into_iter().chain(corpus.map(|folder| ("AUTOTEST_CORPUS", folder.into()))).collect()
}

/// The last whole lines that come through a pipe.
fn tail(mut pipe: impl Read) -> io::Result<Vec<u8>> {
    let (mut kept, mut buffer, mut is_cut) = (VecDeque::new(), [0; 8192], false);
    while let count @ 1.. = pipe.read(&mut buffer)? {
        kept.extend(&buffer[..count]);
        is_cut |= kept.drain(..kept.len().saturating_sub(BYTES_KEPT)).len() > 0;
    }
    Ok(kept.into_iter().skip_while(|&byte| is_cut && byte != b'\n').collect())
}

/// Also gives what it has printed.
fn one(law: &Law, settings: &[(&str, OsString)], options: &Options, files: &Path) -> Result<(Outcome, Vec<u8>)> {
    let (reader, writer) = io::pipe()?;
    let fields = files.with_extension("outcome");
    let mut command = law.binary.command();
    command
        .args([&law.name, "--exact", "--nocapture", "--quiet"])
        .args(&options.of_harness)
        .envs(settings.iter().cloned());
    command.env("AUTOTEST_OUTCOME", &fields).env("LLVM_PROFILE_FILE", files.with_extension("%p.profraw"));
    let mut child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
    drop(command);
    let printing = thread::spawn(move || tail(reader));
    let has_succeeded = child.wait()?.success();
    // A process that a passing law has left behind may keep the pipe open.
    let printed = if has_succeeded { Vec::new() } else { printing.join().unwrap_or(Ok(Vec::new()))? };
    Ok((Outcome::of(&fs::read_to_string(fields).unwrap_or_default(), has_succeeded), printed))
}

fn progress(laws: usize, threads: usize, options: &Options) -> ProgressBar {
    let target = if options.is_quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
    let style =
        ProgressStyle::with_template("{elapsed_precise} [{bar:24}] {pos}/{len} {wide_msg}").expect("it is well formed");
    let bar = ProgressBar::with_draw_target(Some(laws as u64), target).with_style(style.progress_chars("=> "));
    if !options.is_quiet {
        let each = time(options).map(|time| {
            let whole = time.saturating_mul(laws.div_ceil(threads) as u32);
            format!(
                " for {} each, which takes about {}",
                humantime::format_duration(time),
                humantime::format_duration(whole)
            )
        });
        eprintln!("Searching {laws} {}{}.", if laws == 1 { "law" } else { "laws" }, each.unwrap_or_default());
    }
    bar.enable_steady_tick(Duration::from_millis(500));
    bar
}

/// Prints each report as it comes. The laws leave their files in `scratch`.
pub fn all(laws: &[Law], build: &Build, options: &Options, scratch: &Path) -> Result<Vec<Outcome>> {
    let threads = options.threads.map_or_else(thread::available_parallelism, Ok)?.get().min(laws.len());
    let (settings, bar) = (settings(build, options), progress(laws.len(), threads, options));
    let queue = Mutex::new(laws.iter().enumerate());
    let next = || queue.lock().ok()?.next();
    let search = |(number, law): (usize, &Law)| {
        bar.set_message(law.name.clone());
        let ran = one(law, &settings, options, &scratch.join(number.to_string()));
        let (outcome, printed) = ran.with_context(|| format!("{} cannot be run", law.binary.path.display()))?;
        bar.suspend(|| io::stdout().write_all(&printed))?;
        bar.inc(1);
        if bar.is_hidden() && !options.is_quiet && laws.len() > threads {
            eprintln!("{} of {} searched: {}", bar.position(), laws.len(), law.name);
        }
        Ok((number, outcome))
    };
    let mut outcomes = thread::scope(|scope| {
        let workers =
            Vec::from_iter((0..threads).map(|_| scope.spawn(|| Vec::from_iter(std::iter::from_fn(next).map(search)))));
        workers.into_iter().flat_map(|worker| worker.join().expect("a worker only waits")).collect::<Result<Vec<_>>>()
    })?;
    bar.finish_and_clear();
    outcomes.sort_by_key(|(number, _)| *number);
    Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_that_dies_after_its_verdict_has_failed() {
        assert!(!Outcome::of("verdict=held\0cases=7\0", true).has_failed());
        assert!(Outcome::of("verdict=held\0cases=7\0", false).has_failed());
    }

    #[test]
    fn only_the_end_of_a_long_output_is_kept() {
        let kept = tail(["noise\n".repeat(BYTES_KEPT), "report".to_owned()].concat().as_bytes()).unwrap();
        assert!(kept.len() <= BYTES_KEPT && kept.starts_with(b"\nnoise") && kept.ends_with(b"report"));
    }
}
