//! What instrumentation adds to the cost of a call, and the memory of a long search.

use crate::Result;
use crate::cargo::{self, Profile, build_tests};
use crate::table::{Table, against, rounded};
use autotest_benchmark::usage::children_cpu_time;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

const SUBJECTS: [(&str, &str); 3] = [
    ("A transfer in a `BTreeMap`", "ledger_transfers"),
    ("serde_json on 200 bytes", "inbox_parses"),
    ("A loop over those bytes, in the workspace's own code", "scanner_scans"),
];
const ROUNDS: usize = 3;
const MINUTES: [u64; 3] = [1, 5, 10];

fn package() -> PathBuf {
    cargo::package().join("instrumented")
}

fn search(executable: &Path, law: &str, time: &str) -> Command {
    let mut command = Command::new(executable);
    command.env_clear().env("AUTOTEST_SEED", "1").env("AUTOTEST_TIME", time).args(["--exact", "--nocapture", law]);
    command
}

/// Of CPU, with the search's own share.
fn nanoseconds_to_a_call(executable: &Path, law: &str) -> Result<f64> {
    let before = children_cpu_time();
    let output = String::from_utf8(search(executable, law, "2s").output()?.stdout)?;
    let calls = output.split_once("  ran ").and_then(|(_, rest)| rest.split(',').next()?.parse::<f64>().ok());
    Ok((children_cpu_time() - before).as_nanos() as f64 / calls.ok_or(format!("{law} should pass:\n{output}"))?)
}

pub fn measure_cost() -> Result<String> {
    let builds =
        [build_tests(&package(), &["--lib"], Profile::Release)?, cargo::build_instrumented(&package(), &["--lib"])?];
    let mut table = Table::new("Cost of a checked call", ["Plain", "Instrumented"]);
    for (name, law) in SUBJECTS {
        let mut least = [f64::MAX; 2];
        for at in [0, 1].repeat(ROUNDS) {
            least[at] = least[at].min(nanoseconds_to_a_call(&builds[at], law)?);
        }
        table.row(name, least.map(|cost| against(cost, least[0])));
    }
    Ok(table.to_string())
}

pub fn measure_memory() -> Result<String> {
    let executable = cargo::build_instrumented(&package(), &["--lib"])?;
    let mut child = search(&executable, SUBJECTS[0].1, "1h").stdout(Stdio::null()).spawn()?;
    let mut passed = 0;
    let peaks = MINUTES.map(|minute| {
        thread::sleep(Duration::from_secs(60 * (minute - std::mem::replace(&mut passed, minute))));
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
        let kilobytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
        Some(format!("{} MB", rounded(kilobytes / 1000.0)))
    });
    child.kill()?;
    child.wait()?;
    let headings = MINUTES.map(|minute| format!("Minute {minute}"));
    let mut table = Table::new("", headings.iter().map(String::as_str));
    table.row("Peak memory", peaks.into_iter().collect::<Option<Vec<_>>>().ok_or("the search has ended early")?);
    Ok(table.to_string())
}
