//! Lists the races, and lets one tool search for one of them in a process of its own.

use crate::cargo::{self, Profile, build_tests};
use crate::{Result, tool::Tool};
use autotest_benchmark::{SEED_VARIABLE, usage};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

/// What a report says when it is of a race, and not of a vacuous law or a misuse. The last two are the peers'.
const VERDICTS: [&str; 5] =
    ["Linearizability failed.", "Invariant failed.", "Calls deadlocked.", "assertion ", "deadlock! "];

fn package() -> PathBuf {
    cargo::package().join("races")
}

pub struct Race {
    module: String,
    /// The first line of its file.
    pub title: String,
    pub attribute_lines: usize,
    pub scenario_lines: usize,
}

pub fn races() -> Result<Vec<Race>> {
    let folder = package().join("src/races");
    let read = |module: &str| {
        let source = fs::read_to_string(folder.join(module).with_extension("rs"))?;
        let title = source.lines().next().and_then(|line| line.strip_prefix("//! "));
        let scenario = source.lines().skip_while(|line| *line != "scenario! {").skip(1);
        Ok(Race {
            module: module.to_owned(),
            title: title.ok_or(format!("{module} has no header"))?.to_owned(),
            attribute_lines: source.matches("#[cfg_attr(feature = \"autotest\"").count(),
            scenario_lines: scenario.take_while(|line| *line != "}").count(),
        })
    };
    let index = fs::read_to_string(folder.join("mod.rs"))?;
    index.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).map(read).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Code {
    Racy,
    Fixed,
}

pub struct Outcome {
    pub cpu_time: Duration,
    /// How many lines the failed test printed, blank ones aside.
    pub report_lines: Option<usize>,
}

/// A tool, and the races as they are built for it.
pub struct Searcher {
    pub tool: Tool,
    executable: PathBuf,
}

impl Searcher {
    pub fn build(tool: Tool, feature: &str) -> Result<Self> {
        let executable = build_tests(&package(), &["--lib", "--features", feature], Profile::Debug)?;
        Ok(Self { tool, executable })
    }

    /// The caller's environment does not reach the search. Fixed code that fails is an error.
    pub fn search(&self, race: &Race, code: Code, seed: u64) -> Result<Outcome> {
        let test = self.tool.test_in(&self.executable, &format!("races::{}", race.module));
        let mut command = Command::new(&self.executable);
        command.env_clear().env("AUTOTEST_SEED", seed.to_string()).env(SEED_VARIABLE, seed.to_string());
        command.envs((code == Code::Fixed).then_some(("BENCHMARK_FIXED", "1")));
        let before = usage::children_cpu_time();
        let ended = command.current_dir(package()).args(["--exact", "--test-threads=1", &test]).output()?;
        let cpu_time = usage::children_cpu_time() - before;
        let output = String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat()).into_owned();
        let trouble = || format!("{test} with seed {seed} went wrong ({}):\n{output}", ended.status);
        let report = output.split_once(" stdout ----\n").and_then(|(_, rest)| rest.split("\nfailures:\n").next());
        let is_found = report.is_some_and(|report| VERDICTS.iter().any(|verdict| report.contains(verdict)));
        if !output.contains("running 1 test\n")
            || ended.status.success() == is_found
            || (is_found && code == Code::Fixed)
        {
            return Err(trouble().into());
        }
        Ok(Outcome {
            cpu_time,
            report_lines: report.map(|report| report.lines().filter(|line| !line.trim().is_empty()).count()),
        })
    }
}
