//! A refused call changes nothing, and one that is cut short or loses a reply does all or nothing.

use super::blindness::Blindness;
use super::{axis, comparing, unless_exercised};
use crate::draw::effects::Act;
use crate::plan::{Answer, Failure, Lens, Plan, Vacancy, Verdict};
use crate::run::{Case, Declaration, Difference, Judges, Law, Needs, Past, Snapshot, Step, StepResult, Tally};
use crate::world::files::Shutdown;

const LOST_REPLY: &str = "Make the writes in one call. If this store cannot lose a reply, give `may_fail` the option \
                          `cleanly`.";

struct Atomic {
    lens: Lens,
    /// Any `None` is a refusal. Otherwise only one that changed nothing is, so that only an `Err` can break the law.
    none_refuses: bool,
    old: Snapshot,
    blindness: Blindness,
    refusals: u64,
    /// With files: how the state began in this case, and whether any crash has left another. Until one has, all may have
    /// been lost each time, or nothing of the files may be seen.
    first_text: String,
    has_survivor: bool,
    blind_crashes: u64,
    /// A method whose refusal took the value with it.
    consumer: Option<String>,
}

impl Declaration {
    pub fn atomic(part: Option<Lens>, none_refuses: bool) -> Self {
        Self::new(&axis::ATOMIC, move |plan: &Plan| {
            let lens = comparing(&part, plan)?;
            Ok(Atomic {
                lens,
                none_refuses,
                old: Snapshot::default(),
                blindness: Blindness::default(),
                refusals: 0,
                first_text: String::new(),
                has_survivor: false,
                blind_crashes: 0,
                consumer: None,
            })
        })
    }
}

impl Atomic {
    fn has_done_all(&self, case: &Case, step: &Step) -> Verdict<bool> {
        case.past().experiment(|| {
            let mut whole = case.past().fork(step.since)?;
            whole.attempt(case, &step.call.clean())?;
            let sameness = case.sameness(&self.lens, step.arguments());
            Ok(sameness.are_equal(case.state(), whole.state()).then(|| sameness.count(None)).is_some())
        })
    }

    fn all_or_nothing(&self, case: &Case, step: &Step) -> Verdict {
        let sameness = case.sameness(&self.lens, step.arguments());
        let call = &step.call;
        let crashed = call.has(Act::Crash);
        let has_files = case.instance.has_files();
        if (!crashed || has_files) && sameness.change_of_case(&self.old)?.is_none() {
            return Ok(());
        }
        // With files, each state to compare with costs as much as the case so far, and most crashes leave all or nothing.
        // A state that was never restarted will do too, as a destructor may take the files with it.
        if has_files && (!case.affords_experiment() || self.has_done_all(case, step)?) {
            return Ok(());
        }
        // A whole call may have got over the other faults that this one met, or met none.
        let is_halted = step.is_halted();
        let with_faults =
            call.keeping(
                |act| if is_halted { act != Act::Cancel && !act.is_of_a_restart() } else { act != Act::LoseReply },
            );
        let mut outcomes = vec![("Nothing gives", None), ("All gives", Some(call.clean()))];
        outcomes.extend(with_faults.met_a_fault().then_some(("With faults", Some(with_faults))));
        let how = match (crashed, is_halted) {
            (true, _) => "was crashed",
            (false, true) => "was cancelled",
            (false, false) => "lost a reply",
        };
        let name = &case.operation(call).name;
        let mut failure =
            Failure::of_law(format!("`{name}` {how}, and left {} with a part of its work done", self.lens.words));
        failure.advice = (!is_halted).then_some(LOST_REPLY);
        case.past().experiment(|| {
            for (label, whole) in outcomes {
                let mut other = case.past().fork(step.since)?;
                if let Some(whole) = &whole {
                    other.attempt(case, whole)?;
                }
                if crashed {
                    other.restart(Shutdown::Orderly)?;
                }
                // The state may count its restarts, and the one that crashed may have counted.
                if call.has(Act::CrashRestart) {
                    let mut twice = case.past().fork(step.since)?;
                    whole.iter().try_for_each(|whole| twice.attempt(case, whole).map(drop))?;
                    (0..2).try_for_each(|_| twice.restart(Shutdown::Orderly))?;
                    if sameness.against_case(twice.version())?.is_none() {
                        return Ok(());
                    }
                }
                let Some(Difference(ours, theirs)) = sameness.against_case(other.version())? else { return Ok(()) };
                if whole.is_none() {
                    failure = failure.row("Produced", ours);
                }
                failure = failure.row(label, theirs);
            }
            failure.raise()
        })
    }
}

impl Law for Atomic {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    fn compares(&self) -> Option<&Lens> {
        Some(&self.lens)
    }

    fn before(&mut self, case: &Case, step: &Step) -> Needs {
        if !self.has_survivor && step.may_meet_a_fault && step.arguments.is_none() && case.instance.has_files() {
            let start = Past::optional(|| case.past().rebuild(1).map(Some)).ok().flatten();
            self.first_text = start.map(|start| case.sameness(&self.lens, &()).text(start.state())).unwrap_or_default();
        }
        case.sameness(&self.lens, step.arguments()).retake(&mut self.old);
        Needs { refusal: !self.none_refuses, past: step.may_meet_a_fault.into(), ..Needs::NOTHING }
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.blindness.check(case, step, result, &self.lens);
        if !(result.is_refused() || self.none_refuses && result.answer == Answer::None) {
            return Ok(());
        }
        if result.left_no_value {
            self.consumer.get_or_insert_with(|| case.operation(&step.call).name.clone());
            return Ok(());
        }
        let is_in_doubt =
            !self.has_survivor && case.instance.has_files() && step.call.has(Act::Crash) && step.arguments.is_none();
        let is_blind = is_in_doubt && case.sameness(&self.lens, &()).text(case.state()) == self.first_text;
        self.has_survivor |= is_in_doubt && !is_blind;
        *if is_blind { &mut self.blind_crashes } else { &mut self.refusals } += 1;
        if step.is_halted() || step.call.has(Act::LoseReply) {
            return self.all_or_nothing(case, step);
        }
        let change = case.sameness(&self.lens, step.arguments()).change_of_case(&self.old)?;
        let Some(Difference(_, new)) = change else { return Ok(()) };
        let name = &case.operation(&step.call).name;
        let detail = format!("`{name}` was refused, and changed {} all the same", self.lens.words);
        Failure::of_law(detail).row("Produced", new).raise()
    }

    fn forget(&mut self) {
        self.old = Snapshot::default();
    }

    fn exercised(&self) -> u64 {
        self.refusals
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        if let (0, Some(name)) = (self.refusals, &self.consumer) {
            return Some(Vacancy::new(
                format!("`{name}` takes `self`, and no refusal handed the value back where it could be seen"),
                "Hand it back as `Err(self)` or `Err((self, error))`, if need be from a wrapper in a `#[cfg(test)]` block.",
            ));
        }
        if self.refusals == 0 && self.blind_crashes > 0 {
            return Some(Vacancy::new(
                format!(
                    "after every crash, {} was as it is at the start, so all and nothing looked alike",
                    self.lens.words
                ),
                "Have `view` show what is in the files. If it does, the restart loses it all: put `#[conserves(…)]` on that.",
            ));
        }
        let next =
            "Let the arguments reach values that are refused with an `Err` or a `None`: loosen `with` or `requires`.";
        unless_exercised(self.refusals, "no call that it judges was ever refused", next)
            .or_else(|| self.blindness.gap(&self.lens))
    }
}
