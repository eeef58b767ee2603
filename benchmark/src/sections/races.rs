//! How often, how soon and for how many lines each tool finds a race.

use crate::Result;
use crate::races::{Code, Outcome, Race, Searcher, races};
use crate::table::{Table, rounded};
use crate::tool::{AUTOTEST, STRESS_LOOP, Tool};

const SEEDS: u64 = 20;
const SHUTTLE_RANDOM: Tool = Tool { name: "shuttle, random", test: "by_shuttle_random" };
const SHUTTLE_PCT: Tool = Tool { name: "shuttle, PCT", test: "by_shuttle_pct" };
/// Each with the feature that builds the races for it.
const TOOLS: [(Tool, &str); 4] =
    [(AUTOTEST, "autotest"), (SHUTTLE_RANDOM, "shuttle"), (SHUTTLE_PCT, "shuttle"), (STRESS_LOOP, "")];

/// The runs that find the race.
fn finds(searcher: &Searcher, race: &Race) -> Result<Vec<Outcome>> {
    let outcomes = (1..=SEEDS).map(|seed| searcher.search(race, Code::Racy, seed)).collect::<Result<Vec<_>>>()?;
    Ok(outcomes.into_iter().filter(|outcome| outcome.report_lines.is_some()).collect())
}

fn median<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut values = Vec::from_iter(values);
    values.sort();
    let middle = values.len() / 2;
    values.into_iter().nth(middle)
}

fn share_and_time(finds: &[Outcome]) -> String {
    let time = median(finds.iter().map(|find| find.cpu_time));
    time.map_or("0".to_owned(), |time| format!("{} ({} ms)", finds.len(), rounded(time.as_secs_f64() * 1e3)))
}

fn lines(written: usize, finds: &[Outcome]) -> String {
    let reported = median(finds.iter().filter_map(|find| find.report_lines));
    format!("{written} / {}", reported.map_or("none".to_owned(), |lines| lines.to_string()))
}

pub fn measure() -> Result<String> {
    let searchers = TOOLS.iter().map(|&(tool, feature)| Searcher::build(tool, feature)).collect::<Result<Vec<_>>>()?;
    let names = TOOLS.map(|(tool, _)| tool.name);
    let mut finding = Table::new(&format!("Runs of {SEEDS} that find it (median CPU time)"), names);
    let mut sizes = Table::new("Lines written / lines of the median report", names);
    let mut passing = Table::new("CPU time to pass on the fixed code", names);
    for race in races()? {
        let (mut shares, mut counts, mut times) = (Vec::new(), Vec::new(), Vec::new());
        for searcher in &searchers {
            let finds = finds(searcher, &race)?;
            let written = if searcher.tool == AUTOTEST { race.attribute_lines } else { race.scenario_lines };
            shares.push(share_and_time(&finds));
            counts.push(lines(written, &finds));
            times.push(format!("{:.2} s", searcher.search(&race, Code::Fixed, 1)?.cpu_time.as_secs_f64()));
        }
        finding.row(&race.title, shares);
        sizes.row(&race.title, counts);
        passing.row(&race.title, times);
    }
    Ok(format!("{finding}\n{sizes}\n{passing}"))
}
