//! From a failing case to its report: confirm it, shrink it, and put it into words.

use super::held_locks::FIRST_DEADLOCK;
use super::retries::{Confirming, Insistent, insist, luckier, narrate_with_long_grace, pin_a_seed, until_failure};
use super::store::Store;
use super::subject::{Subject, bug};
use super::{plain_test, schedules};
use crate::draw::Mode;
use crate::engine::{Shrinker, Target};
use crate::host::{overflow, panics};
use crate::plan::{Failure, FailureKind, Stop};
use crate::report::{Evidence, Provenance, Report};
use crate::run::{About, Story};
use crate::tape::{Choice, children, token};
use crate::world::grace::LateReply;
use crate::world::{Outset, Usage};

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
    /// The seed that it needs.
    seed: Option<Outset>,
}

/// Why a failure was not confirmed.
pub(super) enum Unconfirmed {
    /// It did not come again. The reruns may have shown that a reply was not waited for.
    Flake(Report, LateReply),
    Misuse(Report),
}

/// Looks into the failures of one law.
pub(super) struct Investigator<'a> {
    pub about: &'a About,
    pub store: Store,
    /// Whether it may print.
    pub speaks: bool,
}

impl Investigator<'_> {
    /// The report of the case that has just failed, if it fails again.
    pub(super) fn investigate(&self, subject: &mut Subject, first: &Failure) -> Result<Report, Unconfirmed> {
        let tape = subject.tape().to_vec();
        if first.kind == FailureKind::Deadlock
            && let Some(token) = token::encode(self.about.id(), &subject.lasting_tape())
        {
            FIRST_DEADLOCK.get_or_init(|| token);
        }
        let found = self.confirm(subject, &tape, first).inspect_err(|_| subject.pin(None))?;
        subject.status.begin_shrinking();
        let (mut best, mut origin) = shrunk(subject, &found.tape, &found.failure, 0);
        if let Provenance::Shrunk { shrinks, out_of_budget: false } = origin
            && let Some(shorter) = luckier(subject, &best, bug(&found.failure))
        {
            (best, origin) = shrunk(subject, &shorter, &found.failure, shrinks + 1);
        }
        let mut is_steady = is_steady(subject, &best, &found.failure);
        if let (false, Provenance::Shrunk { shrinks, out_of_budget: false }) = (is_steady, origin) {
            (best, origin) = shrunk(&mut Insistent(subject), &best, &found.failure, shrinks);
            is_steady = pin_a_seed(subject, &best, None);
        }
        // Each run of a deadlock costs threads.
        if found.failure.kind != FailureKind::Deadlock {
            best = schedules::calmest(subject, best, &found.failure);
        }
        // A smaller case that failed by a fluke, as when a reply was late, is no reason to doubt the one that was confirmed.
        let mut smallest = self.confirm(subject, &best, &found.failure);
        if smallest.is_err() {
            subject.pin(found.seed);
            (best, origin) = shrunk(&mut Confirming(subject), &found.tape, &found.failure, 0);
            is_steady = self::is_steady(subject, &best, &found.failure);
            smallest = self.confirm(subject, &best, &found.failure);
        }
        let (case, origin) = match smallest {
            Ok(smallest) => (smallest, origin),
            Err(_) => {
                subject.pin(found.seed);
                (found, Provenance::Unshrunk)
            }
        };
        let irrelevant = irrelevant_arguments(subject, &case);
        let earlier = (case.failure.clone(), case.evidence.story.clone());
        let Confirmed { tape, failure, evidence, seed } = self.last_run(subject, case);
        let runs = [(&failure, &evidence.story), (&earlier.0, &earlier.1)];
        let plain_test = is_steady.then(|| plain_test::save(subject, &tape, runs)).flatten();
        let mut report = Report::of_failure(self.about, &failure, &Evidence { origin, irrelevant, ..evidence });
        if !is_steady {
            report.note("These calls do not fail every time. A replay tries them several times.");
        } else if seed.is_some() {
            report.note(
                "These calls fail only with some random numbers or readings of the clock, which the token holds.",
            );
        }
        Ok(plain_test::mention(report, plain_test))
    }

    /// The evidence of the case that has just been narrated. It is stored, in case the shrinking is interrupted.
    fn stored_evidence(&self, subject: &Subject, story: Story) -> Evidence {
        let evidence = evidence(self.about, subject, story, Provenance::Unshrunk);
        if let Some(token) = &evidence.token {
            self.store.save(token);
        }
        evidence
    }

    /// Runs a failing case again.
    fn confirm(&self, subject: &mut Subject, tape: &[Choice], first: &Failure) -> Result<Confirmed, Unconfirmed> {
        let suspect = subject.seeds.as_ref().and_then(|seeds| seeds.latest);
        let ((stop, story), late_reply) = match narrate_with_long_grace(subject, tape, Mode::Shrink) {
            failed @ ((Some(Stop::Failed(_) | Stop::Misuse(_)), _), _) => failed,
            (_, at_first) => {
                if at_first != LateReply::Shown {
                    pin_a_seed(subject, tape, suspect);
                }
                let (telling, later) = insist(subject, tape, Mode::Shrink);
                (telling, later.max(at_first))
            }
        };
        let (calls, made) = (children(tape, None).len(), children(subject.tape(), None).len());
        let evidence = self.stored_evidence(subject, story);
        let instead = match stop {
            Some(Stop::Failed(failure)) => {
                let seed = subject.seeds.as_ref().and_then(|seeds| seeds.pinned);
                return Ok(Confirmed { tape: subject.tape().to_vec(), failure, evidence, seed });
            }
            Some(Stop::Misuse(problem)) => return Err(Unconfirmed::Misuse(Report::of_misuse(self.about, &problem))),
            Some(Stop::Discarded(skip)) => format!("the case was discarded: {}", skip.reason()),
            _ if made < calls => format!("only {made} of its {calls} calls could be made"),
            _ => "the same calls were made, and the law held".to_owned(),
        };
        Err(Unconfirmed::Flake(Report::of_flake(self.about, first, &instead, &evidence), late_reply))
    }

    /// Runs the case after all others, so that what it prints stands next to its report.
    fn last_run(&self, subject: &mut Subject, case: Confirmed) -> Confirmed {
        let (stop, mut story) = until_failure(|| {
            if self.speaks {
                println!("\n{DIVIDER}");
            }
            panics::with_backtraces(|| subject.narrate(&case.tape, Mode::Shrink))
        });
        match stop {
            Some(Stop::Failed(failure)) if bug(&failure).id == bug(&case.failure).id => {
                story.leave_out_noise(&case.evidence.story);
                Confirmed { failure, evidence: self.stored_evidence(subject, story), ..case }
            }
            _ => case,
        }
    }
}

