//! What happened during the calls of a report: faults, chosen values, and who ran when.

use super::page::Page;
use super::text::tame;
use crate::draw::effects::{Act, Met};
use crate::host::instruments::places;
use crate::host::{Site, source_file};
use crate::run::{Line, Moment, Schedule};
use crate::tape::{Choice, Kind, order};
use std::collections::HashMap;
use std::path::Path;

/// The widest that a column of the schedule gets, and the most rows that it has.
const COLUMN: usize = 56;
const MOST_ROWS: usize = 48;
/// How many of the last file operations before a crash are shown, and how much of each.
const MOST_DEEDS: usize = 12;
const LONGEST_DEED: usize = 400;

/// `choose` takes values without `Debug`, so this is what their choices show.
fn chosen(choices: &[Choice]) -> String {
    match choices {
        [one] if one.kind == Kind::Pick => format!("alternative {} of {}", one.value + 1, one.high + 1),
        [one] if one.kind == Kind::Float => format!("{:?}", order::float(one.value)),
        [Choice { kind: Kind::Int, value, .. }] => value.to_string(),
        _ => "a value".to_owned(),
    }
}

fn remark(met: &Met, number: usize) -> Option<String> {
    let (name, act) = (tame(&met.name, 100), met.effect.act);
    let deed = tame(&met.name, LONGEST_DEED);
    let place = if met.file.is_empty() { String::new() } else { format!(" ({}:{})", met.file, met.line) };
    Some(match act {
        Act::Fail | Act::LoseReply => format!("`{name}` {}{place}", act.words()),
        Act::Cancel if name.is_empty() => "cancelled while it waited".to_owned(),
        Act::Crash if met.effect.is_at_files() => format!("crashed before it {deed}"),
        Act::CrashRestart => format!("the restart crashed before it {deed}"),
        Act::LoseTail | Act::LoseSectors => format!("power cut: {deed}"),
        Act::Cancel | Act::Crash => format!("{} in `{name}`{place}", act.words()),
        Act::Choose => format!("`choose` gave {}{place}", chosen(met.value())),
        Act::Join => format!("at the same time as call {}", number - 1),
        Act::DeferTasks => "the next call came before the tasks had run".to_owned(),
        Act::GiveWay if met.effect.atomic_turn().is_some() => {
            format!(
                "another thread went on at {}",
                tame(&Sources::default().quote(&Site { line: met.line, ..*places::UNKNOWN }), LONGEST_DEED)
            )
        }
        Act::GiveWay => format!("another thread or task went on at a point in `{name}`{place}"),
        Act::OnThreads => "on a thread of its own, as under a multi-threaded runtime".to_owned(),
        Act::Stall => "held up while time passed".to_owned(),
        Act::WakeEarly => "woken for no reason, as a condition variable may be".to_owned(),
        Act::Switch | Act::Seed | Act::CutPower => return None,
    })
}

/// What had been done to the files before a crash.
fn deeds(met: &Met) -> impl Iterator<Item = String> {
    let doer = if met.effect.act == Act::CrashRestart { "the restart " } else { "" };
    let left_out = Some(met.deeds.len().saturating_sub(MOST_DEEDS)).filter(|&count| count > 1);
    let shown =
        met.deeds[left_out.unwrap_or(0)..].iter().map(move |deed| format!("{doer}{}", tame(deed, LONGEST_DEED)));
    left_out.map(|count| format!("… {count} earlier file operations …")).into_iter().chain(shown)
}

impl Line {
    /// The lines that stand under it, without a number.
    pub(super) fn remarks(&self, number: usize) -> Vec<String> {
        let restart = self.restart.iter().map(|name| format!("restarted by `{}`", tame(name, 100)));
        self.met.iter().flat_map(|met| deeds(met).chain(remark(met, number))).chain(restart).collect()
    }
}

/// The user's source files, where they can be found.
#[derive(Default)]
struct Sources(HashMap<String, String>);

impl Sources {
    /// A site's line number and, if its file can be read, that line. An atomic operation may be in any file.
    fn quote(&mut self, site: &Site) -> String {
        if !places::is_atomic(site) {
            return format!("{}: {}", site.line, self.line(site.file, site.line).unwrap_or(site.function));
        }
        let Some((file, line)) = places::source_of(site) else { return "an atomic operation".to_owned() };
        let name = short_name(Path::new(&file));
        format!("{name}:{line}: {}", self.line(&file, line).unwrap_or("an atomic operation"))
    }

