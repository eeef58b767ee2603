//! The documentation's code compiles, each report that it shows is real, every other law in it passes, and its links
//! lead somewhere.
//!
//! A report is a `text` block after the program that gives it. `UPDATE_MANUAL=1` rewrites those that differ.

#[allow(dead_code, reason = "`build.rs` uses the rest")]
mod pages;

use std::process::Command;
use std::{env, fs};

const PLAIN_TEST: &str = "As a plain test: ";

fn is_report(text: &str) -> bool {
    let headline = text.lines().next().unwrap_or_default();
    [" failed.", " panicked.", " timed out.", " deterministic.", " stale.", " deadlocked."]
        .iter()
        .any(|end| headline.ends_with(end))
}

/// The place of a fault, which is in a file that the build script wrote, or of a plain test.
fn in_own_crate(line: &str) -> String {
    if let Some((_, file)) = line.strip_prefix(PLAIN_TEST).and_then(|path| path.rsplit_once(['/', '\\'])) {
        return format!("{PLAIN_TEST}target/autotest/plain/{file}");
    }
    let place = line.rsplit_once(" (/").and_then(|(words, place)| Some((words, place.rsplit_once(".rs:")?.1)));
    place.map_or(line.to_owned(), |(words, number)| format!("{words} (src/lib.rs:{number}"))
}

/// The report in what a test printed, as it would read in a crate of its own.
fn report(printed: &str) -> String {
    let place = |line: &str| Some(format!("Declared at   src/lib.rs:{}", line.rsplit_once(':')?.1));
    let command = |line: &str| {
        let (variables, rest) = line.strip_prefix("To repeat it now: ")?.split_once(" cargo test")?;
        Some(format!("To repeat it now: {variables} cargo test -p shop -- --exact {}", rest.rsplit_once("::")?.1))
    };
    let printed = printed.rsplit_once("to the report is its own.)").map_or(printed, |(_, report)| report);
    let lines = printed.trim().lines().take_while(|line| !line.ends_with("as `should_fail` expects."));
    let lines = lines.map(|line| {
        line.strip_prefix("Declared at").and_then(place).or_else(|| command(line)).unwrap_or_else(|| in_own_crate(line))
    });
    lines.collect::<Vec<_>>().join("\n").trim_end().to_owned() + "\n"
}

/// A report without its token, and without the numbers that depend on the search or on where the code stands.
fn steady(report: &str) -> Vec<String> {
    let counts =
        |line: &str| ["Declared at", "shrink", "AUTOTEST_SEED", " cases"].iter().any(|word| line.contains(word));
    let plain =
        |line: &str| line.replace("shrinks", "shrink").replace(|char: char| char.is_ascii_digit() || char == ',', "");
    let lines = report.lines().filter(|line| !line.to_lowercase().contains("replay"));
    let lines = lines.map(|line| if line.starts_with(PLAIN_TEST) { PLAIN_TEST } else { line });
    lines.map(|line| if counts(line) { plain(line) } else { line.to_owned() }).collect()
}

fn token(report: &str) -> Option<&str> {
    report.split_once("#[replay = \"")?.1.split('"').next()
}

#[test]
fn the_manual_is_true() {
    let run = Command::new(env!("CARGO"))
        .args(["test", "--workspace", "--all-features", "--test", "manual_blocks", "--", "--show-output"])
        .envs([("AUTOTEST_SEED", "1"), ("AUTOTEST_CASES", ""), ("AUTOTEST_TIME", ""), ("AUTOTEST_REPLAY", "")])
        .env_remove("RUST_TEST_NOCAPTURE")
        .env_remove("PSModulePath")
        .env("RUST_LIB_BACKTRACE", "0")
        .output()
        .unwrap();
    let output = String::from_utf8_lossy(&run.stdout);
    assert!(output.contains("test result:"), "the blocks did not run:\n{}", String::from_utf8_lossy(&run.stderr));

    let sections = output.split("\n---- ").filter_map(|section| section.split_once(" stdout ----\n"));
    let reports: Vec<(&str, String)> =
        sections.map(|(test, rest)| (test, report(rest.split("\nfailures:\n").next().unwrap()))).collect();
    let mut unshown: Vec<&str> =
        output.lines().filter_map(|line| line.strip_prefix("test ")?.strip_suffix(" ... FAILED")).collect();
    let mut problems = Vec::new();
    for page in pages::all() {
        let mut updated = page.text.clone();
        for shown in page.blocks().iter().filter(|block| block.language == "text" && is_report(block.text)) {
            let module = format!("{}::", shown.module);
            let real = reports.iter().filter(|(test, real)| test.starts_with(&module) && is_report(real));
            let Some((test, real)) = real.min_by_key(|(_, real)| steady(real) != steady(shown.text)) else {
                problems.push(format!("{module} gives no report, and its page shows:\n{}", shown.text));
                continue;
            };
            unshown.retain(|failed| failed != test);
            if env::var_os("UPDATE_MANUAL").is_some() {
                updated = updated.replacen(&format!("{}```", shown.text), &format!("{real}```"), 1);
                // The page may go on to paste the token into its program.
                if let Some((old, new)) = token(shown.text).zip(token(real)) {
                    let (before, after) = updated.split_at(updated.find(real.as_str()).unwrap());
                    updated = before.to_owned() + &after.replace(old, new);
                }
                fs::write(&page.path, &updated).unwrap();
            } else if steady(real) != steady(shown.text) {
                problems.push(format!("{} needs UPDATE_MANUAL=1, as the report is now:\n{real}", page.path.display()));
            }
        }
    }
    for test in unshown {
        let printed = reports.iter().find(|report| report.0 == test).map_or("", |report| &report.1);
        problems.push(format!("{test} fails, and its page shows no report:\n{printed}"));
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

/// The anchors that GitHub gives the headings of a page.
fn anchors(text: &str) -> Vec<String> {
    let headings = text.lines().filter_map(|line| line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' '));
    let is_kept = |char: &char| char.is_alphanumeric() || "-_".contains(*char);
    headings.map(|heading| heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()).collect()
}

#[test]
fn links_lead_somewhere() {
    let mut broken = Vec::new();
    for page in pages::all() {
        let prose: String = page.text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        // Those with a `:` or an `@` are for the web or for rustdoc.
        for link in links.filter(|link| !link.contains([':', '@'])) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let has_anchor = |text: String| anchors(&text).iter().any(|known| known == anchor);
            let is_found =
                if anchor.is_empty() { path.exists() } else { fs::read_to_string(path).is_ok_and(has_anchor) };
            if !is_found {
                broken.push(format!("{} links to {link}", page.path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
