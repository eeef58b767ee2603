//! The cost of a mirrored call, against a call under an invariant.

use crate::Result;
use crate::cargo::{Profile, build_subjects};
use crate::run::{Budget, Run, fastest};
use crate::table::{Table, against};
use crate::tool::{AUTOTEST, Tool};

const WITH_A_MODEL: Tool = Tool { name: "autotest", test: "by_autotest_with_a_model" };
const BUDGETS: [(&str, Budget); 2] = [("default cases", Budget::Default), ("20,000 cases", Budget::Cases(20_000))];

pub fn measure() -> Result<String> {
    let time = |profile| {
        let build = build_subjects(profile)?;
        let pair = |&(_, budget): &(&str, Budget)| {
            [AUTOTEST, WITH_A_MODEL].map(|tool| Run::new(&build, "stack", tool, budget))
        };
        fastest(&Vec::from_iter(BUDGETS.iter().flat_map(pair)))
    };
    let timings = [time(Profile::Debug)?, time(Profile::Release)?];
    let mut table = Table::new("A mirrored call, against one under an invariant", ["Debug", "Release"]);
    for (row, (budget, _)) in BUDGETS.iter().enumerate() {
        let ratio = |all: &Vec<crate::run::Outcome>| {
            against(all[2 * row + 1].nanoseconds_each(), all[2 * row].nanoseconds_each())
        };
        table.row(budget, timings.iter().map(ratio));
    }
    Ok(table.to_string())
}
