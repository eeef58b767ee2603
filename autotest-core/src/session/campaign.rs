//! Runs the cases of one search, until one fails or its budget is spent.

use super::budget::Budget;
use super::investigator::{Investigator, Unconfirmed};
use super::overflows::Overflows;
use super::stored_cases::StoredCases;
use super::subject::Subject;
use crate::engine::{Limits, Search, Target};
use crate::host::labels::LabelBoard;
use crate::plan::{Extremes, Stop};
use crate::report::Report;
use crate::tape::hash;
use crate::world::grace::LateReply;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// A search gives up when this many cases in a row are discarded from its start.
const HOPELESS: u64 = 3000;
/// After a failure that does not repeat, the search for one that does goes on for so many cases, or so many more such.
const CASES_AFTER_A_FLAKE: u64 = 500;
const MOST_FLAKES: usize = 20;

pub(super) struct Campaign<'a> {
    /// The folder with the cases that earlier runs have kept.
    pub corpus: Option<&'a Path>,
    pub seed: u64,
    pub budget: Budget,
    pub goal: Goal,
}

/// What a search is for. A failure ends either kind.
#[derive(PartialEq)]
pub(super) enum Goal {
    Failure,
    /// It ends as soon as the law has been exercised.
    Exercise,
}

/// What a search that found no failure has to say.
pub(super) struct Searched {
    /// Its fresh cases, the discarded ones included. Guided cases are short, and come on top.
    pub cases: u64,
    /// How many failures were put down to a late reply without proof.
    pub doubtful: u64,
    /// How far it had got, if time ran out.
    pub shortfall: Option<String>,
    /// All its cases, and how many branches they are known to have taken.
    pub runs: usize,
    pub branches: usize,
}

impl Searched {
    pub(super) const NOTHING: Self = Self { cases: 0, doubtful: 0, shortfall: None, runs: 0, branches: 0 };
}

impl Campaign<'_> {
    pub(super) fn run(
        &self,
        investigator: &Investigator<'_>,
        subject: &mut Subject,
        overflows: &mut Overflows,
    ) -> Result<Searched, Report> {
        let about = investigator.about;
        let extremes = subject.runner.plan().settings.extremes != Extremes::Off;
        let limits = Limits { cases: self.budget.cases, steps: subject.runner.steps(), extremes };
        let mut search = Search::new(hash::combine(self.seed, hash::name(&about.name).into()), limits);
        let mut stored = self.corpus.map(|folder| StoredCases::resume(folder, about, &mut search));
        let searched = self.search(&mut search, &mut stored, investigator, subject, overflows);
        // A law that begins anew has seen only a part of what it can do.
        stored.iter_mut().filter(|_| !subject.must_begin_anew()).for_each(|stored| stored.save(&search));
        searched
    }

    fn search(
        &self,
        search: &mut Search,
        stored: &mut Option<StoredCases>,
        investigator: &Investigator<'_>,
        subject: &mut Subject,
        overflows: &mut Overflows,
    ) -> Result<Searched, Report> {
        let (about, limits) = (investigator.about, search.limits);
        let labels = LabelBoard::of_this_thread();
        let mut runs = 0;
        // A function's case is one call, so it can afford to lose more of them.
        let tries = limits.cases.saturating_mul(if limits.steps > 0 { 4 } else { 30 });
        let started = Instant::now();
        let mut completed = 0;
        let mut doubtful = 0;
        let mut is_exercised = false;
        // The failures that did not repeat, each with the number of its case.
        let mut flakes: Vec<(Report, u64)> = Vec::new();
        loop {
            let has_more = match flakes.first() {
                Some((_, case)) => search.fresh < case + CASES_AFTER_A_FLAKE && flakes.len() <= MOST_FLAKES,
                None if completed == 0 => search.fresh < tries.min(HOPELESS),
                None => completed < limits.cases && search.fresh < tries,
            };
            let is_over = self.budget.is_spent(started.elapsed()) || subject.status.is_abandoned.load(Relaxed);
            if !has_more
                || is_over
                || (flakes.is_empty() && subject.must_begin_anew())
                || (is_exercised && self.goal == Goal::Exercise)
            {
                break;
            }
            let input = search.propose(subject.constants(), !is_exercised);
            labels.begin_case();
            let stop = subject.try_case(&input, None);
            labels.end_case(stop.is_none(), input.tape.is_none());
            search.learn(&input, &subject.run_of(stop.as_ref()));
            runs += 1;
            if let Some(stored) = stored {
                stored.save_if_due(search);
            }
            match stop {
                None => completed += u64::from(input.tape.is_none()),
                Some(Stop::Misuse(problem)) => return Err(Report::of_misuse(about, &problem)),
                // Time may have been all that was missing.
                Some(Stop::Failed(_)) if flakes.is_empty() && subject.must_begin_anew() => break,
                Some(Stop::Failed(failure)) => {
                    match overflows.sift(subject, failure).map(|failure| investigator.investigate(subject, &failure)) {
                        Some(Ok(report) | Err(Unconfirmed::Misuse(report))) => {
                            return Err(self.placed(report, search.fresh));
                        }
                        Some(Err(Unconfirmed::Flake(report, LateReply::None))) => flakes.push((report, search.fresh)),
                        Some(Err(Unconfirmed::Flake(_, late_reply))) => {
                            doubtful += u64::from(late_reply == LateReply::Possible);
                            investigator.store.forget();
                        }
                        None => {}
                    }
                }
                Some(_) => {}
            }
            // Whether too many cases are discarded is known only once there have been many.
            let is_too_soon = limits.steps == 0 && completed < limits.cases.min(100) && search.fresh < tries;
            is_exercised = is_exercised || (!is_too_soon && subject.runner.vacancy().is_none());
        }
        if let Some((report, case)) = flakes.into_iter().next() {
            return Err(self.placed(report, case));
        }
        Ok(Searched {
            cases: search.fresh,
            doubtful,
            runs,
            branches: search.branches(),
            shortfall: self.budget.shortfall(completed, started.elapsed()),
        })
    }

    /// Says where the failure was found, if the seed is the user's.
    fn placed(&self, mut report: Report, case: u64) -> Report {
        if self.goal == Goal::Failure {
            report.note(&format!("Found in case {case} with AUTOTEST_SEED={}.", self.seed));
        }
        report
    }
}
