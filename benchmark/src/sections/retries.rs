//! What `idempotent` costs on an async service, against the other laws on it.

use crate::Result;
use crate::cargo::{Profile, build_tests, package};
use crate::run::{Budget, Run, fastest};
use crate::table::Table;
use crate::tool::Tool;

const LAWS: [&str; 3] = ["invariant", "eventually", "idempotent"];

pub fn measure() -> Result<String> {
    let build = build_tests(package(), &["--test", "subjects", "--features", "tokio"], Profile::Debug)?;
    let run = |test| Run::new(&build, "service", Tool { name: "autotest", test }, Budget::Default);
    let outcomes = fastest(&LAWS.map(run))?;
    let mut table = Table::new("Law", ["CPU time", "Against the invariant"]);
    for (law, outcome) in LAWS.iter().zip(&outcomes) {
        let (time, least) = (outcome.nanoseconds as f64, outcomes[0].nanoseconds as f64);
        table.row(&format!("`{law}`"), [format!("{:.1} s", time / 1e9), format!("{:.1}x", time / least)]);
    }
    Ok(table.to_string())
}
