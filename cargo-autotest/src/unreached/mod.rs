//! What no case has reached in the workspace's own code.
//!
//! The branches that guide the search are those of optimised code, which tell little of lines. So the workspace's crates
//! also have the compiler's counts of source regions, and those are held against the statements in their files.

mod counts;
mod gaps;
mod modules;

use crate::build::Build;
use crate::discovery::Law;
use anyhow::Result;
use gaps::Gap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

/// So many of each sort are printed. A file has them all.
const MOST_SHOWN: usize = 25;
const WIDEST: usize = 80;

/// The user's text, on one line and with nothing that a terminal acts on.
fn tame(text: &str) -> String {
    let tamed = text.chars().take(WIDEST).map(|it| if it.is_control() { ' ' } else { it });
    tamed.chain((text.chars().count() > WIDEST).then_some('…')).collect()
}

fn section(heading: &str, gaps: &[(String, String)], most: usize) -> String {
    let width = gaps.iter().take(most).map(|(place, _)| place.chars().count()).max().unwrap_or(0);
    let mut text = if gaps.is_empty() { String::new() } else { format!("\n{heading}\n") };
    for (place, words) in gaps.iter().take(most) {
        let _ = writeln!(text, "  {place:width$}  {}", tame(words));
    }
    text
}

fn report(build: &Build, laws: &[Law], scratch: &Path) -> Result<String> {
    let counts = counts::read(laws, scratch)?;
    let (mut lines, mut functions) = (Vec::new(), Vec::new());
    for source in modules::of_workspace(&build.metadata) {
        let Some(regions) = source.path.canonicalize().ok().and_then(|path| counts.get(&path)) else { continue };
        let file = source.path.strip_prefix(&build.metadata.workspace_root).unwrap_or(&source.path).display();
        for gap in gaps::find(&source.text, &source.syntax, regions) {
            match gap {
                Gap::Function { line, name } => functions.push((format!("{file}:{line}"), name)),
                Gap::Lines { first, last, code } => {
                    let place =
                        if first == last { format!("{file}:{first}") } else { format!("{file}:{first}-{last}") };
                    lines.push((place, code));
                }
            }
        }
    }
    let sections = |most| {
        section("No case reached this code, in functions that ran:", &lines, most)
            + &section("No case reached these functions:", &functions, most)
    };
    let file = build.home.join("unreached.txt");
    fs::write(&file, sections(usize::MAX))?;
    let left_out = lines.len().saturating_sub(MOST_SHOWN) + functions.len().saturating_sub(MOST_SHOWN);
    Ok(sections(MOST_SHOWN)
        + &if left_out > 0 { format!("\n{left_out} more are in {}\n", file.display()) } else { String::new() })
}

/// The laws have passed whatever becomes of this.
pub fn print(build: &Build, laws: &[Law], scratch: &Path) {
    match build.counts_lines.then(|| report(build, laws, scratch)) {
        Some(Ok(report)) => print!("{report}"),
        Some(Err(error)) => eprintln!("warning: what no case reached cannot be told, as {error:#}"),
        None => {
            eprintln!("warning: what no case reached cannot be told, as this rustc has no `-C instrument-coverage`")
        }
    }
}
