//! The faults and the overlaps that a law allows, and those that its cases have met.

use super::durability::FileCounts;
use super::{Declaration, Exposure, Judges, Law};
use crate::draw::effects::{Act, Hazards, Played};
use crate::host::instruments;
use crate::plan::{Cancellation, Operation, Plan, Role, Vacancy};
use crate::world::Usage;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// What may happen under a law, to whichever calls it can happen to.
pub(super) fn allowed(plan: &Plan, declaration: &Declaration, law: &dyn Law) -> Hazards {
    let is_exposed = law.exposure() != Exposure::None;
    let faults = is_exposed && declaration.about.faults;
    let overlap = is_exposed && plan.overlapping.most > 0;
    let has_world = plan.settings.has_world;
    let crash = faults && plan.restart().is_some();
    Hazards {
        fail: faults,
        choose: faults,
        cancel: faults && plan.operations.all.iter().any(|operation| operation.cancellation.is_some()),
        crash,
        crash_at_files: crash && has_world,
        crash_restart: crash && has_world,
        cut_power: crash && has_world && plan.settings.power_loss,
        defer_tasks: overlap && (plan.settings.tokio || has_world),
        defer_timers: overlap && has_world && !plan.settings.tokio && law.judges() != Judges::Events,
        overtakes: false,
        has_waiters: has_world && plan.operations.all.iter().any(|operation| operation.may_wait.is_some()),
        wake_early: overlap && has_world,
        overlap,
        give_way: overlap && has_world,
        on_threads: has_world && plan.operations.all.iter().any(Operation::is_async_on_threads),
    }
}

/// Those of `all` that may happen to a call of this operation.
pub(super) fn of_operation(all: Hazards, operation: &Operation) -> Hazards {
    let least = Hazards { give_way: all.give_way, ..Hazards::default() };
    let of_restart = Hazards { crash_restart: all.crash_restart, cut_power: all.cut_power, ..Hazards::default() };
    match operation.role {
        Role::Restart => of_restart,
        Role::Constructor | Role::Generated => Hazards { defer_tasks: all.defer_tasks, ..least },
        Role::Function => Hazards { fail: all.fail, choose: all.choose, ..least },
        Role::Wait => Hazards {
            fail: all.fail,
            choose: all.choose,
            defer_tasks: all.defer_timers,
            give_way: all.give_way,
            crash_at_files: all.crash_at_files,
            ..of_restart
        },
        Role::Method => Hazards {
            cancel: all.cancel && !operation.consumes && operation.cancellation.is_some(),
            wake_early: all.wake_early && operation.may_wait.is_some(),
            overlap: all.overlap && operation.sharing.is_some(),
            ..if operation.consumes { all.without_restarts() } else { all }
        },
    }
}

/// Why the `judged` operations cannot meet all that they should, if some are in a block without points.
pub(super) fn lack_of_points(plan: &Plan, all: Hazards, judged: &[bool], law: &dyn Law) -> Option<Vacancy> {
    let misses_crashes = |operation: &Operation| of_operation(all, operation).crash;
    let misses_groups = |operation: &Operation| all.overlap && operation.could_overlap && law.judges_groups(true);
    let lacking: Vec<&Operation> = (plan.operations.all.iter().zip(judged))
        .filter(|&(it, &is_judged)| is_judged && it.lacks_points && !it.is_query && !it.is_incidental)
        .map(|(operation, _)| operation)
        .filter(|operation| misses_crashes(operation) || misses_groups(operation))
        .collect();
    let missed = if misses_crashes(lacking.first()?) { "crash it" } else { "let another call run during it" };
    let names = Vec::from_iter(lacking.iter().map(|operation| operation.name.as_str())).join(", ");
    Some(Vacancy::new(
        format!("the law covers `{names}`, whose block has no points, so no case could {missed}"),
        "Put `#[interruptible]` on that block.",
    ))
}

#[derive(Default)]
pub(super) struct HazardCounts {
    /// How often each fault has come at each place: its file and line, and its function.
    faults: BTreeMap<(&'static str, u32, Act), (String, u64)>,
    cancelled: BTreeSet<usize>,
    pub files: FileCounts,
    /// Whether something could have happened to a call in a function that it called.
    has_seen_inside: bool,
    has_seen_atomics: bool,
    /// The functions that have run after a crash.
    let_through: BTreeSet<String>,
    /// How many groups there have been, and in how many the calls did overlap.
    pub groups: u64,
    pub overlaps: u64,
    /// How many calls have come while tasks or threads were left to run, or have taken turns with threads.
    pub overtakings: u64,
}

impl Act {
    /// What a fault did, as a report says it.
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Fail => "failed before it ran",
            Self::LoseReply => "ran, and its reply was lost",
            Self::Cancel => "cancelled",
            _ => "crashed",
        }
    }
}

