//! Counts what the cases and each operation did, for the summary of a passing law and for the vacancy verdict.

use super::durability;
use super::executor::Scripted;
use super::hazards::HazardCounts;
use crate::draw::effects::Hazards;
use crate::host::Skip;
use crate::plan::{Answer, Plan, Role, Stop, Vacancy, Verdict};
use crate::world::files::Scratch;
use std::fmt::Write;
use std::sync::Arc;

/// Fewer cases than this are most likely replays, of which nothing is expected.
const FEW_CASES: u64 = 10;

#[derive(Debug, Clone, Default)]
pub(super) struct Count {
    /// How many calls came back with each [`Answer`].
    answers: [u64; 4],
    /// A `None` that nobody watched may have come with a change, and one that did is no refusal.
    watched_nones: u64,
    accepted_nones: u64,
    pub watched: u64,
    pub changed: u64,
    pub last_skip: Option<Skip>,
}

impl Count {
    /// `changed` is absent where the call was not watched.
    #[inline(always)]
    pub(super) fn add_call(&mut self, answer: Answer, changed: Option<bool>) {
        self.answers[answer as usize] += 1;
        if let Some(changed) = changed {
            let is_none = matches!(answer, Answer::None);
            self.watched += 1;
            self.changed += u64::from(changed);
            self.watched_nones += u64::from(is_none);
            self.accepted_nones += u64::from(is_none && changed);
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

/// How the cases ended.
#[derive(Default)]
struct Endings {
    finished: u64,
    /// How many of those put the law at risk.
    evidential: u64,
    discarded: u64,
    /// How many calls the discarded ones got through, their starts included.
    calls_before_discards: u64,
    last_discard: Option<Skip>,
}

pub(crate) struct Tally {
    plan: Arc<Plan>,
    pub(super) operations: Box<[Count]>,
    pub(super) starts: Box<[Count]>,
    pub(super) when_met: bool,
    pub(super) hazards: HazardCounts,
    /// What is to be said of the tokens that were replayed.
    pub remarks: Vec<String>,
    /// What may happen under the law.
    allowed: Hazards,
    endings: Endings,
    scratch: Arc<Scratch>,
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
            Self::NoAnswer(of) => format!("nothing makes the `{of}` that its closure returns"),
            Self::Unrepeatable => "its calls went another way when they were made again".to_owned(),
            Self::Because(why) => why.to_owned(),
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Requires => {
                "Aim its arguments with `#[with(…)]`, or add a start or an operation after which it can be called."
            }
            Self::NoSource(_) | Self::NoAnswer(_) => {
                "Give the argument `#[with(…)]`, or give its type `#[derive(Generate)]` or an `#[autotest]` block with \
                 a constructor. Or leave the method out with `#[autotest(skip)]`."
            }
            Self::Unrepeatable => "Derive `Clone`, so that an earlier state need not be rebuilt.",
            Self::Because(_) => "Generate the values that you want directly, with `#[with(…)]`, and reject fewer.",
        }
    }

    /// Why `name` never ran, and what to do about it.
    fn vacancy(self, name: &str) -> Vacancy {
        Vacancy::new(format!("`{name}` never ran: {}", self.reason()), self.advice())
    }
}

impl Tally {
    pub(super) fn new(plan: Arc<Plan>, allowed: Hazards, scratch: Arc<Scratch>) -> Self {
        let counts = |length| vec![Count::default(); length].into();
        Self {
            operations: counts(plan.operations.all.len()),
            starts: counts(plan.starts.all.len()),
            plan,
            when_met: false,
            hazards: HazardCounts::default(),
            remarks: Vec::new(),
            allowed,
            endings: Endings::default(),
            scratch,
        }
    }

    /// A case has ended after it had `made` so many calls. `last` is the start or the operation that it was at.
    pub(super) fn add_case(&mut self, verdict: &Verdict, made: usize, last: usize, was_at_risk: bool) {
        let endings = &mut self.endings;
        match verdict.as_ref().map_err(Box::as_ref) {
            Ok(()) => {
                endings.finished += 1;
                endings.evidential += u64::from(was_at_risk);
            }
            Err(&Stop::Discarded(skip)) => {
                endings.discarded += 1;
                endings.last_discard = Some(skip);
                endings.calls_before_discards += made as u64;
                let counts = if made == 0 { &mut self.starts } else { &mut self.operations };
                if let Some(count) = counts.get_mut(last) {
                    count.last_skip.get_or_insert(skip);
                }
            }
            Err(_) => {}
        }
    }

