//! How often each tool finds published bugs and races that autotest was not tuned on.

use crate::Result;
use crate::published::{Bug, Search, bugs_in};
use crate::table::Table;
use crate::tool::{AUTOTEST, LIBFUZZER, PROPTEST, STRESS_LOOP, Tool};
use crate::unseen::{build_for_libfuzzer, build_plain, build_with_cargo_autotest, package};
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

const SEEDS: u64 = 3;
const CPU_TIME: Duration = Duration::from_secs(2);
const UNDER_CARGO_TEST: Tool = Tool { name: "autotest, `cargo test`", ..AUTOTEST };
const UNDER_CARGO_AUTOTEST: Tool = Tool { name: "autotest, `cargo autotest`", ..AUTOTEST };

#[derive(Clone, Copy, Default)]
struct Tally {
    finds: u64,
    /// Runs that ended with neither a find nor the signal. They are shown, so that none passes for a plain miss.
    errors: u64,
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.errors {
            0 => write!(formatter, "{}", self.finds),
            errors => write!(formatter, "{} ({errors} went wrong)", self.finds),
        }
    }
}

fn tally(build: &Path, bug: &Bug, tool: Tool) -> Tally {
    let mut tally = Tally::default();
    for seed in 1..=SEEDS {
        match Search::new(build, bug, tool, seed).for_cpu_time(CPU_TIME).finds_the_bug() {
            Ok(found) => tally.finds += u64::from(found),
            Err(error) => {
                eprintln!("{error}");
                tally.errors += 1;
            }
        }
    }
    tally
}

/// A cell for each bug, and then the total. A tool that does not build costs only its own column.
fn column(bugs: &[Bug], tool: Tool, build: &Result<PathBuf>) -> Vec<String> {
    let build = match build {
        Ok(build) => build,
        Err(error) => {
            eprintln!("{} is not measured: {error}", tool.name);
            return vec!["not measured".to_owned(); bugs.len() + 1];
        }
    };
    let tallies: Vec<_> = bugs.iter().map(|bug| tally(build, bug, tool)).collect();
    let finds = tallies.iter().map(|tally| tally.finds).sum();
    let errors = tallies.iter().map(|tally| tally.errors).sum();
    tallies.iter().chain([&Tally { finds, errors }]).map(Tally::to_string).collect()
}

fn table(group: &'static str, builds: &[(Tool, Result<PathBuf>)]) -> Result<String> {
    let bugs = bugs_in(&package(), group)?;
    let columns: Vec<_> = builds.iter().map(|(tool, build)| column(&bugs, *tool, build)).collect();
    let corner = format!("Runs of {SEEDS} that find it, in {} s of CPU time", CPU_TIME.as_secs());
    let mut table = Table::new(&corner, builds.iter().map(|(tool, _)| tool.name));
    let total = format!("**all, of {}**", SEEDS * bugs.len() as u64);
    for (row, name) in bugs.iter().map(|bug| &bug.title).chain([&total]).enumerate() {
        table.row(name, columns.iter().map(|column| column[row].clone()));
    }
    Ok(table.to_string())
}

pub fn measure_bugs() -> Result<String> {
    let builds = [
        (UNDER_CARGO_TEST, build_plain("bugs,autotest")),
        (UNDER_CARGO_AUTOTEST, build_with_cargo_autotest("bugs,autotest")),
        (LIBFUZZER, build_for_libfuzzer("bugs,libfuzzer")),
        (PROPTEST, build_plain("bugs,proptest")),
    ];
    table("bugs", &builds)
}

pub fn measure_races() -> Result<String> {
    let builds = [
        (UNDER_CARGO_TEST, build_plain("races,autotest")),
        (UNDER_CARGO_AUTOTEST, build_with_cargo_autotest("races,autotest")),
        (STRESS_LOOP, build_plain("races,stress")),
    ];
    table("races", &builds)
}