impl HazardCounts {
    pub(super) fn add(&mut self, plan: &Plan, operation: usize, played: &Played) {
        self.overtakings += u64::from(played.met.iter().any(|met| met.effect.act == Act::GiveWay));
        self.let_through.extend(played.let_through.clone());
        let end = plan.operations.all.get(operation).and_then(|it| it.hands_on_until);
        self.has_seen_atomics |= !played.accesses.is_empty();
        self.has_seen_inside |= played.extent.is_wide || end.is_some_and(|end| played.extent.last_line > end);
        for met in played.met.iter().filter(|met| met.effect.act.is_fault()) {
            if self.files.add(&met.effect) {
                continue;
            }
            self.faults.entry((met.file, met.line, met.effect.act)).or_insert_with(|| (met.name.clone(), 0)).1 += 1;
            self.cancelled.extend((met.effect.act == Act::Cancel).then_some(operation));
        }
    }

    /// What was asked for, and has never happened.
    pub(super) fn gap(&self, plan: &Plan, hazards: Hazards) -> Option<Vacancy> {
        let is_missed = |index: usize, how| {
            !self.cancelled.contains(&index) && (how == Cancellation::OfMethod || self.cancelled.is_empty())
        };
        let mut operations = plan.operations.all.iter().enumerate().filter(|(_, it)| hazards.cancel && !it.consumes);
        if let Some((_, operation)) =
            operations.find(|(index, it)| it.cancellation.is_some_and(|how| is_missed(*index, how)))
        {
            let because = format!(
                "`cancel` was asked for, and `{}` never came to an `.await` to be cancelled at",
                operation.name
            );
            return Some(Vacancy::new(because, "Let its arguments reach an `.await`, or take `cancel` off it."));
        }
        (hazards.overlap && self.overlaps == 0 && self.overtakings == 0).then(|| Vacancy::new(
            "`concurrent` was asked for, and no two calls ever overlapped",
            "Calls overlap through `&self`, if `requires` and `with` allow them in every order, or with tasks and threads \
             of their own. A task gives way only at an `.await`, and so does an async call of a type that is not `Sync`.",
        ))
    }

    pub(super) fn warning(&self, hazards: Hazards) -> Option<String> {
        if let Some(name) = self.let_through.first() {
            return Some(format!(
                "after a crash, a destructor kept on retrying `{name}`, which then had to run. Bound those retries, so \
                 that the law sees what a dead process leaves."
            ));
        }
        if hazards.crash && Usage::PointOnAThread.is_seen() && !self.files.has_crashed() {
            return Some(
                "no crash fell at a point on a thread that the code started, though one has points.".to_owned(),
            );
        }
        let warning = "no call was ever crashed, only restarted after. Put `#[interruptible]` on the code that writes, or \
                       `#[may_fail]` on its store.";
        (hazards.crash && !self.files.has_crashed() && self.faults.keys().all(|key| key.2 != Act::Crash))
            .then(|| warning.to_owned())
    }

    /// Says so if all that was asked for could happen only in methods that hand their work on.
    pub(super) fn blind_spot(&self, plan: &Plan, all: Hazards) -> Option<String> {
        let by_atomics = match (instruments::ARE_PRESENT, all.give_way) {
            (false, _) => Some(", or run `cargo autotest`, which sees every lock"),
            (true, false) => Some(", or give the law a world, without which its locks are not seen"),
            (true, true) => (!self.has_seen_atomics).then_some(", as it takes no lock"),
        };
        let warning = |wish: &str, is_exposed: fn(Hazards) -> bool, other_way: &str| {
            let methods = plan.operations.all.iter().filter(|it| it.role == Role::Method && !it.is_incidental);
            let exposed = Vec::from_iter(methods.filter(|it| is_exposed(of_operation(all, it))));
            let name = &exposed
                .first()
                .filter(|_| !self.has_seen_inside && exposed.iter().all(|it| it.hands_on_until.is_some()))?
                .name;
            Some(format!(
                "`{wish}` could act only in methods that hand their work to another function, such as `{name}`. To see \
                 inside, put `#[interruptible]` on that function{other_way}."
            ))
        };
        by_atomics
            .and_then(|other_way| warning("concurrent", |it| it.overlap, other_way))
            .or_else(|| warning("restart", |it| it.crash, "").filter(|_| !self.files.has_crashed()))
            .or_else(|| warning("cancel", |it| it.cancel, ""))
    }

    pub(super) fn table(&self) -> String {
        let mut table = String::new();
        for ((file, line, act), (name, count)) in &self.faults {
            let _ = write!(table, "\n  {file}:{line}  `{}` {}, {count} times", name.escape_debug(), act.words());
        }
        table += &self.files.table();
        if self.groups > 0 {
            let _ = write!(table, "\n  Calls overlapped in {} of {} groups.", self.overlaps, self.groups);
        }
        table
    }
}
