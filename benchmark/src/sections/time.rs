//! How often and how soon autotest, on its virtual clock, and proptest, which sleeps, find published bugs of time.

use crate::Result;
use crate::cargo::{Profile, build_tests};
use crate::published::{Search, bugs_in, package};
use crate::table::{Table, rounded};
use crate::tool::{AUTOTEST, PROPTEST};
use std::time::{Duration, Instant};

const SEEDS: u64 = 5;
const PROPTEST_WALL_TIME: Duration = Duration::from_secs(10);
/// What stands for a minute under proptest. No one scale suits every bug.
const MINUTES: [Duration; 2] = [Duration::from_millis(1), Duration::from_micros(1)];

/// The wall times of the runs that find the bug, shortest first.
fn times_to_find(search: impl Fn(u64) -> Search) -> Result<Vec<Duration>> {
    let mut times = Vec::new();
    for search in (1..=SEEDS).map(search) {
        let started = Instant::now();
        if search.finds_the_bug()? {
            times.push(started.elapsed());
        }
    }
    times.sort();
    Ok(times)
}

fn share_and_time(times: &[Duration]) -> String {
    let median = times.get(times.len() / 2);
    median.map_or("0".to_owned(), |time| format!("{} ({} ms)", times.len(), rounded(time.as_secs_f64() * 1e3)))
}

pub fn measure() -> Result<String> {
    let (build, bugs) = (build_tests(&package(), &["--lib"], Profile::Debug)?, bugs_in(&package(), "time")?);
    let scales = MINUTES.map(|minute| format!("{}, {minute:?}", PROPTEST.name));
    let headings = [AUTOTEST.name].into_iter().chain(scales.iter().map(String::as_str));
    let mut table = Table::new(&format!("Runs of {SEEDS} that find it (median wall time)"), headings);
    let mut totals = [0; 1 + MINUTES.len()];
    for bug in &bugs {
        let mut columns = vec![times_to_find(|seed| Search::new(&build, bug, AUTOTEST, seed))?];
        for minute in MINUTES {
            columns.push(times_to_find(|seed| {
                Search::new(&build, bug, PROPTEST, seed).with_minute(minute).for_wall_time(PROPTEST_WALL_TIME)
            })?);
        }
        totals.iter_mut().zip(&columns).for_each(|(total, times)| *total += times.len());
        table.row(&bug.title, columns.iter().map(|times| share_and_time(times)));
    }
    table.row(&format!("**all, of {}**", SEEDS * bugs.len() as u64), totals.map(|total| total.to_string()));
    Ok(table.to_string())
}
