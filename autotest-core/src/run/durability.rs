//! Whether the files of a law's cases have really been put at risk, and what a pass must say where they have not.

use crate::draw::effects::{Act, Effect, Hazards};
use crate::plan::{Plan, Vacancy};
use crate::world::Usage;
use crate::world::files::Scratch;
use std::fmt::Write;
use std::sync::atomic::Ordering::Relaxed;

const OWN_FOLDER: &str = "Take the folder from `#[with(gens::dir())]`, or make a new one in each case.";

#[derive(Default)]
pub(super) struct FileCounts {
    crashes: u64,
    crashed_restarts: u64,
    losses: u64,
    /// A constructor whose values have had files, and could not be restarted.
    pub unrestarted: Option<String>,
}

impl FileCounts {
    /// False if the effect is not about files.
    pub(super) fn add(&mut self, effect: &Effect) -> bool {
        *match effect.act {
            Act::Crash if effect.is_at_files() => &mut self.crashes,
            Act::CrashRestart => &mut self.crashed_restarts,
            Act::LoseTail | Act::LoseSectors => &mut self.losses,
            _ => return false,
        } += 1;
        true
    }

    pub(super) fn has_crashed(&self) -> bool {
        self.crashes > 0
    }

    pub(super) fn table(&self) -> String {
        let mut table = String::new();
        let rows = [
            (self.crashes, "A call crashed before a file operation"),
            (self.crashed_restarts, "A restart crashed before a file operation"),
            (self.losses, "A file lost unsynced writes to a power cut"),
        ];
        for (count, words) in rows.into_iter().filter(|(count, _)| *count > 0) {
            let _ = write!(table, "\n  {words}, {count} times.");
        }
        table
    }

    pub(super) fn warnings(&self, plan: &Plan, hazards: Hazards, scratch: &Scratch) -> Vec<String> {
        let mut warnings = Vec::new();
        if hazards.crash && !plan.settings.has_world && (plan.settings.power_loss || scratch.has_folders()) {
            warnings.push(
                "no call crashed at a file operation and no power was cut, as that needs a world, which this run has not."
                    .to_owned(),
            );
        }
        if let Some(file) = scratch.unfollowed.get().filter(|_| hazards.crash_at_files) {
            warnings.push(format!(
                "{file} is written in a way that cannot be followed, such as a shared mapping. No crash fell between \
                 those writes, and none of them was lost."
            ));
        }
        if let Some(file) = scratch.outside.get().filter(|_| hazards.crash_at_files && !self.has_crashed()) {
            warnings.push(format!("{file} lies outside the case's folders, so no crash reached it. {OWN_FOLDER}"));
        }
        if hazards.crash_at_files && scratch.has_missed_a_rename.load(Relaxed) {
            warnings.push(
                "two files were renamed in a row through rustix, as tempfile's `persist` does, and no crash fell between \
                 them. To see those renames, set RUSTFLAGS=\"--cfg rustix_use_libc\"."
                    .to_owned(),
            );
        }
        if let Some(name) = self.unrestarted.as_ref().filter(|_| hazards.crash) {
            warnings.push(format!(
                "a value that began by `{name}` was never crashed, as only the restart's own arguments can bring one \
                 back. Give those to the constructor that is the restart, or mark `{name}` `#[autotest(skip)]`."
            ));
        }
        if hazards.cut_power && self.losses == 0 {
            warnings.push("`power_loss` was asked for, and no power cut ever found a byte to lose.".to_owned());
        }
        warnings
    }
}

/// Why no power cut could have shown anything.
pub(super) fn gap(hazards: Hazards, scratch: &Scratch) -> Option<Vacancy> {
    (hazards.cut_power && !Usage::FileWrite.is_seen()).then(|| {
        let because = "`power_loss` was asked for, and no write to a file of the case was ever seen";
        match (scratch.unfollowed.get(), scratch.outside.get()) {
            (Some(file), _) => Vacancy::new(
                format!("{because}: {file} is written in a way that cannot be followed, such as a shared mapping"),
                "Take `power_loss` off. Crashes at points still find the files as they were.",
            ),
            (None, Some(file)) => Vacancy::new(format!("{because}: {file} lies outside its folders"), OWN_FOLDER),
            (None, None) => Vacancy::new(because, OWN_FOLDER),
        }
    })
}
