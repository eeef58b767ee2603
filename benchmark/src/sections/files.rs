//! Published stores under power cuts, and what files cost.

use crate::Result;
use crate::cargo::{self, Profile, build_tests};
use crate::table::{Table, rounded};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const SEEDS: u64 = 5;
const STORES: [(&str, &str); 4] = [
    ("SQLite, rollback journal", "sqlite::journal"),
    ("SQLite, WAL", "sqlite::wal"),
    ("redb", "redb"),
    ("fjall", "fjall"),
];
const LAWS: [(&str, &str); 2] = [("`atomic`", "is_atomic"), ("`conserves` on the restart", "is_durable")];
const SIZES: [(&str, u64); 2] = [("1 MB", 1_000_000), ("10 MB", 10_000_000)];
const CASES_WITH_BALLAST: &str = "10";
/// The first lines of the reports that mean a bug.
const VERDICTS: [&str; 2] = ["Conservation failed.", "A call panicked."];

struct Measured {
    has_passed: bool,
    seconds: f64,
    megabytes: f64,
}

fn run(executable: &Path, test: &str, seed: u64, variables: &[(&str, &str)]) -> Result<Measured> {
    let mut command = Command::new(executable);
    command.env_clear().env("AUTOTEST_SEED", seed.to_string()).envs(variables.iter().copied());
    command.args(["--exact", test]).stdout(Stdio::piped()).stderr(Stdio::null());
    let (started, mut child, mut output) = (Instant::now(), command.spawn()?, String::new());
    child.stdout.take().ok_or("no output")?.read_to_string(&mut output)?;
    // SAFETY: `rusage` is plain integers, and the pointers are valid for the call. Only `wait4` tells of one child.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::wait4(child.id() as _, &mut 0, 0, &mut usage);
        usage
    };
    let has_passed = output.contains("ok. 1 passed");
    if !has_passed && !output.lines().any(|line| VERDICTS.contains(&line)) {
        return Err(format!("{test} with seed {seed} went wrong:\n{output}").into());
    }
    Ok(Measured { has_passed, seconds: started.elapsed().as_secs_f64(), megabytes: usage.ru_maxrss as f64 / 1000.0 })
}

fn verdicts(executable: &Path) -> Result<Table> {
    let mut table = Table::new("Store", ["Passes at its safe settings", "Fails without syncing"]);
    for (name, module) in STORES {
        let count = |variables: &[(&str, &str)], passes: bool| -> Result<String> {
            let mut count = 0;
            for (seed, (_, law)) in (1..=SEEDS).flat_map(|seed| LAWS.map(|law| (seed, law))) {
                count += u64::from(
                    run(executable, &format!("{module}::store_{law}"), seed, variables)?.has_passed == passes,
                );
            }
            Ok(format!("{count} of {}", SEEDS * LAWS.len() as u64))
        };
        table.row(name, [count(&[], true)?, count(&[("NO_SYNC", "1")], false)?]);
    }
    Ok(table)
}

/// The run in the middle, by its time.
fn median(executable: &Path, law: &str, variables: &[(&str, &str)]) -> Result<Measured> {
    let runs = (1..=SEEDS).map(|seed| run(executable, &format!("log::log_{law}"), seed, variables));
    let mut runs = runs.collect::<Result<Vec<_>>>()?;
    if runs.iter().any(|run| !run.has_passed) {
        return Err(format!("the log's law `{law}` should pass").into());
    }
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(runs.swap_remove(runs.len() / 2))
}

fn costs(executable: &Path) -> Result<Table> {
    let mut table = Table::new("A passing law on a log", LAWS.map(|(name, _)| name));
    let cell = |run: &Measured| format!("{} s, {} MB", rounded(run.seconds), rounded(run.megabytes));
    let of_laws = |variables: &[(&str, &str)]| LAWS.iter().map(|(_, law)| median(executable, law, variables)).collect();
    let small: Result<Vec<_>> = of_laws(&[]);
    table.row("At default settings", small?.iter().map(cell));
    let mut sized: Vec<Vec<Measured>> = Vec::new();
    for (name, size) in SIZES {
        sized.push(of_laws(&[("BALLAST", &size.to_string()), ("AUTOTEST_CASES", CASES_WITH_BALLAST)])?);
        table
            .row(&format!("{CASES_WITH_BALLAST} cases with a file of {name}"), sized[sized.len() - 1].iter().map(cell));
    }
    let growth = |(small, large): (&Measured, &Measured)| {
        format!("{}x, {}x", rounded(large.seconds / small.seconds), rounded(large.megabytes / small.megabytes))
    };
    table.row("Growth at ten times the size", sized[0].iter().zip(&sized[1]).map(growth));
    Ok(table)
}

pub fn measure() -> Result<String> {
    let executable = build_tests(&cargo::package().join("stores"), &["--lib"], Profile::Debug)?;
    Ok(format!("{}\n{}", verdicts(&executable)?, costs(&executable)?))
}
