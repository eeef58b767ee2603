//! How often each tool shrinks a problem of the shrinking challenge to its minimum, and with how much work.

use crate::Result;
use crate::cargo::{Profile, build_subjects};
use crate::run::{Budget, Run};
use crate::table::{Table, grouped};
use crate::tool::{AUTOTEST, CHAOS_THEORY, PROPTEST, QUICKCHECK, Tool};

const RUNS: u64 = 100;
/// More than any tool's default, as a failure that was not found says nothing about shrinking.
const CASES: u64 = 2000;
const TOOLS: [Tool; 4] = [AUTOTEST, PROPTEST, QUICKCHECK, CHAOS_THEORY];

enum Minimum {
    Exactly(&'static str),
    /// Any of these, with its parts in any order: the tools differ in which of two equal cases they call simpler.
    Rearranged(&'static [&'static str]),
}
use Minimum::{Exactly, Rearranged};

const PROBLEMS: [(&str, &str, Minimum); 13] = [
    ("binary heap", "binary_heap", Rearranged(&["(0, None, (0, (0, None, None), (1, None, None)))"])),
    ("bound5", "plain_lists::bound5", Rearranged(&["[], [], [], [-1], [-32768]"])),
    ("calculator", "calculator", Exactly("Div(Int(0), Add(Int(0), Int(0)))")),
    ("coupling", "coupling", Exactly("[1, 0]")),
    ("deletion", "plain_lists::deletion", Exactly("[0, 0], 0")),
    ("difference must not be zero", "difference::zero", Exactly("10, 10")),
    ("difference must not be small", "difference::small", Exactly("10, 6")),
    ("difference must not be one", "difference::one", Exactly("10, 9")),
    ("distinct", "plain_lists::distinct", Rearranged(&["[0, 1, -1]", "[0, 1, 2]"])),
    ("large union list", "plain_lists::large_union_list", Rearranged(&["[[0, 1, -1, 2, -2]]"])),
    ("length list", "length_list", Exactly("[900]")),
    ("nested lists", "plain_lists::nested_lists", Exactly("[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]")),
    ("reverse", "plain_lists::reverse", Rearranged(&["[0, 1]", "[0, -1]"])),
];

/// The values of a case in sorted order, and how many lists and tuples hold them.
fn parts(case: &str) -> (Vec<&str>, usize) {
    let mut values: Vec<_> = case.split(['[', ']', '(', ')', ',', ' ']).filter(|value| !value.is_empty()).collect();
    values.sort_unstable();
    (values, case.matches(['[', '(']).count())
}

impl Minimum {
    fn is(&self, case: &str) -> bool {
        match self {
            Exactly(minimum) => case == *minimum,
            Rearranged(minima) => minima.iter().any(|minimum| parts(minimum) == parts(case)),
        }
    }
}

/// The arguments in a report's `Operation name(arguments)`.
fn final_case(report: &str) -> Option<&str> {
    let (_, arguments) = report.lines().find(|line| line.starts_with("Operation "))?.split_once('(')?;
    Some(arguments.rsplit_once(')').map_or(arguments, |(arguments, _)| arguments))
}

#[derive(Default, Clone, Copy)]
struct Score {
    found: u64,
    minimal: u64,
    evaluations: u64,
}

impl Score {
    fn of(run: Run<'_>, minimum: &Minimum, mut on_miss: impl FnMut(u64, &str)) -> Result<Self> {
        let mut score = Self::default();
        for seed in 1..=RUNS {
            let outcome = run.with_seed(seed)?;
            if outcome.law_broke {
                let case = final_case(&outcome.output).ok_or_else(|| format!("no case in:\n{}", outcome.output))?;
                score.found += 1;
                score.evaluations += outcome.count_after_failure;
                if minimum.is(case) { score.minimal += 1 } else { on_miss(seed, case) }
            }
        }
        Ok(score)
    }

    fn cell(&self) -> String {
        match self.evaluations.checked_div(self.found) {
            None => "not found".to_owned(),
            Some(mean) => format!("{} of {} ({})", grouped(self.minimal), grouped(self.found), grouped(mean)),
        }
    }
}

pub fn measure() -> Result<String> {
    let (debug, release) = (build_subjects(Profile::Debug)?, build_subjects(Profile::Release)?);
    let corner = format!("At the minimum, of the runs in {RUNS} that fail (mean evaluations)");
    let (mut table, mut totals) = (Table::new(&corner, TOOLS.map(|tool| tool.name)), TOOLS.map(|_| Score::default()));
    for (problem, module, minimum) in &PROBLEMS {
        let mut cells = Vec::new();
        for (&tool, total) in TOOLS.iter().zip(&mut totals) {
            // autotest draws extreme numbers only where overflow is checked. For a peer, release only saves time.
            let build = if tool == AUTOTEST { &debug } else { &release };
            let run = Run::new(build, &format!("challenge::{module}"), tool, Budget::Cases(CASES));
            let score = Score::of(run, minimum, |seed, case| {
                if tool == AUTOTEST {
                    eprintln!("autotest ended {problem} at {case} with seed {seed}");
                }
            })?;
            total.found += score.found;
            total.minimal += score.minimal;
            total.evaluations += score.evaluations;
            cells.push(score.cell());
        }
        table.row(problem, cells);
    }
    table.row("**all**", totals.map(|total| total.cell()));
    Ok(table.to_string())
}
