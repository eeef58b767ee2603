//! Runs one subject under one tool, in a process of its own, and reads what it measured.

use crate::Result;
use crate::tool::Tool;
use autotest_benchmark::{CASES_VARIABLE, LAW_BROKE, MILLIS_VARIABLE, SEED_VARIABLE};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// A shared machine is often slow for seconds on end, so quick rounds are repeated for this long.
const TIMING_SPAN: Duration = Duration::from_secs(30);
const LEAST_ROUNDS: u64 = 5;
/// The first lines of the reports that mean a broken law, as against a vacuous one or a stray panic.
const VERDICTS: [&str; 3] = ["Invariant failed.", "Conservation failed.", "Property failed."];

#[derive(Clone, Copy)]
pub enum Budget {
    Default,
    Cases(u64),
    Millis(u64),
}

pub struct Run<'a> {
    executable: &'a Path,
    test: String,
    budget: Budget,
}

pub struct Outcome {
    pub law_broke: bool,
    /// Calls, events or evaluations: whatever the subject counts.
    pub count: u64,
    pub nanoseconds: u64,
    pub count_after_failure: u64,
    pub nanoseconds_after_failure: u64,
    pub peak_memory: u64,
    pub output: String,
}

impl Outcome {
    pub fn nanoseconds_each(&self) -> f64 {
        self.nanoseconds as f64 / self.count as f64
    }
}

impl<'a> Run<'a> {
    pub fn new(executable: &'a Path, module: &str, tool: Tool, budget: Budget) -> Self {
        Self { executable, test: tool.test_in(executable, module), budget }
    }

    pub fn with_seed(&self, seed: u64) -> Result<Outcome> {
        let mut command = Command::new(self.executable);
        // Every tool reads settings from the environment, and none of the caller's may reach it.
        command.env_clear().env("AUTOTEST_SEED", seed.to_string()).env(SEED_VARIABLE, seed.to_string());
        match self.budget {
            Budget::Default => &mut command,
            Budget::Cases(n) => command.env("AUTOTEST_CASES", n.to_string()).env(CASES_VARIABLE, n.to_string()),
            Budget::Millis(n) => command.env("AUTOTEST_TIME", format!("{n}ms")).env(MILLIS_VARIABLE, n.to_string()),
        };
        command.args(["--exact", "--nocapture", "--test-threads=1", &self.test]);
        let ended = command.output()?;
        let output = String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat()).into_owned();
        let law_broke = output.contains(LAW_BROKE) || output.lines().any(|line| VERDICTS.contains(&line));
        let trouble = || format!("{} with seed {seed} went wrong ({}):\n{output}", self.test, ended.status);
        if !output.contains("running 1 test\n") || ended.status.success() == law_broke {
            return Err(trouble().into());
        }
        let reading = |name: &str| {
            let value = output.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')?.parse().ok());
            value.ok_or_else(trouble)
        };
        Ok(Outcome {
            law_broke,
            count: reading("count")?,
            nanoseconds: reading("nanoseconds")?,
            count_after_failure: reading("count_after_failure")?,
            nanoseconds_after_failure: reading("nanoseconds_after_failure")?,
            peak_memory: reading("peak_memory")?,
            output,
        })
    }

    /// For a subject without a bug.
    pub fn passing(&self, seed: u64) -> Result<Outcome> {
        let outcome = self.with_seed(seed)?;
        if outcome.law_broke || outcome.count == 0 {
            return Err(format!("{} should make calls and pass:\n{}", self.test, outcome.output).into());
        }
        Ok(outcome)
    }
}

/// The fastest round of each run. The rounds are interleaved, so that a busy spell slows all alike, and share a seed,
/// so that the fastest is the least disturbed and not the luckiest.
pub fn fastest(runs: &[Run<'_>]) -> Result<Vec<Outcome>> {
    let (started, mut rounds) = (Instant::now(), 1);
    let mut best = runs.iter().map(|run| run.passing(1)).collect::<Result<Vec<_>>>()?;
    while rounds < LEAST_ROUNDS || started.elapsed() < TIMING_SPAN {
        rounds += 1;
        for (run, best) in runs.iter().zip(&mut best) {
            let outcome = run.passing(1)?;
            if outcome.nanoseconds_each() < best.nanoseconds_each() {
                *best = outcome;
            }
        }
    }
    Ok(best)
}
