//! Whether autotest's time per call, time per event and memory stay flat as a run grows.

use crate::Result;
use crate::cargo::{Profile, build_subjects};
use crate::run::{Budget, Run, fastest};
use crate::table::{Table, against, grouped};
use crate::tool::{AUTOTEST, AUTOTEST_IN_LONG_CASES, Tool};
use std::path::PathBuf;

const LEDGER: &str = "machines::ledger";
const EVENT_CASES: u64 = 60;
const MEMORY_CASES: [u64; 2] = [1000, 1_000_000];

/// The time for each thing counted, against that of the first row.
fn times(builds: &[PathBuf; 2], corner: &str, module: &str, rows: &[(&str, Tool, u64)]) -> Result<Table> {
    let time = |build| {
        let runs = rows.iter().map(|&(_, tool, cases)| Run::new(build, module, tool, Budget::Cases(cases)));
        fastest(&runs.collect::<Vec<_>>())
    };
    let (debug, release) = (time(&builds[0])?, time(&builds[1])?);
    let mut table = Table::new(corner, ["Debug", "Release", "Mean to a case"]);
    for (row, (name, _, cases)) in rows.iter().enumerate() {
        let costs = [&debug, &release].map(|all| against(all[row].nanoseconds_each(), all[0].nanoseconds_each()));
        table.row(name, costs.into_iter().chain([grouped(release[row].count / cases)]));
    }
    Ok(table)
}

pub fn measure() -> Result<String> {
    let builds = [build_subjects(Profile::Debug)?, build_subjects(Profile::Release)?];
    let calls = [
        ("1,000 cases of up to 64 calls", AUTOTEST, 1000),
        ("Ten times the cases", AUTOTEST, 10_000),
        ("Ten times the steps", AUTOTEST_IN_LONG_CASES, 1000),
    ];
    let events = [
        ("Up to 1,000 events in a case", AUTOTEST, EVENT_CASES),
        ("Up to 10,000 events in a case", AUTOTEST_IN_LONG_CASES, EVENT_CASES),
    ];
    let per_call = times(&builds, "Time per call", LEDGER, &calls)?;
    let per_event = times(&builds, "Time per event", "tickets", &events)?;
    let mut memory = Table::new("Peak memory of the process", ["Release"]);
    for cases in MEMORY_CASES {
        let bytes = Run::new(&builds[1], LEDGER, AUTOTEST, Budget::Cases(cases)).passing(1)?.peak_memory;
        memory.row(&format!("{} cases", grouped(cases)), [format!("{:.1} MB", bytes as f64 / 1e6)]);
    }
    Ok(format!("{per_call}\n{per_event}\n{memory}"))
}
