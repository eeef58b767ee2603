//! Counts what each operation did, for the summary of a passing law and for the vacancy verdict.

use super::case::Step;
use super::{Answer, Plan, Role};
use crate::source::Skip;
use crate::trial::Vacancy;
use std::fmt::Write;

#[derive(Debug, Clone, Default)]
pub(super) struct Count {
    /// How many calls came back with each [`Answer`].
    pub answers: [u64; 4],
    /// A `None` that nobody watched may have come with a change, and one that did is no refusal.
    watched_nones: u64,
    accepted_nones: u64,
    pub watched: u64,
    pub changed: u64,
    /// It has been seen to return something other than an `Option`.
    pub is_plain: bool,
    pub last_skip: Option<Skip>,
}

impl Count {
    #[inline(always)]
    pub(super) fn add_call(&mut self, step: &Step, watched: bool) {
        self.answers[step.answer as usize] += 1;
        if watched {
            let is_none = matches!(step.answer, Answer::None);
            self.watched += 1;
            self.changed += step.changed as u64;
            self.watched_nones += is_none as u64;
            self.accepted_nones += (is_none & step.changed) as u64;
        }
    }

    fn ran(&self) -> u64 {
        self.answers.iter().sum()
    }

    fn has_accepted(&self) -> bool {
        self.ran() > self.refused()
    }

    fn refused(&self) -> u64 {
        self.answers[Answer::Err as usize] + self.answers[Answer::None as usize] - self.accepted_nones
    }
}

pub(super) struct Tally {
    pub operations: Vec<Count>,
    pub starts: Vec<Count>,
    pub when_met: bool,
    /// Some case has got to its end.
    pub has_finished: bool,
    pub last_discard: Option<Skip>,
}

impl Skip {
    pub(crate) fn reason(self) -> String {
        match self {
            Self::Requires => "its `#[requires]` was not met".to_owned(),
            Self::NoSource(of) => {
                // A borrowed argument is drawn in a box.
                let of = of.strip_prefix("alloc::boxed::Box<").and_then(|of| of.strip_suffix('>')).unwrap_or(of);
                format!("nothing makes an argument of type `{of}`, which has no `#[with(…)]`")
            }
            Self::Because(why) => why.to_owned(),
        }
    }

    /// Why `name` never ran, and what to do about it.
    pub(crate) fn vacancy(self, name: &str) -> Vacancy {
        let next = match self {
            Self::Requires => {
                "Aim its arguments with `#[with(…)]`, or add a start or an operation after which it can be called."
            }
            Self::NoSource(_) => {
                "Give the argument `#[with(…)]`, or give its type `#[derive(Generate)]` or an `#[autotest]` block with a \
                 constructor. Or leave the method out with `#[autotest(skip)]`."
            }
            Self::Because(_) => "Generate the values that you want directly, with `#[with(…)]`, and reject fewer.",
        };
        Vacancy { because: format!("`{name}` never ran: {}", self.reason()), next: next.to_owned() }
    }
}

impl Tally {
    pub(super) fn new<S>(plan: &Plan<S>) -> Self {
        let counts = |length| vec![Count::default(); length];
        Self {
            operations: counts(plan.operations.len()),
            starts: counts(plan.starts.len()),
            when_met: false,
            has_finished: false,
            last_discard: None,
        }
    }

    /// Why no case got as far as a start value.
    pub(super) fn start_gap<S>(&self, plan: &Plan<S>) -> Option<Vacancy> {
        if self.starts.iter().any(|count| count.has_accepted()) {
            return None;
        }
        let skipped = plan.starts.iter().zip(&self.starts).find_map(|(start, count)| Some((start, count.last_skip?)));
        Some(match skipped {
            Some((start, skip)) if self.starts.iter().all(|count| count.ran() == 0) => skip.vacancy(&start.name),
            _ => Vacancy {
                because: "no case had a start: every constructor refused, and every generated value broke an invariant"
                    .to_owned(),
                next: "Aim the arguments or fields with `#[with(…)]`, or name a start with `#[autotest(start = …)]`."
                    .to_owned(),
            },
        })
    }

    /// Why some constructor does not count as tried.
    pub(super) fn constructor_gap<S>(&self, plan: &Plan<S>) -> Option<Vacancy> {
        let mut starts = plan.starts.iter().zip(&self.starts);
        let name = &starts.find(|(start, count)| start.role == Role::Constructor && !count.has_accepted())?.0.name;
        Some(Vacancy {
            because: format!("`{name}` never gave a value: it refused every input, or nothing makes its arguments"),
            next: "Aim its arguments with `#[with(…)]`, or leave it out with `#[autotest(skip)]`.".to_owned(),
        })
    }

    pub(super) fn discard_gap(&self) -> Option<Vacancy> {
        let skip = self.last_discard.filter(|_| !self.has_finished)?;
        Some(Vacancy { because: format!("every case was discarded: {}", skip.reason()), ..skip.vacancy("") })
    }

    /// Why the operation at `index` does not count as tried.
    pub(super) fn operation_gap(&self, index: usize, name: &str, must_accept: bool) -> Option<Vacancy> {
        let count = &self.operations[index];
        if count.ran() == 0 {
            return Some(count.last_skip.unwrap_or(Skip::Because("no case got that far")).vacancy(name));
        }
        (must_accept && !count.has_accepted()).then(|| Vacancy {
            because: format!("`{name}` was refused all {} times that it was called", count.ran()),
            next: format!(
                "Aim its arguments with `#[with(…)]`, add a start or an operation after which it is accepted, or write `except({name})`."
            ),
        })
    }

    pub(super) fn table<S>(&self, plan: &Plan<S>) -> String {
        let mut table = String::new();
        let width = plan.operations.iter().map(|operation| operation.name.len()).max().unwrap_or(0);
        for (operation, count) in plan.operations.iter().zip(&self.operations) {
            let (ran, refused, Count { watched, changed, .. }) = (count.ran(), count.refused(), count);
            let unsure = count.answers[Answer::None as usize] - count.watched_nones;
            let refused = if unsure > 0 { format!("{} to {refused}", refused - unsure) } else { refused.to_string() };
            let name = &operation.name;
            let _ = match count.last_skip.filter(|_| ran == 0) {
                Some(skip) => write!(table, "\n  {}", skip.vacancy(name).because),
                None => write!(
                    table,
                    "\n  {name:width$}  ran {ran}, refused {refused}, changed the state in {changed} of {watched} watched"
                ),
            };
        }
        if self.operations.iter().any(|count| count.answers[Answer::None as usize] > count.watched_nones) {
            table += "\n  Refusals are a range where a `None` that was not watched may have come with a change.";
        }
        for (start, count) in plan.starts.iter().zip(&self.starts) {
            let gap = match count.last_skip {
                Some(skip) if count.ran() == 0 => skip.vacancy(&start.name).because,
                _ if count.ran() > 0 && !count.has_accepted() => {
                    format!("`{}` never gave a value", start.name)
                }
                _ => continue,
            };
            let _ = write!(table, "\n  {gap}");
        }
        for (name, why) in plan.uncallable.iter().chain(&plan.passed_over) {
            let _ = write!(table, "\n  `{name}` cannot be called: {why}");
        }
        table
    }
}
