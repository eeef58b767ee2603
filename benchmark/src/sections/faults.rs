//! What faults add to the cost of a call, against the same type without them.

use crate::Result;
use crate::cargo::{Profile, build_subjects};
use crate::run::{Budget, Outcome, Run, fastest};
use crate::table::{Table, against};
use crate::tool::AUTOTEST;

/// Each row's name and module, and the row that it is set against.
const ROWS: [(&str, &str, usize); 5] = [
    ("Plain calls", "faults::plain", 0),
    ("with `may_fail`", "faults::failing", 0),
    ("with `restart`", "faults::crashing", 0),
    ("Async calls", "faults::awaiting", 3),
    ("with `cancel`", "faults::cancelled", 3),
];

pub fn measure() -> Result<String> {
    let time = |profile| {
        let build = build_subjects(profile)?;
        fastest(&ROWS.map(|(_, module, _)| Run::new(&build, module, AUTOTEST, Budget::Default)))
    };
    let builds = [time(Profile::Debug)?, time(Profile::Release)?];
    let mut table = Table::new("Cost of a checked call", ["Debug", "Release"]);
    for (row, &(name, _, baseline)) in ROWS.iter().enumerate() {
        let cost = |all: &Vec<Outcome>| against(all[row].nanoseconds_each(), all[baseline].nanoseconds_each());
        table.row(name, builds.iter().map(cost));
    }
    Ok(table.to_string())
}
