//! From a failing case to its report: confirm it, shrink it, and put it into words.

use super::examination::Examination;
use super::retries::{Insistent, until_failure};
use super::schedules;
use super::subject::bug;
use crate::draw::Mode;
use crate::engine::{Shrinker, Target};
use crate::host::runtime::LateReply;
use crate::host::{overflow, panics};
use crate::report::{Evidence, Provenance, Report};
use crate::run::{Failure, FailureKind, Stop, Story};
use crate::tape::{Choice, children, token};

const MOST_ARGUMENTS_PROBED: usize = 12;
/// How often a shrunk case must fail in a row to be taken for one that always does.
const STEADY_RUNS: usize = 6;
/// Stands between what the code printed during the search and what it prints in the case of the report.
const DIVIDER: &str = "(Running the smallest case once more. Any output from here to the report is its own.)";

/// A case that has failed more than once.
struct Confirmed {
    tape: Vec<Choice>,
    failure: Failure,
    evidence: Evidence,
}

/// Why a failure was not confirmed.
pub(super) enum Unconfirmed {
    Flake(Report),
    Misuse(Report),
}

impl Examination<'_> {
    /// The evidence of the case that has just been narrated.
    pub(super) fn evidence(&self, story: Story, origin: Provenance) -> Evidence {
        let token = token::encode(self.about.id(), self.subject.tape());
        if let (Some(store), Some(token), Provenance::Shrunk { .. } | Provenance::Unshrunk) =
            (&self.store, &token, origin)
        {
            store.save(token);
        }
        let runner = &self.subject.runner;
        let may_have_wrapped = runner.source().recorder.drew_extreme && !overflow::is_checked();
        let is_function = runner.plan().is_function();
        Evidence { story, token, origin, is_function, may_have_wrapped, irrelevant: Vec::new() }
    }

    /// Runs a failing case again. This also stores it, in case the shrinking is interrupted.
    fn confirm(&mut self, tape: &[Choice], first: &Failure) -> Result<Confirmed, Unconfirmed> {
        self.late_reply = LateReply::None;
        let (stop, story) = match self.narrate_with_long_grace(tape, Mode::Shrink) {
            telling @ (Some(Stop::Failed(_) | Stop::Misuse(_)), _) => telling,
            _ => self.insist(tape, Mode::Shrink),
        };
        let (calls, made) = (children(tape, None).len(), children(self.subject.tape(), None).len());
        let evidence = self.evidence(story, Provenance::Unshrunk);
        let instead = match stop {
            Some(Stop::Failed(failure)) => {
                return Ok(Confirmed { tape: self.subject.tape().to_vec(), failure, evidence });
            }
            Some(Stop::Misuse(problem)) => return Err(Unconfirmed::Misuse(Report::of_misuse(self.about, &problem))),
            Some(Stop::Discarded(skip)) => format!("the case was discarded: {}", skip.reason()),
            _ if made < calls => format!("only {made} of its {calls} calls could be made"),
            _ => "the same calls were made, and the law held".to_owned(),
        };
        Err(Unconfirmed::Flake(Report::of_flake(self.about, first, &instead, &evidence)))
    }

    /// The report of the case that has just failed.
    pub(super) fn report(&mut self, first: &Failure) -> Report {
        self.investigate(first).unwrap_or_else(|(Unconfirmed::Flake(report) | Unconfirmed::Misuse(report))| report)
    }

    /// The same, if it fails again.
    pub(super) fn investigate(&mut self, first: &Failure) -> Result<Report, Unconfirmed> {
        let tape = self.subject.tape().to_vec();
        let found = self.confirm(&tape, first)?;
        self.subject.status.begin_shrinking();
        let (mut best, mut origin) = shrunk(&mut self.subject, &found.tape, &found.failure, 0);
        let is_steady = self.is_steady(&best, &found.failure);
        if let (false, Provenance::Shrunk { shrinks, out_of_budget: false }) = (is_steady, origin) {
            (best, origin) = shrunk(&mut Insistent(&mut self.subject), &best, &found.failure, shrinks);
        }
        // Each run of a deadlock costs threads.
        if found.failure.kind != FailureKind::Deadlock {
            best = schedules::calmest(&mut self.subject, best, &found.failure);
        }
        // A smaller case that failed by a fluke is no reason to doubt the one that was confirmed.
        let (case, origin) = match self.confirm(&best, &found.failure) {
            Ok(smallest) => (smallest, origin),
            Err(_) => (found, Provenance::Unshrunk),
        };
        let irrelevant = self.irrelevant_arguments(&case);
        let Confirmed { failure, evidence, .. } = self.last_run(case);
        let mut report = Report::of_failure(self.about, &failure, &Evidence { origin, irrelevant, ..evidence });
        if !is_steady {
            report.note("These calls do not fail every time. A replay tries them several times.");
        }
        Ok(report)
    }

    /// Whether a case fails each time. One call of a function is taken to, and a deadlock costs too much to ask.
    fn is_steady(&mut self, tape: &[Choice], failure: &Failure) -> bool {
        let is_assumed = self.subject.runner.plan().is_function() || failure.kind == FailureKind::Deadlock;
        is_assumed
            || (0..STEADY_RUNS).all(|_| matches!(self.subject.narrate(tape, Mode::Shrink).0, Some(Stop::Failed(_))))
    }

    fn irrelevant_arguments(&mut self, case: &Confirmed) -> Vec<(usize, &'static str)> {
        let mut prober = Shrinker::new(&mut self.subject, case.tape.clone(), bug(&case.failure));
        let lines = (1..).zip(&case.evidence.story.lines).filter(|(_, line)| line.name.is_some());
        let arguments = lines.flat_map(|(number, line)| line.arguments.iter().map(move |argument| (number, argument)));
        let irrelevant =
            arguments.take(MOST_ARGUMENTS_PROBED).filter(|(_, argument)| prober.is_irrelevant(argument.at));
        irrelevant.map(|(number, argument)| (number, argument.name)).collect()
    }

    /// Runs the case after all others, so that what it prints stands next to its report.
    fn last_run(&mut self, case: Confirmed) -> Confirmed {
        let (stop, story) = until_failure(|| {
            if self.speaks {
                println!("\n{DIVIDER}");
            }
            panics::with_backtraces(|| self.subject.narrate(&case.tape, Mode::Shrink))
        });
        match stop {
            Some(Stop::Failed(failure)) if bug(&failure).id == bug(&case.failure).id => {
                Confirmed { failure, evidence: self.evidence(story, Provenance::Unshrunk), ..case }
            }
            _ => case,
        }
    }
}

/// The smallest case that fails like `tape`, which has had so many `shrinks` already.
fn shrunk(target: &mut dyn Target, tape: &[Choice], failure: &Failure, shrinks: u64) -> (Vec<Choice>, Provenance) {
    let mut shrinker = Shrinker::new(target, tape.to_vec(), bug(failure));
    shrinker.shrink();
    (
        shrinker.best,
        Provenance::Shrunk { shrinks: shrinks + shrinker.shrinks, out_of_budget: shrinker.is_out_of_budget },
    )
}
