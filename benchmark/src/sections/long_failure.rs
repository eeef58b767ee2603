//! How long autotest takes to shrink a failure that needs 1,000 calls.

use crate::Result;
use crate::cargo::{Profile, build_subjects};
use crate::run::{Budget, Run};
use crate::table::{Table, grouped};
use crate::tool::AUTOTEST;

const RUNS: u64 = 3;

/// The number of the report's last numbered line, less the start value.
fn calls_in(report: &str) -> Option<u64> {
    let number = |line: &str| line.trim_start_matches("Calls made").trim().split_once(". ")?.0.parse::<u64>().ok();
    report.lines().filter_map(number).max()?.checked_sub(1)
}

pub fn measure() -> Result<String> {
    let headings = ["Runs that find it", "Slowest shrink", "Most calls left", "Shrinks that finish"];
    let mut table = Table::new(&format!("A failure of 1,000 calls, {RUNS} runs"), headings);
    for (name, profile) in [("Debug", Profile::Debug), ("Release", Profile::Release)] {
        let build = build_subjects(profile)?;
        let run = Run::new(&build, "journal", AUTOTEST, Budget::Default);
        let mut failures = (1..=RUNS).map(|seed| run.with_seed(seed)).collect::<Result<Vec<_>>>()?;
        failures.retain(|outcome| outcome.law_broke);
        let slowest = failures.iter().map(|outcome| outcome.nanoseconds_after_failure).max();
        let most_calls = failures.iter().filter_map(|outcome| calls_in(&outcome.output)).max();
        let finished = failures.iter().filter(|outcome| outcome.output.contains("Smallest case found")).count();
        table.row(
            name,
            [
                failures.len().to_string(),
                slowest.map_or("none".to_owned(), |nanoseconds| format!("{:.2} s", nanoseconds as f64 / 1e9)),
                most_calls.map_or("none".to_owned(), grouped),
                finished.to_string(),
            ],
        );
    }
    Ok(table.to_string())
}
