//! The CPU time of a clean test build of a tiny crate.

use crate::Result;
use crate::scratch_crate::{AUTOTEST_DEPENDENCY, ScratchCrate};
use crate::table::Table;
use std::time::Duration;

const ROUNDS: usize = 5;

struct TinyCrate {
    tool: &'static str,
    dependency: &'static str,
    source: &'static str,
}

const CRATES: [TinyCrate; 2] = [
    TinyCrate { tool: "autotest", dependency: AUTOTEST_DEPENDENCY, source: include_str!("../../tiny/autotest.rs") },
    TinyCrate {
        tool: "proptest",
        dependency: "[dev-dependencies]\nproptest = \"1.12\"",
        source: include_str!("../../tiny/proptest.rs"),
    },
];

impl TinyCrate {
    /// The CPU time, and how many dependencies were compiled.
    fn build(&self) -> Result<(Duration, usize)> {
        let scratch = ScratchCrate::new(self.tool, self.dependency)?;
        let (time, log) = scratch.build(self.source)?;
        scratch.clean()?;
        Ok((time, log.matches(" Compiling ").count().saturating_sub(1)))
    }
}

pub fn measure() -> Result<String> {
    let mut best = CRATES.map(|_| (Duration::MAX, 0));
    for _ in 0..ROUNDS {
        for (tiny, best) in CRATES.iter().zip(&mut best) {
            *best = tiny.build()?.min(*best);
        }
    }
    let [_, (proptest_time, _)] = best;
    let mut table =
        Table::new("Clean `cargo test --no-run`", ["CPU time", "Against proptest", "Crates compiled for it"]);
    for (tiny, (time, crates)) in CRATES.iter().zip(best) {
        let ratio = time.div_duration_f64(proptest_time);
        table.row(tiny.tool, [format!("{:.1} s", time.as_secs_f64()), format!("{ratio:.2}x"), crates.to_string()]);
    }
    Ok(table.to_string())
}
