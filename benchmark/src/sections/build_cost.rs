//! The CPU time of a clean test build of a tiny crate.

use crate::table::Table;
use crate::{Result, cargo};
use autotest_benchmark::usage::children_cpu_time;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

const ROUNDS: usize = 5;

struct TinyCrate {
    tool: &'static str,
    dependency: &'static str,
    source: &'static str,
}

const CRATES: [TinyCrate; 2] = [
    TinyCrate {
        tool: "autotest",
        dependency: "[dependencies]\nautotest = { path = \"../../../../autotest\" }",
        source: include_str!("../../tiny/autotest.rs"),
    },
    TinyCrate {
        tool: "proptest",
        dependency: "[dev-dependencies]\nproptest = \"1.12\"",
        source: include_str!("../../tiny/proptest.rs"),
    },
];

impl TinyCrate {
    fn write(&self) -> Result<PathBuf> {
        let folder = cargo::package().join("target/tiny").join(self.tool);
        fs::create_dir_all(folder.join("src"))?;
        let package = "[package]\nname = \"tiny\"\nedition = \"2024\"\n\n[workspace]";
        fs::write(folder.join("Cargo.toml"), format!("{package}\n\n{}\n", self.dependency))?;
        fs::write(folder.join("src/lib.rs"), self.source)?;
        // The same versions as in the other sections, downloaded before the clock starts.
        fs::copy(cargo::package().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        cargo::finish(cargo::command(&folder).arg("fetch"))?;
        Ok(folder)
    }

    /// The CPU time, and how many dependencies were compiled.
    fn build(&self) -> Result<(Duration, usize)> {
        let folder = self.write()?;
        let target = folder.join("target");
        if target.exists() {
            fs::remove_dir_all(&target)?;
        }
        let mut build = cargo::command(&folder);
        // An empty wrapper turns off a compiler cache. Incremental builds are off for registry crates, and autotest
        // would be one.
        build.args(["test", "--no-run", "--offline", "--target-dir"]).arg(&target);
        build.env("RUSTC_WRAPPER", "").env("CARGO_INCREMENTAL", "0");
        let before = children_cpu_time();
        let log = cargo::finish(&mut build)?;
        let time = children_cpu_time() - before;
        fs::remove_dir_all(&target)?;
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