/// The evidence of the case that has just been narrated.
pub(super) fn evidence(about: &About, subject: &Subject, story: Story, origin: Provenance) -> Evidence {
    let token = token::encode(about.id(), &subject.lasting_tape());
    let may_have_wrapped = subject.runner.source().recorder.drew_extreme && !overflow::is_checked();
    let is_function = subject.runner.plan().is_function();
    Evidence { story, token, origin, is_function, may_have_wrapped, irrelevant: Vec::new() }
}

/// Whether a case fails each time. One call of a function is taken to unless it meets the world, and a deadlock costs too much to ask.
fn is_steady(subject: &mut Subject, tape: &[Choice], failure: &Failure) -> bool {
    let is_assumed =
        (subject.runner.plan().is_function() && !Usage::is_any_seen()) || failure.kind == FailureKind::Deadlock;
    is_assumed || (0..STEADY_RUNS).all(|_| matches!(subject.narrate(tape, Mode::Shrink).0, Some(Stop::Failed(_))))
}

fn irrelevant_arguments(subject: &mut Subject, case: &Confirmed) -> Vec<(usize, &'static str)> {
    let mut prober = Shrinker::new(subject, case.tape.clone(), bug(&case.failure));
    let lines = (1..).zip(&case.evidence.story.lines).filter(|(_, line)| line.name.is_some());
    let arguments = lines.flat_map(|(number, line)| line.arguments.iter().map(move |argument| (number, argument)));
    let irrelevant = arguments.take(MOST_ARGUMENTS_PROBED).filter(|(_, argument)| prober.is_irrelevant(argument.at));
    irrelevant.map(|(number, argument)| (number, argument.name)).collect()
}

/// The smallest case that fails like `tape`, which has had so many `shrinks` already.
fn shrunk(target: &mut dyn Target, tape: &[Choice], failure: &Failure, shrinks: u64) -> (Vec<Choice>, Provenance) {
    let mut shrinker = Shrinker::new(target, tape.to_vec(), bug(failure));
    shrinker.shrink();
    let origin = Provenance::Shrunk { shrinks: shrinks + shrinker.shrinks, out_of_budget: shrinker.is_out_of_budget };
    (shrinker.best, origin)
}