    /// A step has met its scripts. The first call of a group is counted as any step is.
    pub(super) fn add_scripted(&mut self, scripted: &Scripted, has_ended: bool) {
        for (call, played) in &scripted.played {
            self.hazards.add(&self.plan, call.operation, played);
        }
        let Some(overlap) = scripted.overlap.as_ref().filter(|_| has_ended) else { return };
        self.hazards.groups += 1;
        self.hazards.overlaps += u64::from(overlap.stints.did_overlap());
        self.hazards.overtakings += u64::from(!overlap.stints.did_overlap() && overlap.has_tasks);
        for ((call, _), reply) in scripted.played.iter().zip(overlap.replies.iter().flatten()).skip(1) {
            self.operations[call.operation].add_call(reply.answer, None);
        }
    }

    /// Whether any call has been seen to change the state.
    pub(crate) fn has_seen_a_change(&self) -> bool {
        self.operations.iter().any(|count| count.changed > 0)
    }

    /// Why no case got as far as a start value.
    pub(super) fn start_gap(&self) -> Option<Vacancy> {
        if self.starts.iter().any(Count::has_accepted) {
            return None;
        }
        let skipped =
            self.plan.starts.all.iter().zip(&self.starts).find_map(|(start, count)| Some((start, count.last_skip?)));
        Some(match skipped {
            Some((start, skip)) if self.starts.iter().all(|count| count.ran() == 0) => skip.vacancy(&start.name),
            _ => Vacancy::new(
                "no case had a start: every constructor refused, and every generated value broke an invariant",
                "Aim the arguments or fields with `#[with(…)]`, or name a start with `#[autotest(start = …)]`.",
            ),
        })
    }

    /// Why some constructor does not count as tried.
    pub(crate) fn constructor_gap(&self) -> Option<Vacancy> {
        let mut starts = self.plan.starts.all.iter().zip(&self.starts);
        let name = &starts.find(|(start, count)| start.role == Role::Constructor && !count.has_accepted())?.0.name;
        Some(Vacancy::new(
            format!("`{name}` never gave a value: it refused every input, or nothing makes its arguments"),
            "Aim its arguments with `#[with(…)]`, or leave it out with `#[autotest(skip)]`.",
        ))
    }

    /// What was asked to happen to the calls, and never has.
    pub(super) fn hazard_gap(&self) -> Option<Vacancy> {
        let restart = self.plan.operations.all.iter().position(|it| it.role == Role::Restart && self.allowed.crash);
        restart
            .and_then(|restart| self.operation_gap(restart, false))
            .or_else(|| self.hazards.gap(&self.plan, self.allowed))
            .or_else(|| durability::gap(self.allowed, &self.scratch))
    }

    pub(super) fn when_gap(&self) -> Option<Vacancy> {
        let next = "Add a start or an operation that reaches such a state, or raise `steps`.";
        (!self.when_met).then(|| Vacancy::new("no state met the law's `when`", next))
    }

    /// Why too few cases got anywhere.
    pub(super) fn discard_gap(&self) -> Option<Vacancy> {
        let Endings { finished, discarded, calls_before_discards, last_discard, .. } = self.endings;
        let (skip, tried) = (last_discard?, finished + discarded);
        // Where long cases are discarded, most of their calls have still been judged.
        let are_cut_short =
            calls_before_discards > 0 && calls_before_discards <= 3 * discarded && discarded > 9 * finished;
        let because = match finished {
            0 => format!("every case was discarded: {}", skip.reason()),
            _ if are_cut_short => {
                format!("all but {finished} of {tried} cases were discarded within a few calls: {}", skip.reason())
            }
            ..100 if finished * 1000 < tried => format!("all but {finished} of {tried} cases were discarded"),
            _ => return None,
        };
        Some(Vacancy::new(because, skip.advice()))
    }

    /// A discarded case is no evidence.
    pub(super) fn evidence_gap(&self) -> Option<Vacancy> {
        let skip = self.endings.last_discard.filter(|_| self.endings.evidential == 0)?;
        Some(Vacancy::new(format!("every case that put it at risk was discarded: {}", skip.reason()), skip.advice()))
    }

