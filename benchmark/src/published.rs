//! Lists the published bugs, and lets one tool search for one of them in a process of its own.

use crate::tool::Tool;
use crate::{Result, cargo};
use autotest_benchmark::{LAW_BROKE, MILLIS_VARIABLE, MINUTE_VARIABLE, SEED_VARIABLE};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io, ptr};

/// The first lines of the reports that mean a bug, as against a vacuous law or a misuse.
const VERDICTS: [&str; 5] =
    ["Invariant failed.", "Property failed.", "Linearizability failed.", "A call panicked.", "Calls deadlocked."];
/// What a tool is told that it has, when the operating system is to stop it.
const ENDLESS_MILLIS: u64 = 3_600_000;

pub fn package() -> PathBuf {
    cargo::package().join("published")
}

pub struct Bug {
    group: &'static str,
    pub module: String,
    /// The first line of its file.
    pub title: String,
}

pub fn bugs() -> Result<Vec<Bug>> {
    bugs_in(&package(), "bugs")
}

/// The bugs in one of a package's folders.
pub fn bugs_in(package: &Path, group: &'static str) -> Result<Vec<Bug>> {
    let folder = package.join("src").join(group);
    let read = |module: &str| {
        let source = fs::read_to_string(folder.join(module).with_extension("rs"))?;
        let title = source.lines().next().and_then(|line| line.strip_prefix("//! "));
        Ok(Bug { group, module: module.to_owned(), title: title.ok_or(format!("{module} has no header"))?.to_owned() })
    };
    let index = fs::read_to_string(folder.join("mod.rs"))?;
    index
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .map(read)
        .collect()
}

pub struct Search {
    command: Command,
    name: String,
}

impl Search {
    /// A search at the tool's default settings. The caller's environment does not reach it.
    pub fn new(executable: &Path, bug: &Bug, tool: Tool, seed: u64) -> Self {
        let mut command = Command::new(executable);
        command.env_clear().env("AUTOTEST_SEED", seed.to_string()).env(SEED_VARIABLE, seed.to_string());
        let test = tool.test_in(executable, &format!("{}::{}", bug.group, bug.module));
        command.args(["--exact", "--nocapture", "--test-threads=1", &test]);
        Self { command, name: format!("{} on {} with seed {seed}", tool.name, bug.module) }
    }

    /// Passes on the caller's settings for autotest, but for the seed.
    pub fn with_callers_settings(mut self) -> Self {
        let is_setting = |name: &str| name.starts_with("AUTOTEST_") && name != "AUTOTEST_SEED";
        self.command.envs(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_setting)));
        self
    }

    /// Searches without a limit on cases until the process has used this much CPU time, and a signal ends it. That is
    /// the same for every tool, and does not depend on the machine's load. autotest must also shrink within it.
    pub fn for_cpu_time(self, time: Duration) -> Self {
        self.until_signal(libc::ITIMER_PROF, time)
    }

    /// The same by the wall clock, for a tool that sleeps.
    pub fn for_wall_time(self, time: Duration) -> Self {
        self.until_signal(libc::ITIMER_REAL, time)
    }

    /// Scales down the periods in a bug of time, so that this stands for a minute.
    pub fn with_minute(mut self, minute: Duration) -> Self {
        self.command.env(MINUTE_VARIABLE, minute.as_nanos().to_string());
        self
    }

    fn until_signal(mut self, clock: libc::c_int, time: Duration) -> Self {
        self.command.env("AUTOTEST_TIME", format!("{ENDLESS_MILLIS}ms"));
        self.command.env(MILLIS_VARIABLE, ENDLESS_MILLIS.to_string());
        let timer = libc::itimerval {
            it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 },
            it_value: libc::timeval { tv_sec: time.as_secs() as _, tv_usec: time.subsec_micros() as _ },
        };
        // SAFETY: between fork and exec, this makes one system call, with a pointer that is valid for it.
        unsafe {
            self.command.pre_exec(move || match libc::setitimer(clock, &timer, ptr::null_mut()) {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            });
        }
        self
    }

    pub fn finds_the_bug(mut self) -> Result<bool> {
        let ended = self.command.output()?;
        let output = String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat()).into_owned();
        let found = output.contains(LAW_BROKE) || output.lines().any(|line| VERDICTS.contains(&line));
        let ran_out = matches!(ended.status.signal(), Some(libc::SIGPROF | libc::SIGALRM));
        let ended_as_it_should = ran_out || ended.status.success() != found;
        if !output.contains("running 1 test\n") || !ended_as_it_should {
            return Err(format!("{} went wrong ({}):\n{output}", self.name, ended.status).into());
        }
        Ok(found)
    }
}

/// How many of the seeds from 1 up find the bug.
pub fn finds(seeds: u64, search: impl Fn(u64) -> Search) -> Result<u64> {
    (1..=seeds).map(|seed| search(seed).finds_the_bug().map(u64::from)).sum()
}
