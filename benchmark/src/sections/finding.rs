//! How often each tool finds a planted bug.

use crate::Result;
use crate::cargo::{Profile, build_subjects};
use crate::run::{Budget, Run};
use crate::table::Table;
use crate::tool::{AUTOTEST, CHAOS_THEORY, HAND_LOOP, PROPTEST, QUICKCHECK, Tool};

const RUNS: u64 = 50;
const EQUAL_MILLIS: u64 = 50;
const TOOLS: [Tool; 5] = [AUTOTEST, PROPTEST, QUICKCHECK, CHAOS_THEORY, HAND_LOOP];
const BUGS: [(&str, &str); 4] = [
    ("Bug at one exact amount", "machines::payouts"),
    ("Bug that needs an existing key", "machines::sessions"),
    ("Bug at a queue depth of 20", "machines::backlog"),
    ("Bug in a transfer to oneself", "machines::wallets"),
];

fn finds(run: Run<'_>) -> Result<String> {
    let finds: Result<u64> = (1..=RUNS).map(|seed| Ok(u64::from(run.with_seed(seed)?.law_broke))).sum();
    Ok(finds?.to_string())
}

pub fn measure() -> Result<String> {
    let build = build_subjects(Profile::Release)?;
    let budgets = [
        ("at default settings".to_owned(), Budget::Default),
        (format!("in {EQUAL_MILLIS} ms"), Budget::Millis(EQUAL_MILLIS)),
    ];
    let mut tables = Vec::new();
    for (terms, budget) in budgets {
        let mut table = Table::new(&format!("Runs of {RUNS} that find it, {terms}"), TOOLS.map(|tool| tool.name));
        for (bug, module) in BUGS {
            let cells = TOOLS.iter().map(|&tool| finds(Run::new(&build, module, tool, budget)));
            table.row(bug, cells.collect::<Result<Vec<_>>>()?);
        }
        tables.push(table.to_string());
    }
    Ok(tables.join("\n"))
}