    /// What a passing law must own up to.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let uncrashed = self
            .hazards
            .warning(self.allowed)
            .or_else(|| self.hazards.blind_spot(&self.plan, self.allowed))
            .filter(|_| self.endings.finished > 100);
        let of_files = (self.endings.finished >= FEW_CASES)
            .then(|| self.hazards.files.warnings(&self.plan, self.allowed, &self.scratch));
        self.remarks
            .iter()
            .cloned()
            .chain(self.discard_warning())
            .chain(uncrashed)
            .chain(of_files.unwrap_or_default())
            .collect()
    }

    fn discard_warning(&self) -> Option<String> {
        let Endings { finished, discarded, calls_before_discards, last_discard, .. } = self.endings;
        let (skip, tried) = (last_discard?, finished + discarded);
        (calls_before_discards > 0 && discarded > 2 * finished)
            .then(|| format!("{discarded} of {tried} cases were discarded: {}. {}", skip.reason(), skip.advice()))
    }

    /// Why the operation at `index` does not count as tried.
    pub(super) fn operation_gap(&self, index: usize, must_accept: bool) -> Option<Vacancy> {
        let (count, name) = (&self.operations[index], &self.plan.operations.all[index].name);
        if count.ran() == 0 {
            return Some(count.last_skip.unwrap_or(Skip::Because("no case got that far")).vacancy(name));
        }
        (must_accept && !count.has_accepted()).then(|| {
            Vacancy::new(
                format!("`{name}` was refused all {} times that it was called", count.ran()),
                format!(
                    "Aim its arguments with `#[with(…)]`, add a start or an operation after which it is accepted, or \
                 write `except({name})`."
                ),
            )
        })
    }

    /// The functions of the type that no case could call, each in a sentence.
    pub(crate) fn left_out(&self) -> Vec<String> {
        let (plan, omissions) = (&self.plan, &self.plan.omissions);
        let all = plan.operations.all.iter().zip(&self.operations).chain(plan.starts.all.iter().zip(&self.starts));
        let unmade = all.filter_map(|(operation, count)| match count.last_skip {
            Some(skip @ (Skip::NoSource(_) | Skip::NoAnswer(_))) if count.ran() == 0 => {
                Some(skip.vacancy(&operation.name).because)
            }
            _ => None,
        });
        unmade
            .chain(
                omissions
                    .uncallable
                    .iter()
                    .chain(&omissions.passed_over)
                    .map(|(name, why)| format!("`{name}` cannot be called: {why}")),
            )
            .collect()
    }

    pub(super) fn table(&self) -> String {
        if self.plan.is_function() {
            return format!(", {} discarded{}", self.endings.discarded, self.hazards.table());
        }
        let (mut table, plan) = (String::new(), &self.plan);
        let width = plan.operations.all.iter().map(|operation| operation.name.len()).max().unwrap_or(0);
        for (operation, count) in plan.operations.all.iter().zip(&self.operations) {
            let (ran, refused, Count { watched, changed, .. }) = (count.ran(), count.refused(), count);
            let unsure = count.answers[Answer::None as usize] - count.watched_nones;
            let refused = if unsure > 0 { format!("{} to {refused}", refused - unsure) } else { refused.to_string() };
            let (name, changes) = (&operation.name, format!("changed the state in {changed} of {watched} watched"));
            let _ = match count.last_skip.filter(|_| ran == 0) {
                Some(skip) => write!(table, "\n  {}", skip.vacancy(name).because),
                None => write!(table, "\n  {name:width$}  ran {ran}, refused {refused}, {changes}"),
            };
        }
        if self.operations.iter().any(|count| count.answers[Answer::None as usize] > count.watched_nones) {
            table += "\n  Refusals are a range where a `None` that was not watched may have come with a change.";
        }
        for (start, count) in plan.starts.all.iter().zip(&self.starts) {
            let gap = match count.last_skip {
                Some(skip) if count.ran() == 0 => skip.vacancy(&start.name).because,
                _ if count.ran() > 0 && !count.has_accepted() => format!("`{}` never gave a value", start.name),
                _ => continue,
            };
            let _ = write!(table, "\n  {gap}");
        }
        for (name, why) in plan.omissions.uncallable.iter().chain(&plan.omissions.passed_over) {
            let _ = write!(table, "\n  `{name}` cannot be called: {why}");
        }
        table + &self.hazards.table()
    }
}
