//! The cost of a checked call, against the hand loop.

use crate::Result;
use crate::cargo::{Profile, build_subjects};
use crate::run::{Budget, Run, fastest};
use crate::table::{Table, against, grouped};
use crate::tool::{AUTOTEST, CHAOS_THEORY, HAND_LOOP, PROPTEST, QUICKCHECK};

const WORKLOADS: [(&str, &str); 2] = [("Ledger", "machines::ledger"), ("Order", "machines::order")];
const MANY_CASES: u64 = 20_000;
/// The peers' costs are a hundredfold apart, so each is timed for a while and not for a number of cases.
const PEER_MILLIS: u64 = 100;
const PEER_BUDGET: Budget = Budget::Millis(PEER_MILLIS);

pub fn measure() -> Result<String> {
    let builds = [build_subjects(Profile::Debug)?, build_subjects(Profile::Release)?];
    let rows = [
        (HAND_LOOP, PEER_BUDGET, String::new()),
        (AUTOTEST, Budget::Default, ", default cases".to_owned()),
        (AUTOTEST, Budget::Cases(MANY_CASES), format!(", {} cases", grouped(MANY_CASES))),
        (AUTOTEST, PEER_BUDGET, format!(", {PEER_MILLIS} ms")),
        (PROPTEST, PEER_BUDGET, String::new()),
        (QUICKCHECK, PEER_BUDGET, String::new()),
        (CHAOS_THEORY, PEER_BUDGET, String::new()),
    ];
    let mut tables = Vec::new();
    for (workload, module) in WORKLOADS {
        let time = |build| fastest(&rows.each_ref().map(|&(tool, budget, _)| Run::new(build, module, tool, budget)));
        let (debug, release) = (time(&builds[0])?, time(&builds[1])?);
        let mut table = Table::new(
            &format!("{workload}: cost of a checked call"),
            ["Debug", "Release", "Calls timed, debug", "Calls timed, release"],
        );
        for (row, (tool, _, remark)) in rows.iter().enumerate() {
            let costs = [&debug, &release].map(|all| against(all[row].nanoseconds_each(), all[0].nanoseconds_each()));
            let calls = [&debug, &release].map(|all| grouped(all[row].count));
            table.row(&format!("{}{remark}", tool.name), costs.into_iter().chain(calls));
        }
        tables.push(table.to_string());
    }
    Ok(tables.join("\n"))
}