    fn line(&mut self, file: &str, line: u32) -> Option<&str> {
        let read = || {
            String::from_utf8_lossy(&source_file(file).and_then(|it| std::fs::read(it).ok()).unwrap_or_default())
                .into_owned()
        };
        self.0.entry(file.to_owned()).or_insert_with(read).lines().nth((line as usize).saturating_sub(1)).map(str::trim)
    }
}

/// The name of a file, after that of its package where the path shows one.
fn short_name(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().display();
    let package =
        file.ancestors().find(|folder| folder.ends_with("src")).and_then(|src| src.parent()?.file_name()?.to_str());
    // A registry's folders end in the version.
    let versionless = |package: &str| {
        package
            .match_indices('-')
            .find(|(at, _)| package[at + 1..].starts_with(|it: char| it.is_ascii_digit()))
            .map_or(package, |(at, _)| &package[..at])
            .to_owned()
    };
    package.map_or_else(|| name.to_string(), |package| format!("{}/{name}", versionless(package)))
}

/// Text that fits a column.
fn fitted(text: &str) -> String {
    let text = tame(text, usize::MAX);
    if text.chars().count() <= COLUMN { text } else { text.chars().take(COLUMN - 1).chain(['…']).collect() }
}

impl Page {
    /// The calls of a group side by side, with time running down.
    pub(super) fn schedule(&mut self, schedule: &Schedule, lines: &[Line]) {
        let (mut sources, lines) = (Sources::default(), &lines[schedule.first_line - 1..][..schedule.calls]);
        let mut rows: Vec<(usize, String)> = schedule
            .trace
            .iter()
            .map(|(member, moment)| {
                (
                    *member,
                    fitted(&match moment {
                        Moment::Passed(site) => sources.quote(site),
                        Moment::Waited => "waits".to_owned(),
                        Moment::Released => "its result is dropped".to_owned(),
                        Moment::Ended => lines[*member]
                            .result
                            .as_ref()
                            .map_or("ends".to_owned(), |result| format!("returns {result}")),
                    }),
                )
            })
            .collect();
        rows.dedup();
        if let Some(cut) = rows.len().checked_sub(MOST_ROWS).filter(|&cut| cut > 1) {
            rows.splice(MOST_ROWS / 2..MOST_ROWS / 2 + cut, [(0, format!("… {cut} more lines …"))]);
        }
        let heads: Vec<String> = (schedule.first_line..)
            .zip(lines)
            .map(|(number, line)| fitted(&format!("call {number}, {}", line.call())))
            .collect();
        let width = |column: usize| {
            rows.iter()
                .filter(|row| row.0 == column)
                .map(|row| &row.1)
                .chain([&heads[column]])
                .map(|text| text.chars().count())
                .max()
                .unwrap_or(0)
        };
        let row = |cell: &dyn Fn(usize) -> String| {
            Vec::from_iter((0..heads.len()).map(|column| format!("{:1$}", cell(column), width(column)))).join(" | ")
        };
        self.strong_line("Who ran when");
        self.line(format!("    {}", row(&|column| heads[column].clone())).trim_end());
        for (member, text) in &rows {
            self.line(
                format!("    {}", row(&|column| if column == *member { text.clone() } else { String::new() }))
                    .trim_end(),
            );
        }
    }

    /// Where each call of a deadlock waits.
    pub(super) fn waits(&mut self, label: &str, waits: &[(usize, Option<Site>)]) {
        let mut sources = Sources::default();
        let lines = waits.iter().map(|(number, site)| match site {
            Some(site) if places::is_atomic(site) => format!("call {number} at {}", sources.quote(site)),
            Some(site) => format!("call {number} at {}:{}", site.file, sources.quote(site)),
            None => format!("call {number}, before its first point"),
        });
        self.block(label, &Vec::from_iter(lines));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_of_a_dependency_is_named_with_its_package() {
        let named = |path: &str| super::short_name(path.as_ref());
        assert_eq!(named("/registry/src/index/async-lock-3.4.0-rc.1/src/rwlock/raw.rs"), "async-lock/raw.rs");
        assert_eq!(named("./src/lib.rs"), "lib.rs");
    }
}
