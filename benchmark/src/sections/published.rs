//! How often each tool finds bugs in published crates.

use crate::Result;
use crate::cargo::{Profile, build_tests};
use crate::published::{Search, bugs, finds, package};
use crate::table::Table;
use crate::tool::SEARCHERS;
use std::path::Path;
use std::time::Duration;

const SEEDS: u64 = 5;
const EQUAL_CPU_TIME: Duration = Duration::from_millis(500);

fn table(build: &Path, terms: &str, budget: fn(Search) -> Search) -> Result<Table> {
    let mut table = Table::new(&format!("Runs of {SEEDS} that find it, {terms}"), SEARCHERS.map(|tool| tool.name));
    let (bugs, mut totals) = (bugs()?, SEARCHERS.map(|_| 0));
    for bug in &bugs {
        let mut cells = Vec::new();
        for (tool, total) in SEARCHERS.into_iter().zip(&mut totals) {
            let finds = finds(SEEDS, |seed| budget(Search::new(build, bug, tool, seed)))?;
            *total += finds;
            cells.push(finds.to_string());
        }
        table.row(&bug.title, cells);
    }
    table.row(&format!("**all, of {}**", SEEDS * bugs.len() as u64), totals.map(|total| total.to_string()));
    Ok(table)
}

pub fn measure() -> Result<String> {
    let build = build_tests(&package(), &["--lib"], Profile::Release)?;
    let at_defaults = table(&build, "at default settings", |search| search)?;
    let terms = format!("in {} s of CPU time", EQUAL_CPU_TIME.as_secs_f64());
    let in_equal_time = table(&build, &terms, |search| search.for_cpu_time(EQUAL_CPU_TIME))?;
    Ok(format!("{at_defaults}\n{in_equal_time}"))
}
