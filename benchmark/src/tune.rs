//! Runs autotest alone on the published bugs, for quick feedback on a change to its search.

use crate::Result;
use crate::cargo::{Profile, build_tests};
use crate::published::{Search, bugs, finds, package};
use crate::tool::AUTOTEST;
use autotest_benchmark::usage::children_cpu_time;

pub fn run(arguments: &[String]) -> Result<()> {
    let no_seeds = "tune needs a number of seeds, as in `tune 5`";
    let (seeds, filters) = arguments.split_first().ok_or(no_seeds)?;
    let seeds = seeds.parse().ok().filter(|&seeds| seeds > 0).ok_or(no_seeds)?;
    let mut bugs = bugs()?;
    if let Some(unknown) = filters.iter().find(|filter| bugs.iter().all(|bug| !bug.module.contains(*filter))) {
        return Err(format!("no bug's file name contains `{unknown}`").into());
    }
    bugs.retain(|bug| filters.is_empty() || filters.iter().any(|filter| bug.module.contains(filter)));
    // The counts are those of a release build, and a changed engine compiles sooner in debug.
    let build = build_tests(&package(), &["--lib", "--no-default-features"], Profile::Debug)?;
    let mut total = 0;
    for bug in &bugs {
        let before = children_cpu_time();
        let finds = finds(seeds, |seed| Search::new(&build, bug, AUTOTEST, seed).with_callers_settings())?;
        let seconds = (children_cpu_time() - before).as_secs_f64() / seeds as f64;
        println!("{:<24}{finds:>4} of {seeds}{seconds:>8.2} s a run", bug.module);
        total += finds;
    }
    println!("{:<24}{total:>4} of {}", "all", seeds * bugs.len() as u64);
    Ok(())
}
