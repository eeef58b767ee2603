//! A refused call changes nothing, and one that is cut short does all or nothing.

use super::blindness::Blindness;
use super::{axis, comparing, unless_exercised};
use crate::draw::effects::Act;
use crate::plan::{Answer, Lens, Plan};
use crate::run::{Call, Case, Declaration, Difference, Failure, Judges, Law, Snapshot, Tally, Vacancy, Verdict};

struct Atomic {
    lens: Lens,
    /// Any `None` is a refusal. Otherwise only one that changed nothing is, so that only an `Err` can break the law.
    none_refuses: bool,
    old: Option<Snapshot>,
    blindness: Blindness,
    refusals: u64,
}

impl Declaration {
    pub fn atomic(part: Option<Lens>, none_refuses: bool) -> Self {
        Self::new(&axis::ATOMIC, move |plan: &Plan| {
            Ok(Atomic {
                lens: comparing(&part, plan)?,
                none_refuses,
                old: None,
                blindness: Blindness::default(),
                refusals: 0,
            })
        })
    }
}

impl Atomic {
    fn all_or_nothing(&self, case: &mut Case, call: &Call, old: Option<&Snapshot>) -> Verdict {
        let crashed = call.has(Act::Crash);
        if !crashed && case.change_in_step(&self.lens, old)?.is_none() {
            return Ok(());
        }
        // A whole call may have got over the faults that this one met, or met none.
        let (with_faults, clean) = (call.keeping(|act| !matches!(act, Act::Cancel | Act::Crash)), call.clean());
        let outcomes = [("Nothing gives", None), ("All gives", Some(&clean)), ("With faults", Some(&with_faults))];
        let (name, how) = (&case.operation().name, if crashed { "crashed" } else { "cancelled" });
        let mut failure =
            Failure::of_law(format!("`{name}` was {how}, and left {} with a part of its work done", self.lens.words));
        case.experiment(|case| {
            for (label, whole) in outcomes.into_iter().take(if with_faults.met_a_fault() { 3 } else { 2 }) {
                let mut other = case.copy(case.step.since)?;
                if let Some(whole) = whole {
                    other.attempt(whole, case.tape(), None)?;
                }
                if crashed {
                    other.restart()?;
                }
                let Some(Difference(ours, theirs)) = case.difference(&self.lens, case.state(), other.state(), false)?
                else {
                    return Ok(());
                };
                if whole.is_none() {
                    failure = failure.row("Produced", ours);
                }
                failure = failure.row(label, theirs);
            }
            if !case.copies_are_cheap() {
                case.require_repeatable(&self.lens)?;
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

    fn before(&mut self, case: &mut Case) {
        if case.step.may_meet_a_fault {
            case.checkpoint(1);
        }
        if !self.none_refuses {
            case.watch_refusal();
        }
        self.old = case.snapshot(&self.lens, case.state());
    }

    fn after(&mut self, case: &mut Case) -> Verdict {
        let old = self.old.take();
        self.blindness.check(case, &self.lens);
        if !(case.step.is_refused() || self.none_refuses && case.step.answer == Answer::None) {
            return Ok(());
        }
        self.refusals += 1;
        if let Some(call) = case.lone_call().filter(|_| case.step.is_halted) {
            return self.all_or_nothing(case, &call, old.as_ref());
        }
        let Some(Difference(_, new)) = case.change_in_step(&self.lens, old.as_ref())? else { return Ok(()) };
        let lost = "A lost reply looks like a refusal to the caller. If this store cannot lose one, give `may_fail` the option \
                    `cleanly`.";
        let advice = case.lone_call().is_some_and(|call| call.has(Act::LoseReply)).then_some(lost);
        let detail = format!("`{}` was refused, and changed {} all the same", case.operation().name, self.lens.words);
        Failure { advice, ..Failure::of_law(detail) }.row("Produced", new).raise()
    }

    fn exercised(&self) -> u64 {
        self.refusals
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        let next =
            "Let the arguments reach values that are refused with an `Err` or a `None`: loosen `with` or `requires`.";
        unless_exercised(self.refusals, "no call that it judges was ever refused", next)
            .or_else(|| self.blindness.gap(&self.lens))
    }
}
